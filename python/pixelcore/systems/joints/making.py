"""Turns what a user asks for, in world coordinates, into a row in the bodies' own terms."""

import math
from typing import NamedTuple

import numpy as np

from pixelcore.core.checks import Point
from pixelcore.core.grid.grid import Grid
from pixelcore.errors import BadValueError
from pixelcore.systems.bodies.body import LoadedBody
from pixelcore.systems.joints.ends import hold_body, hold_world, turned_back
from pixelcore.systems.joints.links import LINK, LONGEST, Link, Links
from pixelcore.systems.physics.joints import JointKind


class Drive(NamedTuple):
    """A motor. `force` is infinite where it has no cap."""

    speed: float
    force: float


class Request(NamedTuple):
    """`at` is on `a`, and `to` on `b` or else the same point."""

    kind: JointKind
    at: Point
    to: Point | None = None
    axis: Point | None = None
    limits: tuple[float, float] | None = None
    length: float | None = None
    hertz: float = 0
    damping: float = 0
    motor: Drive | None = None
    break_force: float | None = None
    break_torque: float | None = None
    collide: bool = False


def new_link(grid: Grid, a: LoadedBody, b: LoadedBody | None, request: Request) -> Links:
    """One row, with no id yet."""
    links = np.zeros(1, LINK)
    link, at, to = links[0], request.at, request.to or request.at
    hold_body(link, "a", a, _near(a, "at", grid.in_window(at)))
    if b:
        hold_body(link, "b", b, _near(b, "to" if request.to else "at", grid.in_window(to)))
    else:
        hold_world(link, grid, to)
    if math.dist(at, to) > LONGEST:
        raise BadValueError(f"a joint's ends may be {LONGEST:,} cells apart at most: {at} and {to}")
    cos, sin = turned_back(a.motion[2:4], b)
    link["kind"], link["collide"] = request.kind, request.collide
    link["angle"] = math.atan2(sin, cos)
    link["length"] = math.dist(at, to) if request.length is None else request.length
    link["hertz"], link["damping"] = request.hertz, request.damping
    if request.axis:
        # Dividing by the larger part first keeps a huge or tiny axis in range.
        x, y = np.divide(request.axis, max(map(abs, request.axis))).tolist()
        x, y = turned_back((x, y), b)
        link["axis"] = x / math.hypot(x, y), y / math.hypot(x, y)
    if request.limits:
        link["limited"], link["limits"] = True, request.limits
    link["break_force"], link["break_torque"] = request.break_force or 0, request.break_torque or 0
    link["breakable"] = bool(request.break_force or request.break_torque)
    set_drive(link, request.motor)
    return links


def set_drive(link: Link, drive: Drive | None) -> None:
    link["has_motor"] = drive is not None
    link["motor_speed"], link["motor_force"] = drive or (0, 0)


def _near(body: LoadedBody, name: str, point: Point) -> Point:
    if math.dist(point, body.motion[:2]) > LONGEST:
        raise BadValueError(f"{name} may be {LONGEST:,} cells from its body at most")
    return point
