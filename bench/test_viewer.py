"""A frame of the viewer at 1280×720, without the graphics driver's share."""

from time import perf_counter

import numpy as np
import pytest

from pixelcore import scenes
from pixelcore.diorama import Diorama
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
