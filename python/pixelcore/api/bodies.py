"""Making and finding bodies."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.api.handles.body import Body, in_window
from pixelcore.core import checks
from pixelcore.core.regions import rasterize
from pixelcore.core.resources import checked_stacks
from pixelcore.core.state import State
from pixelcore.errors import BadValueError
from pixelcore.runtime.commands import bodies
from pixelcore.runtime.session import Session
from pixelcore.systems.bodies.sources import read_pixels
from pixelcore.systems.physics.port import BodyKind, Motion

_FASTEST = 1e9
_LONGEST_GROUP_NAME = 256


@dataclass(frozen=True, eq=False)
class Poses:
    """Copies, with a row for each loaded body in id order. Each is as on `Body`."""

    id: NDArray[np.int64]
    position: NDArray[np.float64]
    angle: NDArray[np.float64]
    velocity: NDArray[np.float64]
    spin: NDArray[np.float64]


def spawn(
    session: Session,
    source: Any,
    at: Any,
    *,
    material: Any,
    legend: Any,
    angle: Any,
    velocity: Any,
    spin: Any,
    payload: Any,
    kinematic: Any,
    group: Any,
    shatters_at: Any,
    **flags: Any,
) -> Body:
    """Each of `flags` is the column of that name."""
    angle, spin = checks.number("angle", angle), checks.number("spin", spin)
    vx, vy = checks.point("velocity", velocity, math.inf)
    columns: State = {name: checks.flag(name, value) for name, value in flags.items()}
    if checks.flag("kinematic", kinematic):
        columns["own_kind"] = int(BodyKind.KINEMATIC)
    if group is not None:
        columns["own_group"] = _checked_group(group)
    if shatters_at is not None:
        columns["shatters_at"] = checks.number("shatters_at", shatters_at, 0, _FASTEST)
    spin = 0.0 if columns["upright"] else spin
    load = None if payload is None else checked_stacks("payload", payload, session.materials)
    pixels = read_pixels(source, session.materials, material, legend)
    with session as sim:
        x, y = in_window(sim, "at", at)
        motion = Motion(x, y, math.cos(angle), math.sin(angle), vx, vy, spin)
        return Body(session, session.submit(bodies.spawn, pixels, motion, columns, load))


def loaded(session: Session) -> list[Body]:
    with session as sim:
        return [Body(session, body) for body in sim.bodies.loaded]


def in_region(session: Session, region: Any) -> list[Body]:
    with session as sim:
        found = sim.bodies.find_in(*rasterize(region, sim.grid.window))
        return [Body(session, body) for body in found]


def poses(session: Session) -> Poses:
    with session as sim:
        bodies = sim.bodies
        ids, motions = bodies.gather("id").copy(), bodies.gather("motion").copy()
        # Physics has yet to hear of a worn body's new centre of mass.
        for row in np.flatnonzero(bodies.gather("wear")).tolist():
            motions[row, 4:6] = bodies[int(ids[row])].velocity
        motions[:, :2] += sim.grid.left, sim.grid.top
    angles = np.arctan2(motions[:, 3], motions[:, 2])
    return Poses(ids, motions[:, :2].copy(), angles, motions[:, 4:6].copy(), motions[:, 6].copy())


def _checked_group(group: Any) -> int | str:
    if not isinstance(group, str):
        return checks.integer("group", group, -(2**53), 2**53)
    if len(group) > _LONGEST_GROUP_NAME:
        raise BadValueError(f"group may have {_LONGEST_GROUP_NAME} characters at most")
    return str(group)
