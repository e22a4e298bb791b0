"""Streaming and saving."""

import subprocess
import sys
from functools import partial

import numpy as np
from timing import Timed
from workloads import travel

import pixelcore as pc

# `ru_maxrss` would not do: a child starts with its parent's.
JOURNEY = """
import psutil, pixelcore as pc
world = pc.World.infinite()
for x in range(0, 50_001, 50):
    world.focus(x, 0)
    world.step()
    if x in (10_000, 50_000):
        print(psutil.Process().memory_info().rss)
"""


def test_travel(table, tmp_path_factory):
    """Going diagonally brings in the most chunks."""
    go = partial(travel, (7.07, 7.07))
    sides = {
        "with no file": go,
        "with autosaves": lambda: go(path=tmp_path_factory.mktemp("w") / "a.pxw", autosave=300),
        "with `history=600`": lambda: go(history=600),
    }
    table.time("`focus` and `step`, at 10 cells a tick diagonally down", sides, calls=650)


def test_memory_over_a_long_journey(table):
    early, late = map(int, subprocess.check_output([sys.executable, "-c", JOURNEY]).split())
    note = f"{early >> 20} MiB after 10,000 cells, and {late >> 20} after 50,000"
    table.add("The memory of a process that travels", note=note)


def test_a_save_after_an_edit(table, tmp_path_factory):
    def make(edit):
        world, rng = pc.World(2048, 2048, threads=1), np.random.default_rng(0)
        ids = np.array([world.materials[name].id for name in ("stone", "brick")], np.uint8)

        def scramble(side):
            world.write(rng.choice(ids, (side, side)))

        scramble(2048)
        world.save(tmp_path_factory.mktemp("w") / "a.pxw")
        return Timed(world.save, before=partial(scramble, edit))

    sides = {f"after an edit of {edit}²": partial(make, edit) for edit in (8, 512, 2048)}
    note = "Stone and brick at random, which packs badly"
    table.time("`save` of 2048²", sides, calls=3, turn=1, notes=note)


def test_starting_again(table):
    ids = np.zeros((64, 64), np.uint8)
    ids[48:] = pc.Materials.default()["water"].id
    sides = {
        "`reset(ids=)`": lambda: partial(pc.World(64, 64).reset, ids=ids),
        "a new world and `write`": lambda: lambda: pc.World(64, 64).write(ids),
    }
    table.time("Starting a world of 64² again", sides)
