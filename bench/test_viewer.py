"""A frame of the viewer at 1280×720, without the graphics driver's share."""

import itertools

import pytest

from pixelcore import scenes
from pixelcore.diorama import Diorama
from pixelcore.viewer.app import App
from pixelcore.viewer.time import HISTORY


def frames_of(name):
    """The pointer is on the move, and in the caves the camera too."""
    app = App(Diorama() if name == "diorama" else scenes.load(name, history=HISTORY), name)
    app.frame(0)
    if name == "caves":
        app.key_down("arrow_right")
    pointer = itertools.count(200)

    def frame():
        app.point(next(pointer), 300)
        for shape in app.frame(1 / 60):
            if shape.picture:
                shape.picture.changed.clear()

    return frame


@pytest.mark.parametrize("name", ["campfire", "demolition", "caves", "diorama"])
def test_a_tick_and_a_frame(table, name):
    calls = 60 if name == "diorama" else 600
    table.time(f"A tick and a frame of `{name}`", lambda: frames_of(name), calls=calls)
