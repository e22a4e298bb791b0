"""Small worlds of the extended set, for the tests of what each material does."""

import numpy as np

import pixelcore as pc
from scenery import cells_of


def jar(*layers, size=(16, 32), heat=None, seed=0):
    """A world with these layers from the bottom up, each a name and a depth. `heat` is for all."""
    world = pc.World(*size, materials=pc.Materials.extended(), seed=seed)
    top = size[1]
    for name, depth in layers:
        top -= depth
        world.fill(pc.Rect(0, top, size[0], depth), name)
        if heat is not None and name != "air":
            world.heat(pc.Rect(0, top, size[0], depth), heat)
    return world


def after(ticks, *layers, **options):
    """The census of a `jar` once it has run. What is not there counts as 0."""
    world = jar(*layers, **options)
    world.step(ticks)
    return {material.name: 0 for material in world.materials} | world.census()


def columns(world, name):
    return np.nonzero(cells_of(world, name))[1]


def rows(world, name):
    return np.nonzero(cells_of(world, name))[0]


def blasts(world, ticks):
    return [event for event in world.step(ticks) if event.kind == "explosion"]
