"""How the world looks, by day or with the lights off. Screen, screenshots and recordings agree."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.regions import Rect
from pixelcore.media.frames import Frame
from pixelcore.rendering.canvas import Canvas
from pixelcore.rendering.looks import MAX_LIGHTS, Light
from pixelcore.viewer.drawing import Colour, Picture, Shape, boxes
from pixelcore.viewer.sandbox import Sandbox

_DARK = 0.2
_LANTERN_RADIUS, _LANTERN_COLOUR = 80, "#ffd9a0"
# The engine draws no hinges, so each end of a joint is shown as a pin: a head in a rim.
_RIM = np.array([(0, -1), (-1, 0), (1, 0), (0, 1)])
_RIM_COLOURS: dict[bool, Colour] = {False: (44, 48, 60, 255), True: (214, 62, 48, 255)}
_HEAD_COLOUR: Colour = (240, 242, 248, 255)
_PINS_IN_THE_DARK = 0.55


class Display:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._drawn_world: object = None
        self._canvas: Canvas
        self._by_day: Picture
        self._by_night = Picture(np.zeros((0, 0, 4), np.uint8))

    @property
    def is_dark(self) -> bool:
        return bool(self._sandbox.settings.get("dark"))

    def switch_lights(self) -> None:
        with self._sandbox.editing():
            self._sandbox.change_settings(dark=not self.is_dark)

    def shapes(self, view: Rect) -> list[Shape]:
        camera = self._sandbox.camera
        picture, place = self._night(view) if self.is_dark else self._day(view)
        pins = (
            boxes(camera.all_on_screen(cells), camera.zoom, colour)
            for cells, colour in self._pins()
        )
        return [picture.at(*camera.on_screen(place.x, place.y), camera.zoom), *pins]

    def photograph(self, rect: Rect) -> Frame:
        """A pixel for each cell."""
        picture = self._render(rect)
        for cells, colour in self._pins():
            places = cells - (int(rect.x), int(rect.y))
            x, y = places[((places >= 0) & (places < (rect.width, rect.height))).all(axis=1)].T
            picture[y, x] = colour
        return picture

    def _day(self, view: Rect) -> tuple[Picture, Rect]:
        world, inspector = self._sandbox.world, self._sandbox.inspector
        if world is not self._drawn_world:
            self._drawn_world, self._canvas = world, inspector.new_canvas()
            self._by_day = Picture(self._canvas.rgba)
        self._by_day.changed += inspector.redraw(self._canvas, view)
        return self._by_day, world.window

    def _night(self, view: Rect) -> tuple[Picture, Rect]:
        """Light reaches far, so no part is known to have stayed the same until it is compared."""
        rgba, shown = self._render(view), self._by_night
        if rgba.shape != shown.rgba.shape:
            self._by_night = Picture(rgba)
        elif not np.array_equal(rgba.view(np.uint32), shown.rgba.view(np.uint32)):
            shown.rgba, shown.changed = rgba, [(0, 0, shown.width, shown.height)]
        return self._by_night, view

    def _render(self, rect: Rect) -> Frame:
        world = self._sandbox.world
        if not self.is_dark:
            return world.render(rect)
        carriers = [each for each in world.characters if each.loaded][:MAX_LIGHTS]
        lanterns = [Light(*each.position, _LANTERN_RADIUS, _LANTERN_COLOUR) for each in carriers]
        return world.render(rect, ambient=_DARK, lights=lanterns)

    def _pins(self) -> Iterator[tuple[NDArray[np.int64], Colour]]:
        """The x and y of some cells, and their colour. A motor's rim is red."""
        joints = self._sandbox.inspector.joints()
        if not len(joints.ids):
            return
        # A slider's ends lie anywhere along its axis, where a pin would hang in the air.
        ends, driven = joints.ends[~joints.sliding], joints.driven[~joints.sliding]
        # A hinge's two ends are a hair apart, and would make a pin that flickers.
        apart = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) > 2
        heads = np.floor(np.concatenate((ends[:, 1], ends[apart, 0]))).astype(np.int64)
        driven = np.concatenate((driven, driven[apart]))
        layers = [
            ((heads[driven == has_motor, None] + _RIM).reshape(-1, 2), colour)
            for has_motor, colour in _RIM_COLOURS.items()
        ]
        light = _PINS_IN_THE_DARK if self.is_dark else 1
        for cells, (red, green, blue, alpha) in (*layers, (heads, _HEAD_COLOUR)):
            yield cells, (round(red * light), round(green * light), round(blue * light), alpha)
