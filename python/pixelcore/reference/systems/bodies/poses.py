"""A body's `motion` column, read as records."""

from collections.abc import Sequence
from typing import Any, NamedTuple

POSE, VELOCITY = slice(0, 4), slice(4, 7)
TICKS_PER_SECOND = 60


class Pose(NamedTuple):
    """The centre of a body's grid of pixels, and its rotation."""

    x: float
    y: float
    cos: float
    sin: float


class Velocity(NamedTuple):
    """In cells and radians a second."""

    vx: float
    vy: float
    spin: float


_LIMITS = Pose(x=1e6, y=1e6, cos=1, sin=1)


def bounded(value: float, limit: float) -> float:
    """The value, kept within ±limit. NaN becomes a number too."""
    return min(value, limit) if value > -limit else -limit


def bounded_pose(pose: Sequence[float]) -> Pose:
    """Keeps the arithmetic in range for a body that is far outside any window."""
    return Pose._make(bounded(float(n), limit) for n, limit in zip(pose, _LIMITS, strict=True))


def pose_of(body: Any) -> Pose:
    """Where physics has the body. Its cells may still show an earlier pose."""
    return bounded_pose(body["motion"][POSE])


def velocity_of(body: Any) -> Velocity:
    return Velocity._make(body["motion"][VELOCITY].tolist())
