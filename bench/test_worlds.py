"""Streaming, saving and rewinding."""

import itertools
import subprocess
import sys
from time import perf_counter, process_time

import numpy as np
import pytest

import pixelcore as pc

FRAME_MS = 16
CRATE = np.ones((14, 14), bool)


@pytest.mark.parametrize(
    ("side", "depth", "heading", "options"),
    [
        ("along the surface", 0, (10, 0), {}),
        ("underground", 2000, (10, 0), {}),
        ("diagonally down", 0, (7.07, 7.07), {}),
        ("with a file and autosaves", 0, (10, 0), {"path": "a.pxw", "autosave": 600}),
        ("with history", 0, (10, 0), {"history": 600}),
    ],
)
def test_a_tick_at_ten_cells_a_tick(
    benchmark, tmp_path, monkeypatch, side, depth, heading, options
):
    monkeypatch.chdir(tmp_path)
    world = pc.World.infinite(**options)
    world.focus(0, depth)
    world.step(2)
    milliseconds, cpu_milliseconds = [], []

    def tick():
        x, y = heading[0] * world.tick, depth + heading[1] * world.tick
        started, cpu_started = perf_counter(), process_time()
        world.focus(x, y)
        world.step()
        milliseconds.append((perf_counter() - started) * 1000)
        cpu_milliseconds.append((process_time() - cpu_started) * 1000)
        if world.tick % 30 == 0:
            world.spawn(CRATE, (x + 300, y - 300))

    benchmark.group = "focus and step, default window, 10 cells a tick"
    benchmark.pedantic(tick, rounds=2000)
    benchmark.extra_info.update(
        side=side,
        p99_ms=round(float(np.percentile(milliseconds, 99)), 2),
        p99_cpu_ms=round(float(np.percentile(cpu_milliseconds, 99)), 2),
        share_within_a_frame=float(np.mean(np.array(milliseconds) < FRAME_MS)),
    )


# `ru_maxrss` would not do: a child starts with its parent's.
TRAVEL = """
import psutil, pixelcore as pc
world = pc.World.infinite()
for x in range(0, 100_001, 10):
    world.focus(x, 0)
    world.step()
    if x in (10_000, 100_000):
        print(psutil.Process().memory_info().rss)
"""


def test_memory_over_a_long_journey(benchmark):
    benchmark.group = "travel 100,000 cells"
    command = [sys.executable, "-c", TRAVEL]
    printed = benchmark.pedantic(subprocess.check_output, (command,), rounds=1)
    early, late = map(int, printed.split())
    benchmark.extra_info.update(
        side="pixelcore", megabytes=late >> 20, over_that_at_10000=round(late / early, 3)
    )


@pytest.mark.parametrize("size", [1024, 4096])
@pytest.mark.parametrize("edit", [8, 256, 1024, None])
def test_a_save_after_an_edit(benchmark, tmp_path, size, edit):
    world = pc.World(size, size)
    world.fill(world.window, "stone")
    world.save(tmp_path / "a.pxw")
    materials = itertools.cycle(["brick", "stone"])

    def change():
        world.fill(pc.Rect(0, 0, edit or size, edit or size), next(materials))

    benchmark.group = f"save a {size}² world"
    benchmark.extra_info["side"] = f"after an edit of {edit}²" if edit else "after an edit of all"
    benchmark.pedantic(world.save, setup=change, rounds=9 if edit else 3)


def busy(history):
    world = pc.World(960, 540, history=history)
    world.fill(pc.Rect(0, 520, 960, 20), "stone")
    world.emit(pc.Rect(100, 10, 60, 10), "sand", rate=3000)
    world.emit(pc.Rect(700, 10, 60, 10), "water", rate=3000)
    for n in range(30):
        world.spawn(CRATE, (300 + n * 10, 480 - n * 15), material="rubber", spin=3)
    return world


@pytest.mark.parametrize("history", [0, 600])
def test_what_history_adds(benchmark, history):
    benchmark.group = "900 ticks of 960×540 with sand, water and 30 bodies"
    benchmark.extra_info["side"] = f"history={history}"
    benchmark.pedantic(
        lambda world: world.step(900), setup=lambda: ((busy(history),), {}), rounds=3
    )


def test_holding_the_rewind_key(benchmark):
    world = busy(600)
    world.step(590)
    benchmark.group = "rewind one tick of 960×540 with sand, water and 30 bodies"
    benchmark.extra_info["side"] = "pixelcore"
    benchmark.pedantic(world.rewind, (1,), rounds=500)
