"""What the extended set costs: to load, in a world that uses little of it, and as plants grow."""

import numpy as np
from workloads import from_names, sand_box

import pixelcore as pc


def orchard(spacing):
    """512², with shelves of mud that have a seed in every few columns. It is growing fast."""
    y, x = np.indices((512, 512))
    row = y % 64
    choices = (row >= 62) + 2 * ((row >= 56) & (row < 62)) + 3 * ((row == 55) & (x % spacing == 0))
    world = from_names(("air", "stone", "mud", "seed"), choices, materials=pc.Materials.extended())
    world.step(150)
    return world


def test_tick(table):
    extended = pc.Materials.extended()
    sides = {
        "sand and water, built-in set": lambda: sand_box("mix", 512).step,
        "sand and water, extended set": lambda: sand_box("mix", 512, materials=extended).step,
        "256 growing trees": lambda: orchard(16).step,
        "a seed in every column": lambda: orchard(1).step,
    }
    table.time("A tick of 512²", sides)


def test_loading(table):
    table.time("Loading the set, once", lambda: pc.Materials.extended.__wrapped__, calls=5)
