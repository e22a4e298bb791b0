"""Whole ticks, timed from Python."""

import ctypes
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from workloads import (
    TICKS,
    busy_patch,
    forest_fire,
    layout,
    note_costliest_stage,
    sand_box,
    seconds_in_turns,
    time_ticks,
)

import pixelcore as pc
from pixelcore import _native, scenes
from pixelcore.core.grid.planes import PLANE_NAMES

SCENES = ("rain", "mix", "settled")


def group_of(scene):
    return f"tick: {scene}, 1024²"


@pytest.mark.parametrize("scene", SCENES)
def test_tick(benchmark, scene):
    world = time_ticks(benchmark, group_of(scene), "pixelcore", lambda: sand_box(scene), rounds=5)
    note_costliest_stage(benchmark, sand_box(scene))
    assert world.count("sand") == (layout(scene, 1024) == 2).sum()


@pytest.mark.parametrize("vectors", _native.grid.vector_builds()[1:])
def test_narrower_vectors(benchmark, monkeypatch, vectors):
    monkeypatch.setenv("PIXELCORE_VECTORS", vectors)
    time_ticks(benchmark, group_of("mix"), f"{vectors} vectors", lambda: sand_box("mix"), rounds=2)


@pytest.fixture(scope="module")
def plain_sand(tmp_path_factory):
    library = tmp_path_factory.mktemp("plain") / "plain_sand.so"
    source = Path(__file__).with_name("plain_sand.cpp")
    subprocess.run(
        [os.environ.get("CXX", "c++"), "-O3", "-shared", "-fPIC", source, "-o", library], check=True
    )
    return ctypes.CDLL(str(library)).run_plain_sand


@pytest.mark.parametrize("scene", SCENES)
def test_plain_scalar_sand(benchmark, plain_sand, scene):
    benchmark.group = group_of(scene)
    benchmark.extra_info.update(side="plain scalar sand", calls=TICKS)

    def run(cells):
        plain_sand(ctypes.c_void_p(cells.ctypes.data), len(cells), TICKS)
        return cells

    cells = benchmark.pedantic(run, setup=lambda: ((layout(scene, 1024),), {}), rounds=3)
    assert (cells == 2).sum() == (layout(scene, 1024) == 2).sum()


def test_copying_the_planes_once(benchmark):
    benchmark.group = group_of("mix")
    benchmark.extra_info["side"] = "one copy of the planes"
    with sand_box("mix")._session as sim:
        pairs = [
            (plane.copy(), plane)
            for plane in (getattr(sim.grid.planes, name) for name in PLANE_NAMES)
        ]
    benchmark(lambda: [np.copyto(*pair) for pair in pairs])


def test_forest_fire(benchmark):
    world = time_ticks(benchmark, group_of("mix"), "a forest fire", forest_fire)
    alight = (world.read() == world.materials["wood"].id) & (world.cells.temperature > 800)
    benchmark.extra_info["share burning"] = alight.mean()
    benchmark.extra_info["share flame or smoke"] = (
        world.count("fire") + world.count("smoke")
    ) / alight.size
    fire, mix = seconds_in_turns(lambda: [forest_fire()], lambda: [sand_box("mix")])
    benchmark.extra_info["ratio in turns"] = fire / mix
    note_costliest_stage(benchmark, world, 50)
    assert alight.mean() > 0.09


@pytest.mark.parametrize("name", scenes.NAMES)
def test_scene(benchmark, name):
    time_ticks(benchmark, f"tick: the scene {name}", "pixelcore", lambda: scenes.load(name), 600, 1)
    note_costliest_stage(benchmark, scenes.load(name), 600)


@pytest.mark.parametrize("threads", [2, 1])
def test_threads(benchmark, threads):
    side = f"{threads} thread{'s' * (threads > 1)}"
    time_ticks(benchmark, "tick: mix, 2048²", side, lambda: sand_box("mix", 2048, threads=threads))
    if threads == 1:
        one, two, apart = seconds_in_turns(
            lambda: [sand_box("mix", 2048)],
            lambda: [sand_box("mix", 2048, threads=2)],
            lambda: [sand_box("mix", 2048), sand_box("mix", 2048)],
        )
        benchmark.extra_info["ratio in turns"] = one / two
        benchmark.extra_info["gain from two separate worlds at once"] = 2 * one / apart


@pytest.mark.parametrize("size", [512, 4096])
def test_a_small_patch(benchmark, size):
    time_ticks(
        benchmark, "tick: a busy 128² patch", f"in {size}²", lambda: busy_patch(size), rounds=7
    )
    if size == 4096:
        small, large = seconds_in_turns(
            lambda: [busy_patch(512)], lambda: [busy_patch(size)], rounds=15
        )
        benchmark.extra_info["ratio in turns"] = large / small


@pytest.mark.parametrize("width", [512, 5120])
def test_area(benchmark, width):
    def make(width=width):
        world = pc.World(width, 512, seed=1, threads=1)
        world.write(np.tile(sand_box("mix", 512).read(), width // 512))
        return world

    time_ticks(benchmark, "tick: mix, 512 high", f"{width} wide", make)
    if width == 5120:
        small, large = seconds_in_turns(lambda: [make(512)], lambda: [make()])
        benchmark.extra_info["ratio in turns"] = large / small


SMALL = "tick: mix, 64², one step a call"
SMALL_TICKS = 40


def test_a_small_world(benchmark):
    benchmark.group = SMALL
    benchmark.extra_info.update(side="pixelcore", calls=SMALL_TICKS)

    def run(world):
        for _ in range(SMALL_TICKS):
            world.step()
        return world

    world = benchmark.pedantic(run, setup=lambda: ((sand_box("mix", 64),), {}), rounds=50)
    assert world.stats.awake_tiles


@pytest.mark.parametrize("batch", [1, 32])
def test_powderworld(benchmark, batch):
    import torch

    # Its package imports a whole training stack, of which the simulation needs none.
    source = Path(importlib.util.find_spec("powderworld").origin).with_name("sim.py")
    spec = importlib.util.spec_from_file_location("powderworld_sim", source)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    torch.set_num_threads(1)
    sim = module.PWSim("cpu")
    ids = np.array([sim.elements[name][0] for name in ("empty", "water", "sand", "wall")])
    cells = sim.elem_vecs_array(torch.tensor(ids[layout("mix", 64)])).detach().permute(2, 0, 1)

    def run():
        worlds = cells.repeat(batch, 1, 1, 1)
        for _ in range(SMALL_TICKS):
            worlds = sim(worlds)

    benchmark.group = SMALL
    benchmark.extra_info.update(side=f"Powderworld, batch of {batch}", calls=SMALL_TICKS * batch)
    benchmark.pedantic(run, rounds=2, warmup_rounds=1)


def test_memory(benchmark):
    """In a process of its own, where no freed memory can hide the world's."""
    benchmark.group = "tick: fire, water and a body in 4096², 100,000 times"
    command = [sys.executable, Path(__file__).with_name("long_run.py")]
    printed = benchmark.pedantic(subprocess.check_output, (command,), rounds=1)
    empty, early, late = map(int, printed.split())
    benchmark.extra_info.update(side="pixelcore", calls=105_000)
    benchmark.extra_info["bytes a cell"] = (early - empty) / 4096**2
    benchmark.extra_info["memory at the end over that at the start"] = late / early
