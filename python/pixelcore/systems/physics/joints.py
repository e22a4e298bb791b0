"""Joints as the port takes them: plain data in their bodies' own terms.

Nothing in a joint depends on where its bodies are, or on their shapes, masses or kinds. So the same
rows serve for as long as the joint lasts, and for every rebuild.
"""

import enum
import math
from collections.abc import Container, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pixelcore.errors import BadValueError

WORLD = -1  # As `b`. Its local cells are those of the window, and its angle is zero.
# Box2D wraps a hinge's angle at half a turn from the middle of its range.
WIDEST_HINGE = 1.98 * math.pi
MAX_HERTZ, MAX_DAMPING = 1000.0, 1000.0
_FARTHEST = 2**24


class JointKind(enum.IntEnum):
    HINGE = 0  # Reads `angle`, the limits and the motor. With no motor it rubs a little.
    WELD = 1  # Reads `angle`.
    SLIDER = 2  # Reads `angle`, `axis`, the limits and the motor.
    WHEEL = 3  # Reads `axis`, `hertz`, `damping` and the motor.
    SPRING = 4  # Reads `length`, `hertz` and `damping`.
    ROPE = 5  # Reads `length`.


# In the order of `JointEntry` in C++. What a kind does not read may be left at zero.
JOINT = np.dtype(
    [
        ("id", np.int64),
        ("a", np.int64),
        ("b", np.int64),
        ("anchor_a", np.float64, 2),  # In the body-local cells of `a`.
        ("anchor_b", np.float64, 2),
        ("axis", np.float64, 2),  # A unit vector in the body-local cells of `b`.
        ("angle", np.float64),  # Of `a` less that of `b`, at rest. Whole turns do not matter.
        # The least and most that `a` may turn past `angle`, or its anchor move along `axis`.
        ("limits", np.float64, 2),
        ("length", np.float64),
        # For a wheel, how fast `b` bobs on all of its wheels, or `a` if `b` is not dynamic.
        ("hertz", np.float64),
        ("damping", np.float64),  # 1 is just enough to keep it from overshooting.
        ("motor_speed", np.float64),  # Of `a` against `b`. The caps on speed and spin hold.
        # The most force or torque. 0 is no motor. No motor exerts over 1,000 times the weight of
        # its lighter body, at that body's radius of gyration about the anchor, even if this is inf.
        ("motor_force", np.float64),
        ("kind", np.uint8),
        ("limited", np.uint8),
        ("collide", np.uint8),  # Whether `a` and `b` touch each other.
        # Its load is then the mean of every substep, and so includes a sudden jerk. That makes the
        # whole step dearer while it is awake. Physics itself never breaks a joint.
        ("breakable", np.uint8),
    ],
    align=True,
)
Joints: TypeAlias = NDArray[np.void]  # of `JOINT`
Floats: TypeAlias = NDArray[np.float64]


class Loads(NamedTuple):
    """The sizes of the forces and torques in the joints that a step simulated, in id order."""

    ids: NDArray[np.int64]
    forces: Floats  # In kg·cells/s².
    torques: Floats  # In kg·cells²/s², about the anchor.


NO_LOADS = Loads(np.empty(0, np.int64), np.empty(0), np.empty(0))


def check_joints(joints: Joints) -> None:
    _require(joints.dtype == JOINT and joints.ndim == 1, "joints must be rows of JOINT")
    ids, a, b, kind = joints["id"], joints["a"], joints["b"], joints["kind"]
    _require((ids >= 0) & (a >= 0) & (b >= WORLD), "a joint and its bodies need ids from 0")
    _require(a != b, "a joint needs two different bodies")
    _require(kind <= max(JointKind), "a joint needs a known kind")
    for field in ("anchor_a", "anchor_b", "axis", "angle", "limits", "length", "hertz", "damping"):
        _require(abs(joints[field]) <= _FARTHEST, f"a joint's {field} must be finite, within ±2²⁴")
    hinges, sliders = kind == JointKind.HINGE, kind == JointKind.SLIDER
    wheels, springs = kind == JointKind.WHEEL, kind == JointKind.SPRING
    axes, hertz = joints["axis"][sliders | wheels], joints["hertz"][wheels | springs]
    _require(abs(np.hypot(*axes.T) - 1) <= 1e-4, "a joint's axis must be a unit vector")
    _require((hertz > 0) & (hertz <= MAX_HERTZ), f"hertz must be above 0, up to {MAX_HERTZ:g}")
    damping = joints["damping"]
    _require((damping >= 0) & (damping <= MAX_DAMPING), f"damping must be 0 to {MAX_DAMPING:g}")
    _require(joints["length"] >= 0, "a joint's length cannot be negative")
    limited, spans = joints["limited"] != 0, np.diff(joints["limits"])[:, 0]
    _require((hinges | sliders)[limited], "only a hinge or a slider has limits")
    _require(spans[limited] >= 0, "a joint's limits must be in rising order")
    _require(spans[limited & hinges] <= WIDEST_HINGE, "a hinge's limits may span 0.99 of a turn")
    check_motors(ids, joints["motor_speed"], joints["motor_force"])
    for each in np.unique(kind[joints["motor_force"] > 0]).tolist():
        require_motor(each)


def check_motors(ids: NDArray[np.int64], speeds: Floats, forces: Floats) -> None:
    _require(ids.shape == speeds.shape == forces.shape, "each motor needs a speed and a force")
    _require(np.isfinite(speeds), "a motor's speed must be finite")
    _require(forces >= 0, "a motor's force must be a number, and not negative")


def require_motor(kind: int) -> None:
    driven = JointKind.HINGE, JointKind.SLIDER, JointKind.WHEEL
    _require(kind in driven, "only a hinge, a slider or a wheel has a motor")


def check_known(joints: Container[int], given: Iterable[Any]) -> list[int]:
    ids = list(map(int, given))
    for joint in ids:
        if joint not in joints:
            raise BadValueError(f"physics has no joint {joint}")
    return ids


def _require(conditions: Any, message: str) -> None:
    if not np.all(conditions):
        raise BadValueError(message)
