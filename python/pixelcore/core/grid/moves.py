"""What the parts of a world are told of a move of its window, and what they leave behind."""

from collections.abc import Callable
from typing import NamedTuple

from pixelcore.core.regions import Rect
from pixelcore.core.state import State

# The window moves, and files are written, in squares of this side.
CHUNK = 64

Corner = tuple[int, int]
_NOWHERE = Rect(0, 0, 0, 0)


class Move(NamedTuple):
    tick: int
    old: Rect
    new: Rect
    # Whether the thing of a part with an id is outside the window. It serves `Part.enter`.
    is_away: Callable[[str, int], bool]


class Parcel(NamedTuple):
    """Something that is kept with the chunks, until all the cells of `box` are in the window again.

    `box` is left, top, right and bottom in world coordinates. `id` is 0 for what has no handle.
    """

    box: tuple[int, ...]
    id: int
    contents: State


def fits(box: tuple[int, ...], window: Rect) -> bool:
    left, top, right, bottom = box
    return (
        window.x <= left <= right <= window.x + window.width
        and window.y <= top <= bottom <= window.y + window.height
    )


def corners(window: Rect, apart_from: Rect = _NOWHERE) -> list[Corner]:
    """The corner of each chunk of a window, row by row."""
    columns = range(int(window.x), int(window.x + window.width), CHUNK)
    beside = [x for x in columns if not 0 <= x - apart_from.x < apart_from.width]
    return [
        (x, y)
        for y in range(int(window.y), int(window.y + window.height), CHUNK)
        for x in (beside if 0 <= y - apart_from.y < apart_from.height else columns)
    ]


def holds(window: Rect, corner: Corner) -> bool:
    return 0 <= corner[0] - window.x < window.width and 0 <= corner[1] - window.y < window.height
