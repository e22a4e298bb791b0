"""What a frame is made of. All of it is plain data, in pixels from the window's top left corner."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pixelcore.media.frames import Frame
from pixelcore.rendering.canvas import Box

Colour: TypeAlias = tuple[int, int, int, int]

BACKGROUND: Colour = (9, 10, 16, 255)
PANEL: Colour = (23, 25, 36, 255)
BUTTON: Colour = (37, 41, 57, 255)
ACCENT: Colour = (255, 184, 82, 255)
ALARM: Colour = (240, 92, 80, 255)
TEXT: Colour = (226, 229, 238, 255)
FAINT: Colour = (141, 148, 170, 255)

# Two triangles, as the share of a rectangle's width and height at each corner.
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)], np.float32)


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height


@dataclass(eq=False)
class Picture:
    """Whoever changes `rgba` lists the parts in `changed`, and only those are uploaded again."""

    rgba: Frame
    changed: list[Box] = field(default_factory=list)

    @property
    def width(self) -> int:
        return int(self.rgba.shape[1])

    @property
    def height(self) -> int:
        return int(self.rgba.shape[0])

    def at(self, x: float, y: float, zoom: float = 1, opacity: float = 1) -> "Shape":
        area = Area(round(x), round(y), self.width * zoom, self.height * zoom)
        return Shape(_rectangle(area), (255, 255, 255, round(255 * opacity)), self)


class Shape(NamedTuple):
    """Triangles, as float32 x, y, u and v for each corner. Equal shapes look the same."""

    corners: bytes
    colour: Colour
    picture: Picture | None = None


def box(area: Area, colour: Colour) -> Shape:
    return Shape(_rectangle(area), colour)


def boxes(origins: ArrayLike, size: float, colour: Colour) -> Shape:
    return _triangles(np.reshape(origins, (-1, 1, 2)) + _CORNERS * size, colour)


def strokes(starts: ArrayLike, ends: ArrayLike, width: float, colour: Colour) -> Shape:
    start = np.reshape(starts, (-1, 1, 2))
    along = np.reshape(ends, (-1, 1, 2)) - start
    length = np.maximum(np.linalg.norm(along, axis=2, keepdims=True), 1e-9)
    across = along[..., ::-1] * (1, -1) * (width / length)
    return _triangles(start + along * _CORNERS[:, :1] + across * (_CORNERS[:, 1:] - 0.5), colour)


@lru_cache(maxsize=16)
def ring(x: float, y: float, radius: float, width: float, colour: Colour) -> Shape:
    angles = np.linspace(0, 2 * np.pi, 49)
    points = np.column_stack((x + radius * np.cos(angles), y + radius * np.sin(angles)))
    return strokes(points[:-1], points[1:], width, colour)


def capsule(
    start: tuple[float, float], end: tuple[float, float], width: float, colour: Colour
) -> Shape:
    """A stroke with round ends, as a fan of triangles that do not overlap."""
    heading = np.arctan2(end[1] - start[1], end[0] - start[0])
    angles = heading + np.linspace(-np.pi / 2, np.pi / 2, 13)
    cap = np.column_stack((np.cos(angles), np.sin(angles))) * width / 2
    rim = np.concatenate((end + cap, start - cap))
    return _triangles(np.stack((rim[:1].repeat(len(rim) - 2, 0), rim[1:-1], rim[2:]), 1), colour)


def faded(colour: Colour, alpha: int) -> Colour:
    return (*colour[:3], alpha)


@lru_cache(maxsize=64)
def _rectangle(area: Area) -> bytes:
    return np.hstack((area[:2] + _CORNERS * area[2:], _CORNERS)).astype(np.float32).tobytes()


def _triangles(points: NDArray[np.floating], colour: Colour) -> Shape:
    corners = np.zeros((points.size // 2, 4), np.float32)
    corners[:, :2] = points.reshape(-1, 2)
    return Shape(corners.tobytes(), colour)
