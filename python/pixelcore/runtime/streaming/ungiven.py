"""Which chunks `focus` has yet to give.

A chunk that is generated for a move is given there and then. So only those of the starting window
can exist without having been given, and nothing here grows as the world is explored.
"""

from collections.abc import Collection
from dataclasses import dataclass

from pixelcore.core.forms import CELL, ListOf, Record, TupleOf, one_of
from pixelcore.core.grid.moves import CHUNK, Corner, corners, holds
from pixelcore.core.part import Part
from pixelcore.core.regions import Rect
from pixelcore.core.state import State

# What the next call owes for the chunks that are in the window already.
NOTHING, AS_NEW, AS_OLD = "nothing", "new", "old"


@dataclass(frozen=True, slots=True)
class Arrival:
    """A chunk that came into the window. It is `new` if `focus` has never given it before."""

    rect: Rect
    new: bool


class Ungiven(Part):
    """It decides nothing in the world, so the first `focus` is no input unless it moves."""

    name = "ungiven"
    form = Record(
        window=one_of((NOTHING, AS_NEW, AS_OLD)).by_default(NOTHING),
        left_behind=ListOf(TupleOf(CELL, CELL)),
    )
    checksummed = False

    def __init__(self, *, streamed: bool) -> None:
        self._streamed = streamed
        self.window = AS_NEW if streamed else NOTHING
        # Chunks of the starting window that the first call moved away from. They are given when
        # they come back, since nothing can be placed in them before.
        self.left_behind: list[Corner] = []

    def arrivals(self, old: Rect, new: Rect, generated: Collection[Corner]) -> list[Arrival]:
        """What a call gives that takes the window from `old` to `new`."""
        given = corners(new, apart_from=old) if self.window == NOTHING else corners(new)
        fresh = {*generated, *self._never_given(old)}
        return [Arrival(Rect(*corner, CHUNK, CHUNK), corner in fresh) for corner in given]

    def left_after(self, old: Rect, new: Rect) -> list[Corner]:
        return [corner for corner in self._never_given(old) if not holds(new, corner)]

    def upgrade(self, tree: State, version: int) -> None:
        """Version 1 gave no chunks. Those that it had loaded may have been played in."""
        if self._streamed:
            tree[self.name] = {"window": AS_OLD}

    def _never_given(self, window: Rect) -> list[Corner]:
        return corners(window) if self.window == AS_NEW else self.left_behind


class FirstFocus:
    """Takes the first `focus` back when a seek goes to before it. History has no entry for it."""

    def __init__(self, ungiven: Ungiven) -> None:
        self._ungiven = ungiven
        self._owed_before = ungiven.window
        self._tick: int | None = None

    def note(self, tick: int) -> None:
        """Call it at each `focus`."""
        if self._ungiven.window != NOTHING:
            self._tick, self._ungiven.window = tick, NOTHING

    def before_seek(self, *, has_future: bool) -> None:
        if self._ungiven.window != NOTHING and not has_future:
            self._tick = None  # It was made in a future that has been dropped since.

    def after_seek(self, tick: int, *, made: bool | None) -> None:
        """`made` is what a `Moment` says of it. A tick includes all that was done at that tick."""
        if made is None:
            made = self._tick is not None and tick >= self._tick
        self._ungiven.window = NOTHING if made else self._owed_before

    @property
    def is_made(self) -> bool:
        return self._ungiven.window == NOTHING
