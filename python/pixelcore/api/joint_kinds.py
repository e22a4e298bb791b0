"""The kinds of joint that `World.join` takes. Points and axes are in world coordinates."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, fields
from functools import partial
from typing import Any

from pixelcore.core import checks
from pixelcore.core.checks import Point
from pixelcore.errors import BadTypeError, BadValueError
from pixelcore.systems.joints.links import LONGEST, MAX_FORCE, MAX_MOTOR_SPEED
from pixelcore.systems.physics.joints import MAX_DAMPING, MAX_HERTZ, WIDEST_HINGE

_LEAST_HERTZ = 0.01


def _unless_none(check: Callable[[str, Any], Any]) -> Callable[[str, Any], Any]:
    return lambda name, value: None if value is None else check(name, value)


def _limits(name: str, value: Any) -> Point:
    low, high = checks.point(name, value, LONGEST)
    if low > high:
        raise BadValueError(f"{name} must be in order, the lower first, not {(low, high)}")
    return low, high


def checked_motor(name: str, value: Any) -> "Motor | None":
    if not isinstance(value, Motor | None):
        raise BadTypeError(f"{name} must be a Motor or None, not {checks.shown(value)}")
    return value


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "at": checks.point,
    "to": checks.point,
    "axis": checks.direction,
    "limits": _unless_none(_limits),
    "motor": checked_motor,
    "length": _unless_none(partial(checks.number, low=0, high=LONGEST)),
    "hertz": partial(checks.number, low=_LEAST_HERTZ, high=MAX_HERTZ),
    "damping": partial(checks.number, low=0, high=MAX_DAMPING),
    "speed": partial(checks.number, low=-MAX_MOTOR_SPEED, high=MAX_MOTOR_SPEED),
    "max_force": _unless_none(partial(checks.number, low=0, high=MAX_FORCE)),
}


class _Checked:
    """A field of one name means the same in every kind, and is checked alike."""

    def __post_init__(self: Any) -> None:
        for field in fields(self):
            value = _CHECKS[field.name](field.name, getattr(self, field.name))
            object.__setattr__(self, field.name, value)


@dataclass(frozen=True)
class Motor(_Checked):
    """Drives `a` against `b`, in rad/s or cells/s. `max_force` caps the torque or the force."""

    speed: float
    max_force: float | None = None


@dataclass(frozen=True)
class Hinge(_Checked):
    """They turn about a point. `limits` is a pair of angles from the present one."""

    at: Point
    _: KW_ONLY
    limits: tuple[float, float] | None = None
    motor: Motor | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.limits and self.limits[1] - self.limits[0] > WIDEST_HINGE:
            raise BadValueError(
                f"a hinge's limits may span {WIDEST_HINGE:.2f} rad at most, not {self.limits};"
                " leave them out for one that turns freely"
            )


@dataclass(frozen=True)
class Weld(_Checked):
    """They move as one."""

    at: Point


@dataclass(frozen=True)
class Slider(_Checked):
    """`a` slides along an axis of `b`. `limits` is a pair of distances from where it is now."""

    at: Point
    axis: Point
    _: KW_ONLY
    limits: tuple[float, float] | None = None
    motor: Motor | None = None


@dataclass(frozen=True)
class Wheel(_Checked):
    """A hinge on a sprung slider. `a` is the wheel, and `hertz` is how fast `b` bobs on it."""

    at: Point
    axis: Point = (0, 1)
    _: KW_ONLY
    hertz: float = 4
    damping: float = 0.7
    motor: Motor | None = None


@dataclass(frozen=True)
class Spring(_Checked):
    """From `at` on `a` to `to` on `b`. Its `length` at rest is by default their distance now."""

    at: Point
    to: Point
    _: KW_ONLY
    length: float | None = None
    hertz: float = 2
    damping: float = 0.3


@dataclass(frozen=True)
class Rope(_Checked):
    """From `at` on `a` to `to` on `b`. It pulls and never pushes."""

    at: Point
    to: Point
    _: KW_ONLY
    length: float | None = None


AnyKind = Hinge | Weld | Slider | Wheel | Spring | Rope
