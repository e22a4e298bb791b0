"""The README's table. Where two sides do different work, their rows say how."""

import ctypes
import itertools
import os
import subprocess
from pathlib import Path

import gymnasium
import pytest
from workloads import BLAZE_TICKS, BODY_TICKS, bare_step, forest_fire, heap, layout, sand_box

# All the rain has landed soon after this, and a settled tick is nearly free.
RAIN_TICKS = 100


@pytest.fixture(scope="module")
def plain_sand(tmp_path_factory):
    """Gives a scene's step in plain_sand.cpp."""
    library = tmp_path_factory.mktemp("plain") / "plain_sand.so"
    source = Path(__file__).with_name("plain_sand.cpp")
    subprocess.run(
        [os.environ.get("CXX", "c++"), "-O3", "-shared", "-fPIC", source, "-o", library], check=True
    )
    step = ctypes.CDLL(str(library)).step_plain_sand

    def stepper(scene):
        cells, ticks = layout(scene, 1024, 1024), itertools.count()
        return lambda: step(cells.ctypes, len(cells), next(ticks))

    return stepper


def test_rain(table):
    world = sand_box("rain")
    world.step(RAIN_TICKS)
    assert world.stats.awake_tiles > 200, "the sand must still be falling"
    note = "Half the cells of the upper half, while they fall"
    work = "A tick of 1024², sand raining"
    table.time(work, lambda: sand_box("rain").step, calls=RAIN_TICKS, notes=note)


def test_mix(table, plain_sand):
    sides = {
        "pixelcore": lambda: sand_box("mix").step,
        "a plain C++ loop": lambda: plain_sand("mix"),
    }
    notes = {
        "pixelcore": "60% of the cells, falling and separating",
        "a plain C++ loop": "Moves of one cell only: no speed, pressure, heat, vectors or sleep",
    }
    table.time("A tick of 1024², sand and water", sides, notes=notes)


def test_forest_fire(table):
    world = forest_fire()
    world.step(BLAZE_TICKS)
    assert world.count("fire") > 100_000, "the forest must still be ablaze"
    note = "Built-in wood on a tenth of the cells, until it has burnt"
    work = "A tick of 1024², a forest on fire"
    table.time(work, lambda: forest_fire().step, calls=BLAZE_TICKS, notes=note)


def test_heaped_bodies(table):
    sides = {"pixelcore": lambda: heap(1000).step, "Box2D alone": lambda: bare_step(heap(1000))}
    notes = {
        "pixelcore": "16×16 each, all kept awake",
        "Box2D alone": "The same bodies, with no pixels",
    }
    table.time("A tick of 1,000 heaped bodies", sides, calls=BODY_TICKS, notes=notes)


def test_a_vector_environment(table):
    def stepper():
        envs = gymnasium.make_vec("pixelcore/PushSand-v0", 1024, threads=1)
        envs.reset(seed=0)
        envs.action_space.seed(0)
        return lambda: envs.step(envs.action_space.sample())

    note = "Four ticks of 64×64 in each, with random actions, observations and resets"
    table.time("A step of 1,024 `PushSand` environments", stepper, calls=130, notes=note)
