"""How a system tells others what happened, without knowing who they are."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, ParamSpec

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.body_cells import BodyCells
from pixelcore.core.props import Prop
from pixelcore.core.regions import Rect

Arguments = ParamSpec("Arguments")


class Hook(Generic[Arguments]):
    """Calls its listeners at once, in the order in which they were added."""

    def __init__(self) -> None:
        # What runs in every tick loops over these itself, which takes half the time of a call.
        self.listeners: list[Callable[Arguments, None]] = []
        self._needs: list[Callable[[], object] | None] = []

    def add(
        self, listener: Callable[Arguments, None], *, needed: Callable[[], object] | None = None
    ) -> None:
        """While `needed` gives something false, the listener would do nothing."""
        self.listeners.append(listener)
        self._needs.append(needed)

    def is_heard(self) -> bool:
        """Whether a call is worth the cost of its arguments."""
        return any(needed is None or needed() for needed in self._needs)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
        for listener in self.listeners:
            listener(*args, **kwargs)


class Blast(NamedTuple):
    x: float
    y: float
    radius: float


class Split(NamedTuple):
    """`fragments` gives the corner of each new body's pixels, in the pixel grid of `body`."""

    body: int
    fragments: dict[int, tuple[int, int]]


class Loosened(NamedTuple):
    """A new body that was terrain. `left` and `top` are the corner of its pixel grid."""

    body: int
    left: int
    top: int
    # The x and y of each cell that it was.
    spots: NDArray[np.int32]


class Loss(NamedTuple):
    """A body that was removed or destroyed, with its last centre of mass and sparse columns."""

    body: int
    point: Point
    speed: float
    columns: Mapping[str, Any]
    destroyed: bool = False


class Hooks:
    """A first argument that is an int is the tick. Places count from the window's corner."""

    def __init__(self) -> None:
        # Follows every edit and pass that can change what a cell is, before anything moves. It
        # gives the x and y of each cell that stopped being terrain and has terrain beside it,
        # and of each that has just set into terrain.
        self.cells_changed: Hook[[int, NDArray[np.int32]]] = Hook()
        # Comes first after a tick's reactions, if they changed cells of bodies along with their
        # partners. It gives the x and y of those cells.
        self.traded: Hook[[int, NDArray[np.int32]]] = Hook()
        # A listener fills in the record, and changes no state. `body_cells` is the way to ask.
        self.describe_bodies: Hook[[int, BodyCells]] = Hook()
        # Comes after a blast has broken cells, and before it throws them.
        self.blast: Hook[[int, Blast]] = Hook()
        self.body_split: Hook[[Split]] = Hook()
        self.body_gone: Hook[[Loss]] = Hook()
        # Gives bodies that may have lost pixels, once they have been split.
        self.bodies_worn: Hook[[list[int]]] = Hook()
        self.terrain_loosened: Hook[[Loosened]] = Hook()
        # Physics has been built afresh, and has the bodies but nothing else.
        self.physics_built: Hook[[]] = Hook()
        # Comes before terrain breaks loose. A listener gives the colours that its cells take along,
        # in an RGBA layer with its corner at x, y.
        self.terrain_colors: Hook[[NDArray[np.uint8], int, int]] = Hook()
        # Gives the x, y and word of memory of cells that reactions have just changed, before
        # bodies take the change in.
        self.remember: Hook[[NDArray[np.int32]]] = Hook()
        # The listener adds rows of a pixel and its word of memory, in the order of the pixels.
        self.recall_pixels: Hook[[list[NDArray[np.uint32]]]] = Hook()

        # These two serve a picture, and their listeners change no state.
        # A listener adds at least its props that reach into a rect of the world.
        self.gather_props: Hook[[Rect, list[Prop]]] = Hook()
        # A listener gives cells colours of their own, in an RGBA layer with its corner at x, y.
        self.paint_colors: Hook[[NDArray[np.uint8], int, int]] = Hook()

    def body_cells(self, tick: int) -> BodyCells:
        bodies = BodyCells()
        for describe in self.describe_bodies.listeners:
            describe(tick, bodies)
        return bodies
