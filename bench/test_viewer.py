"""A frame of the viewer at 1280×720, without the graphics driver's share, and the renderer."""

from time import perf_counter

import numpy as np
import pytest

import pixelcore as pc
from pixelcore import scenes
from pixelcore.diorama import Diorama
from pixelcore.rendering.canvas import Canvas
from pixelcore.viewer.app import App
from pixelcore.viewer.time import HISTORY

FRAMES = 600


@pytest.mark.parametrize("name", [*scenes.NAMES, "diorama"])
def test_a_tick_and_a_frame(benchmark, name):
    """The first ten seconds, with the pointer on the move, and in the caves the camera too."""
    benchmark.group = f"viewer: a tick and a frame of {name}"
    benchmark.extra_info["side"] = "native"
    app = App(Diorama() if name == "diorama" else scenes.load(name, history=HISTORY), name)
    app.frame(0)
    if name == "caves":
        app.key_down("arrow_right")
    seconds = []

    def frame():
        started = perf_counter()
        app.point(200 + len(seconds), 300)
        for shape in app.frame(1 / 60):
            if shape.picture:
                shape.picture.changed.clear()
        seconds.append(perf_counter() - started)

    benchmark.pedantic(frame, rounds=FRAMES // 10 if name == "diorama" else FRAMES)
    benchmark.extra_info["99th percentile, ms"] = round(np.percentile(seconds, 99) * 1000, 2)


def volcanoes(**options):
    scene = scenes.load("volcano")
    scene.step(600)
    world = pc.World(1280, 720, threads=1, **options)
    world.write(np.tile(scene.read(), (4, 4)))
    return world


@pytest.mark.parametrize("backend", ["native", "reference"])
def test_a_whole_picture(benchmark, backend):
    benchmark.group = "render 1280×720"
    benchmark.extra_info["side"] = backend
    benchmark.pedantic(volcanoes(backend=backend).render, rounds=30 if backend == "native" else 2)


def test_the_changed_tiles(benchmark):
    benchmark.group = "render 1280×720"
    benchmark.extra_info["side"] = "native, after a 256×128 patch changed"
    world = volcanoes()
    with world._session as sim:
        canvas = Canvas(sim.painter)

    def change():
        world.heat(pc.Rect(512, 256, 256, 128), 20)

    benchmark.pedantic(
        lambda: canvas.update((0, 0, 1280, 720)), setup=change, rounds=100, warmup_rounds=1
    )
