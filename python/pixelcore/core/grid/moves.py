"""How a part of the simulation follows a move of a streamed world's window.

A part that keeps only world coordinates needs nothing from here. Any other has the two methods of
`Movable`, and is found by them. Neither may fail.
"""

from typing import NamedTuple, Protocol, runtime_checkable

from pixelcore.core.regions import Rect
from pixelcore.core.state import State

# The window moves, and files are written, in squares of this side.
CHUNK = 64

Corner = tuple[int, int]
_NOWHERE = Rect(0, 0, 0, 0)


class Parcel(NamedTuple):
    """Something that is kept with the chunks, until all its cells are in the window again.

    The cells are in world coordinates. `id` is 0 for what has no handle.
    """

    left: int
    top: int
    right: int
    bottom: int
    id: int
    contents: State

    def fits(self, window: Rect) -> bool:
        return (
            window.x <= self.left <= self.right <= window.x + window.width
            and window.y <= self.top <= self.bottom <= window.y + window.height
        )


@runtime_checkable
class Movable(Protocol):
    def before_move(self, old: Rect, new: Rect) -> list[Parcel]:
        """Gives up what will not be in the new window. No cell has moved yet."""

    def after_move(self, tick: int, old: Rect, new: Rect, returning: list[Parcel]) -> None:
        """Takes its parcels back. The cells have moved, and the new ones are loaded."""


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
