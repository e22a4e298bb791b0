"""What an adapter for one version of Box2D provides.

Here lengths are metres, a body's origin is its centre of mass, and every argument has been checked.
An engine's own handles never leave its adapter, since a stale one crashes the interpreter.
"""

from collections.abc import Hashable
from typing import ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Box
from pixelcore.systems.physics.port import BodyKind, Solid, Vertices

CELLS_PER_METRE = 16  # A power of two, so that converting is exact.
TERRAIN = -1  # Its id in a hit.
TERRAIN_FRICTION = 0.6
ONE_CELL = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32) / (2 * CELLS_PER_METRE)

Numbers = tuple[float, ...]  # pyb2d3 takes no list for a vector.
Hit = tuple[int, int, float, float, float]  # Two ids, the point and the approach speed.
Moved = tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.bool_]]


class Engine(Protocol):
    max_speed: ClassVar[float]
    substeps: ClassVar[int]

    def __init__(self, *, sleeping: bool) -> None: ...

    def reset(self) -> None:
        """Starts again with a new world."""

    def close(self) -> None: ...

    def add_body(
        self, body: int, pieces: list[Vertices], solid: Solid, kind: BodyKind, motion: Numbers
    ) -> None:
        """Adds it awake. Only the mass, inertia, surface and group of `solid` are read."""

    def remove_body(self, body: int) -> None: ...

    def pose(self, body: int) -> tuple[float, float, float, float]: ...

    def set_motion(self, body: int, motion: Numbers) -> None: ...

    def set_bullet(self, body: int, bullet: bool) -> None: ...

    def wake(self, body: int) -> None: ...

    def put_to_sleep(self, bodies: list[int]) -> None:
        """First finds their contacts, so that they wake together and on their supports."""

    def push(self, body: int, force: Numbers, torque: float) -> None: ...

    def add_tile(self, key: Hashable, chains: list[Vertices], corner: Numbers) -> None: ...

    def remove_tile(self, key: Hashable) -> None: ...

    def query(self, box: Box) -> set[int]: ...

    def step(self) -> tuple[Moved, list[Hit]]:
        """The sorted ids, motions and awake flags of the bodies simulated, and their hits."""
