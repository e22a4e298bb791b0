"""All that the rest of the engine knows of rigid-body physics.

Lengths are window-local cells with y down, and the other units are seconds, kg and radians. The
caller owns the truth about every body and joint, and can rebuild physics at any time with `clear`
and by adding everything again. Two ports that are given the same calls stay bit-identical.
"""

import enum
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Box
from pixelcore.errors import BadValueError
from pixelcore.systems.physics.joints import NO_LOADS, Floats, Joints, Loads

IMPACT_SPEED = 30.0  # A gentler touch is not reported.
MAX_GROUP = 2**15 - 1

Vertices: TypeAlias = NDArray[np.float32]
Starts: TypeAlias = NDArray[np.int32]
Ids: TypeAlias = Sequence[int] | NDArray[np.int64]
Entries: TypeAlias = NDArray[np.void]  # of `ENTRY`
Surfaces: TypeAlias = NDArray[np.float32]  # Rows of friction, bounce and speed.
# Piece i of a body is `vertices[starts[i] : starts[i + 1]]`, in body-local cells. Each is convex,
# with positive signed area and at most 8 vertices. Slivers that an engine cannot hold are dropped,
# and a body left with no piece collides as one cell at its centre of mass.
Collider: TypeAlias = tuple[Vertices, Starts]


class Motion(NamedTuple):
    """A body's pose, and the velocity of its centre of mass.

    The body-local point (u, v) lies at (x + u cos - v sin, y + u sin + v cos).
    """

    x: float
    y: float
    cos: float = 1.0
    sin: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    spin: float = 0.0


class Limits(NamedTuple):
    """What an engine can do."""

    max_speed: float = 6400.0
    max_spin: float = 47.0
    # Each substep adds gravity to the velocity and then moves, which fixes the arc of a throw.
    substeps: int = 1

    def capped(self, motion: Iterable[float]) -> Motion:
        """The motion as a port takes it: within the caps on speed and spin."""
        x, y, cos, sin, vx, vy, spin = values = list(map(float, motion))
        if not all(map(math.isfinite, values)) or abs(math.hypot(cos, sin) - 1) > 1e-4:
            raise BadValueError(f"a motion must be finite with a unit rotation, not {values}")
        if math.hypot(vx, vy) > self.max_speed:
            largest = max(abs(vx), abs(vy))
            speed = self.max_speed / math.hypot(vx / largest, vy / largest)
            vx, vy = vx / largest * speed, vy / largest * speed
        if abs(spin) > self.max_spin:
            spin = math.copysign(self.max_spin, spin)
        return Motion(x, y, cos, sin, vx, vy, spin)


class BodyKind(enum.IntEnum):
    """One that is not dynamic never falls asleep while it moves, however slowly."""

    DYNAMIC = 0
    KINEMATIC = 1  # Keeps its velocity, pushes dynamic bodies and passes through all else.
    GHOST = 2  # Kinematic, and touches nothing. Queries still find it.


# A body as it is given to physics, in the order of `Entry` in C++.
ENTRY = np.dtype(
    [
        ("id", np.int64),
        ("motion", np.float64, 7),  # A `Motion`. A sleeper's velocity is ignored.
        ("center", np.float64, 2),  # Of mass, in body-local cells.
        ("mass", np.float64),
        ("inertia", np.float64),  # About the centre of mass, in kg·cells².
        ("friction", np.float64),
        ("restitution", np.float64),
        # Bodies pass through each other if they share either group. 0 is no group.
        ("group", np.int32),
        ("imposed_group", np.int32),
        ("kind", np.uint8),  # A `BodyKind`.
        ("awake", np.uint8),
        ("upright", np.uint8),  # It keeps its angle, and any spin that it is given is ignored.
    ],
    align=True,
)


class Impact(NamedTuple):
    """The hardest hit of one step between a body and terrain (None) or a body of higher id."""

    body: int
    other: int | None
    point: tuple[float, float]
    speed: float


class Step(NamedTuple):
    """The bodies that a step simulated, in id order, and its impacts, in order of their ids.

    A body is listed from the step that wakes it to the one in which it falls asleep.
    """

    ids: NDArray[np.int64]
    motions: NDArray[np.float64]
    awake: NDArray[np.bool_]
    impacts: tuple[Impact, ...]
    loads: Loads = NO_LOADS  # A joint that is not listed bears what it last bore.


AT_REST = Step(np.empty(0, np.int64), np.empty((0, 7)), np.empty(0, np.bool_), ())


class Physics(ABC):
    """Ids are whole numbers from 0. An unknown id or a number that is not finite is an error."""

    limits = Limits()
    # An engine may need to know this before the claim, to have snapshots at all.
    wants_snapshots = False

    @abstractmethod
    def claim(self) -> None:
        """Takes the engine's world now instead of at the first body, or raises if none is left."""

    def may_refuse_claim(self) -> bool:
        return False

    def has_snapshots(self) -> bool:
        return False

    def snapshot(self) -> Any:
        """All that it has, contacts included. It is good until this port is closed."""
        raise NotImplementedError

    def restore(self, snapshot: Any) -> None:
        """From here it goes on exactly as it did from the snapshot."""
        raise NotImplementedError

    def snapshot_bytes(self) -> int:
        """Of all its snapshots that are still in use."""
        return 0

    @abstractmethod
    def clear(self) -> None:
        """Forgets all that it was given. It keeps a claim, so a rebuild cannot fail."""

    @abstractmethod
    def close(self) -> None:
        """Clears and gives up the claim, as garbage collection does. The port stays usable."""

    @abstractmethod
    def set_bodies(self, entries: Entries, colliders: Sequence[Collider]) -> None:
        """Adds each in turn, or changes it and wakes its neighbours."""

    @abstractmethod
    def remove_body(self, body: int) -> None:
        """Also wakes its neighbours and what it is joined to. Its joints stay, and do nothing."""

    @abstractmethod
    def set_motion(self, body: int, motion: Motion) -> None:
        """Also wakes it."""

    @abstractmethod
    def wake(self, bodies: Ids) -> None:
        """What they touch wakes with them."""

    @abstractmethod
    def set_joints(self, joints: Joints) -> None:
        """Adds each, or replaces it, and wakes its bodies.

        A new joint does not wake a body that was given as asleep since the last step, so a rebuild
        wakes nothing. A joint acts only while physics has both bodies and one is dynamic. They may
        come, change and go in any order.
        """

    @abstractmethod
    def remove_joints(self, joints: Ids) -> None:
        """Also wakes their bodies."""

    @abstractmethod
    def set_motors(self, joints: NDArray[np.int64], speeds: Floats, forces: Floats) -> None:
        """Changes `motor_speed` and `motor_force`, and wakes the joints' bodies.

        A motor with speed and force keeps its bodies awake, unless it has run up to its limit.
        """

    @abstractmethod
    def set_terrain(
        self,
        key: int,
        vertices: Vertices,
        starts: Starts,
        corner: tuple[float, float],
        surfaces: Surfaces,
    ) -> None:
        """Sets a tile's open chains, in cells from `corner`. Their end vertices are ghosts.

        Row i of `surfaces` is for the edge from vertex i to the next. A contact has the geometric
        mean of its two frictions, and the greater bounce. An edge with a speed, in cells a second,
        drags what touches it towards its second vertex, but wakes nothing.

        Open space lies towards (dy, -dx) of each edge, so a floor runs from left to right. A
        replaced tile wakes the bodies about its chains, but a new one need not. Chains do not
        push out a body that has got behind them.
        """

    @abstractmethod
    def remove_terrain(self, key: int) -> None:
        """Wakes the bodies about the tile's chains. An unknown key is ignored."""

    @abstractmethod
    def apply_forces(
        self, ids: NDArray[np.integer[Any]], forces: NDArray[Any], torques: NDArray[Any]
    ) -> None:
        """Forces (n, 2) on centres of mass and torques (n,), for the next step. Wakes nothing."""

    @abstractmethod
    def query(self, box: Box) -> list[int]:
        """Sorted ids of all bodies with a piece in the box, and perhaps of some close to it."""

    @abstractmethod
    def step(self) -> Step: ...

    def wake_box(self, box: Box) -> None:
        self.wake(self.query(box))
