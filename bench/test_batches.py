"""What a batch costs for each of its worlds, and how much memory it takes."""

import json
import subprocess
import sys
from functools import partial

import batch_scenes
import numpy as np
import pytest
from batch_scenes import COUNT, SIDE, busy
from timing import in_turns

TICKS, LONE = 20, 64


def stepping(scene, count, ticks, threads=1):
    """Each call runs the same ticks, in steps of this many."""
    batch = busy(scene, count, threads)
    return lambda: [batch.step(ticks) for _ in range(TICKS // ticks)]


def lone_worlds(scene):
    batch = busy(scene, LONE)
    worlds = [batch.world(i) for i in range(LONE)]
    return lambda: [world.step() for world in worlds for _ in range(TICKS)]


@pytest.mark.parametrize("scene", ["sand", "water", "fire", "water, dynamic fluids"])
def test_a_tick(table, scene):
    """A step of 20 ticks copies each world only once, and so shows what the kernels take."""
    work, options = f"A tick of {scene}", {"calls": 2, "turn": 1}
    # A turn of many seconds would let the machine drift between the sides.
    count = COUNT // 8 if "dynamic" in scene else COUNT
    sides = {f"`step({ticks})`": partial(stepping, scene, count, ticks) for ticks in (TICKS, 4, 1)}
    sides["`step(4)`, 2 threads"] = partial(stepping, scene, count, 4, threads=2)
    sides["Lone worlds"] = partial(lone_worlds, scene)
    taken = in_turns(list(sides.values()), rounds=table.rounds(5), **options)
    ticks = [seconds / (count * TICKS) for seconds in taken[:-1]] + [taken[-1] / (LONE * TICKS)]
    longest, four, one, shared, _ = (seconds.mean() for seconds in ticks)
    kernels = longest - (one - longest) / (TICKS - 1)
    notes = [f"{min(kernels / mean, 1):.0%} in the kernels" for mean in (longest, four, one)]
    notes += [f"{four / shared:.2f}× the rate of one", f"`World.step()` on {LONE} of them"]
    for side, seconds, note in zip(sides, ticks, notes, strict=True):
        table.add(work, side, seconds, note)


def test_calls_beside_a_tick(table):
    rng = np.random.default_rng(0)
    rects = np.hstack((rng.integers(0, 54, (COUNT, 2)), np.full((COUNT, 2), 10)))
    velocities = rng.uniform(-200, 200, (COUNT, 2))
    source = busy("sand")
    ids, states, heat = source.read(), source.snapshot(), source.temperature()
    full, out = np.where(ids, ids, source.materials["water"].id), ids.copy()

    def on_a_batch(method, *args, rest=False, **kwargs):
        def make():
            batch = busy("sand")
            batch.step(600 * rest)
            return partial(getattr(batch, method), *args, **kwargs)

        return make

    sides = {
        "`step()`, sand falling": on_a_batch("step"),
        "`step()`, at rest": on_a_batch("step", rest=True),
        "`reset(ids=)`, that scene": on_a_batch("reset", ids=ids),
        "`reset(ids=)`, with no air": on_a_batch("reset", ids=full),
        "`restore`": on_a_batch("restore", states),
        "`snapshot`": on_a_batch("snapshot"),
        "`fill`, 10×10": on_a_batch("fill", rects, "sand"),
        "`push`, 10×10": on_a_batch("push", rects, velocities),
        "`read`": on_a_batch("read", out=out),
        "`temperature`": on_a_batch("temperature", out=heat),
        "`count`": on_a_batch("count", "sand"),
    }
    table.time("A call", sides, calls=20, turn=5, per=COUNT)


@pytest.mark.parametrize(
    ("scene", "steps"),
    [
        ("sand", 1000),
        ("a circuit and a garden", 100),
        ("water, dynamic fluids", 50),
        ("a circuit, a garden and water, dynamic fluids", 50),
    ],
)
def test_memory(table, scene, steps):
    """Each is weighed in a process of its own, with a push in every step and a reset in 100."""
    command = [sys.executable, batch_scenes.__file__, scene, str(steps)]
    sizes = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    early, late = (size / (COUNT * SIDE * SIDE) for size in sizes)
    note = f"{early:.2f} bytes a cell after {COUNT * steps // 10:,} steps of a world"
    table.add("Memory", scene, note=f"{note}, and {late:.2f} after {COUNT * steps:,}")
