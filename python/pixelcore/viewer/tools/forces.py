"""The tools that act on what is there: heat, cold, fire, blasts and wind."""

import math

from pixelcore.core.checks import Point
from pixelcore.core.materials.material import ROOM_TEMPERATURE
from pixelcore.core.regions import Circle, Line, Rect
from pixelcore.viewer.drawing import Shape, strokes
from pixelcore.viewer.overlays import flow_streaks
from pixelcore.viewer.panel import Section
from pixelcore.viewer.tools.tool import OUTLINE, Tool

# Degrees that each frame adds, and where the tools stop.
_HEATING, _HOTTEST, _COOLING, _COLDEST = 35, 3000, 8, -200
# Cells a second that each tick adds to the wind, and cells that the pointer must go to steer it.
_GUST, _STEERING_DISTANCE = 40, 2
# Wind cannot be seen, so it is drawn within so many cells of the pointer, where it is this fast.
_SHOWN_REACH, _SLOWEST_SHOWN = 128, 25


class _Round(Tool):
    """It acts within a circle, whose size the brush sets."""

    # Where the pointer last acted.
    _from: Point = (0, 0)

    def sections(self) -> list[Section]:
        return [self._brush.size_section()]

    def shapes(self) -> list[Shape]:
        return self._ring(self._radius)

    @property
    def _radius(self) -> float:
        return self._brush.size / 2

    def _stroke(self) -> Line:
        start, self._from = self._from, self._camera.pointed
        return Line(*start, *self._from, 2 * self._radius)


class Heat(_Round):
    label, key, hint = "Heat", "3", "Hold to heat"
    _celsius = ROOM_TEMPERATURE

    def press(self) -> None:
        cell, self._from = self._sandbox.pointed_cell, self._camera.pointed
        with self._sandbox.editing() as world:
            self._celsius = world.temperature(cell).item() if cell else ROOM_TEMPERATURE
            self.hold(time_passes=False)

    def drag(self) -> None:
        self._sandbox.world.heat(self._stroke(), self._celsius)

    def hold(self, *, time_passes: bool) -> None:
        self._celsius = self._next_temperature()
        self.drag()

    def _next_temperature(self) -> float:
        return min(max(self._celsius, ROOM_TEMPERATURE) + _HEATING, _HOTTEST)


class Cool(Heat):
    label, key, hint = "Cool", "4", "Hold to cool"

    def _next_temperature(self) -> float:
        return max(min(self._celsius, 0) - _COOLING, _COLDEST)


class Ignite(_Round):
    label, key, hint = "Ignite", "5", "Drag to set fire to whatever burns"

    def press(self) -> None:
        self._from = self._camera.pointed
        with self._sandbox.editing():
            self.drag()

    def drag(self) -> None:
        self._sandbox.world.ignite(self._stroke())

    def hold(self, *, time_passes: bool) -> None:
        if time_passes:
            self.drag()


class Blast(_Round):
    label, key, hint = "Blast", "6", "Click to explode. The brush sets the size"

    def press(self) -> None:
        with self._sandbox.editing() as world:
            world.explode(*self._camera.pointed, self._radius)

    @property
    def _radius(self) -> float:
        return 8 + math.ceil(1.5 * self._brush.size)


class Wind(_Round):
    label, key = "Wind", "9"
    hint = "Drag to blow air, liquid and powder that way. Hold still to keep blowing"
    _heading: Point = (1, 0)
    _is_blowing = False

    def press(self) -> None:
        self._from, self._is_blowing = self._camera.pointed, True
        self._sandbox.begin_edit()

    def drag(self) -> None:
        (x, y), (from_x, from_y) = self._camera.pointed, self._from
        if (distance := math.hypot(x - from_x, y - from_y)) >= _STEERING_DISTANCE:
            self._heading = (x - from_x) / distance, (y - from_y) / distance
            self._blow(self._stroke())

    def release(self) -> None:
        self.cancel()

    def cancel(self) -> None:
        self._is_blowing = False

    def before_tick(self, *, chosen: bool) -> None:
        if self._is_blowing:
            self._blow(Circle(*self._camera.pointed, self._radius))

    def note(self) -> str:
        if self._sandbox.inspector.has_wind:
            return self.hint
        return "Drag to push liquid and powder. The air of this world is still; New has wind"

    def shapes(self) -> list[Shape]:
        shapes = super().shapes()
        if cell := self._sandbox.pointed_cell:
            near = Rect(cell.x - _SHOWN_REACH, cell.y - _SHOWN_REACH, *[2 * _SHOWN_REACH] * 2)
            shapes += flow_streaks(self._sandbox, near, _SLOWEST_SHOWN)
            middle = complex(*self._stage.pointer)
            ahead = complex(*self._heading) * 0.7 * self._radius * self._camera.zoom
            tip = middle + ahead
            tails = middle - ahead, tip - ahead * (0.5 + 0.4j), tip - ahead * (0.5 - 0.4j)
            starts = [(tail.real, tail.imag) for tail in tails]
            shapes.append(strokes(starts, [(tip.real, tip.imag)] * 3, self._stage.scale, OUTLINE))
        return shapes

    @property
    def _radius(self) -> float:
        """Air flows in blocks of several cells, which a smaller circle would barely stir."""
        return 6 + self._brush.size / 2

    def _blow(self, region: Line | Circle) -> None:
        across, down = self._heading
        self._sandbox.world.push(region, (across * _GUST, down * _GUST))
