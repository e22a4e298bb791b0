"""Which cells are on the stage. Above life size, a cell is always a whole number of pixels."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pixelcore.core.checks import Point
from pixelcore.core.regions import Rect
from pixelcore.viewer.mode import Stage

_ZOOMS = (*(2.0**-n for n in range(5, 0, -1)), 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 48)
_STREAMED_ZOOM = 2


class Camera:
    def __init__(self, stage: Stage, window: Rect, streamed: bool) -> None:
        self._stage, self._streamed = stage, streamed
        self.x, self.y = window.x + window.width / 2, window.y + window.height / 2
        self.zoom = 1.0
        # Until the user zooms, the view follows the size of the stage.
        self._fitting = True
        # Where the user has been heading. Unlike x and y, it can leave the loaded cells.
        self._heading_for: Point | None = None
        self._has_moved = False

    def take_focus(self) -> Point | None:
        """Where an endless world's window should be, if the user has moved since the last call."""
        if not self._has_moved:
            self._heading_for = None
        self._has_moved = False
        return self._heading_for

    def fit(self) -> None:
        self._fitting = True

    def settle(self, window: Rect) -> None:
        """Keeps as much of the stage filled as the loaded cells allow."""
        area = self._stage.area
        ratios = area.width / window.width, area.height / window.height
        if self._streamed:
            least = next((zoom for zoom in _ZOOMS if zoom >= max(ratios)), _ZOOMS[-1])
            usual = max(least, round(_STREAMED_ZOOM * self._stage.scale))
        else:
            least = usual = max((z for z in _ZOOMS if z <= min(ratios)), default=_ZOOMS[0])
        self.zoom = usual if self._fitting else max(self.zoom, least)
        self.x = _kept_within(self.x, window.x, window.width, area.width / self.zoom)
        self.y = _kept_within(self.y, window.y, window.height, area.height / self.zoom)

    def pan(self, right: float, down: float) -> None:
        if right or down:
            x, y = self._heading_for or (self.x, self.y)
            self._heading_for, self._has_moved = (x + right / self.zoom, y + down / self.zoom), True
            self.x, self.y = self.x + right / self.zoom, self.y + down / self.zoom

    def follow(self, x: float, y: float) -> None:
        """Moves as little as keeps a point in the middle third of the stage."""
        area = self._stage.area
        across, down = area.width / self.zoom / 6, area.height / self.zoom / 6
        self.x, self.y = (
            min(max(self.x, x - across), x + across),
            min(max(self.y, y - down), y + down),
        )

    def zoom_by(self, steps: int) -> None:
        """The cell under the pointer stays where it is."""
        x, y = self.pointed if self._stage.pointed_at else (self.x, self.y)
        nearest = min(range(len(_ZOOMS)), key=lambda n: abs(_ZOOMS[n] - self.zoom))
        zoom = _ZOOMS[min(max(nearest + steps, 0), len(_ZOOMS) - 1)]
        self.x, self.y = x + (self.x - x) * self.zoom / zoom, y + (self.y - y) * self.zoom / zoom
        self.zoom, self._fitting = zoom, False
        self._heading_for, self._has_moved = (self.x, self.y), True

    @property
    def pointed(self) -> Point:
        """The point of the world at the middle of the pixel under the pointer."""
        (x, y), (left, top) = self._stage.pointer, self._origin
        return (x + 0.5 - left) / self.zoom, (y + 0.5 - top) / self.zoom

    def on_screen(self, x: float, y: float) -> Point:
        left, top = self._origin
        return left + x * self.zoom, top + y * self.zoom

    def all_on_screen(self, points: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(points, np.float64).reshape(-1, 2) * self.zoom + self._origin

    def visible(self, window: Rect) -> Rect:
        """The loaded cells that show, even in part."""
        area, (x, y) = self._stage.area, self._origin
        left = max(math.floor((area.x - x) / self.zoom), window.x)
        top = max(math.floor((area.y - y) / self.zoom), window.y)
        right = min(math.ceil((area.x + area.width - x) / self.zoom), window.x + window.width)
        bottom = min(math.ceil((area.y + area.height - y) / self.zoom), window.y + window.height)
        return Rect(left, top, max(right - left, 0), max(bottom - top, 0))

    @property
    def _origin(self) -> tuple[int, int]:
        area = self._stage.area
        return (
            round(area.x + area.width / 2 - self.x * self.zoom),
            round(area.y + area.height / 2 - self.y * self.zoom),
        )


def _kept_within(middle: float, start: float, length: float, seen: float) -> float:
    slack = max(length - seen, 0) / 2
    return min(max(middle, start + length / 2 - slack), start + length / 2 + slack)
