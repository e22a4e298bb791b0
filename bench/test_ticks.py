"""How a tick's cost follows the processor, the threads, the backend and the size of the world."""

import subprocess
import sys
from functools import partial
from pathlib import Path

from workloads import sand_box

import pixelcore as pc
from pixelcore import _native

VECTORS = {"avx2": "AVX2", "baseline": "without AVX2", "portable": "without SSSE3"}


def test_vectors(table, monkeypatch):
    def make(build):
        monkeypatch.setenv("PIXELCORE_VECTORS", build)
        return sand_box("mix", 512).step

    sides = {VECTORS.get(b, b): partial(make, b) for b in _native.grid.vector_builds()}
    table.time("A tick of sand and water, 512²", sides)


def test_threads(table):
    sides = {
        "1 thread": lambda: sand_box("mix", 2048).step,
        "2 threads": lambda: sand_box("mix", 2048, threads=2).step,
    }
    table.time("A tick of sand and water, 2048²", sides)


def test_a_small_world(table):
    sides = {
        f'`backend="{backend}"`': lambda backend=backend: sand_box("mix", 64, backend=backend).step
        for backend in ("native", "reference")
    }
    table.time("A tick of sand and water, 64²", sides, calls=20)


def test_a_small_patch(table):
    def make(size):
        world = pc.World(size, size, seed=1, threads=1)
        world.write(sand_box("mix", 128).read(), (size // 2, size // 2))
        # A world's first tick looks at all of it.
        world.step()
        return world.step

    sides = {f"in {size}²": partial(make, size) for size in (512, 4096)}
    table.time("A tick of one busy patch of 128²", sides, calls=100)


def test_memory(table):
    """In a process of its own, where no freed memory can hide the world's."""
    printed = subprocess.check_output([sys.executable, Path(__file__).with_name("long_run.py")])
    empty, early, late = map(int, printed.split())
    note = f"{(early - empty) / 4096**2:.1f} bytes a cell"
    note += f", and {late / early:.2f} times as much after 10,000 ticks of fire, water and bodies"
    table.add("The memory of 4096²", note=note)
