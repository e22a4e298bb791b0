"""Making and finding bodies."""

import math
from typing import Any

from pixelcore.api.handles.body import Body, in_window
from pixelcore.core import checks
from pixelcore.core.regions import rasterize
from pixelcore.core.resources import checked_stacks
from pixelcore.runtime.commands import bodies
from pixelcore.runtime.session import Session
from pixelcore.systems.bodies.sources import read_pixels
from pixelcore.systems.physics.port import Motion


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
    **flags: Any,
) -> Body:
    """Each of `flags` is the column of that name."""
    angle, spin = checks.number("angle", angle), checks.number("spin", spin)
    vx, vy = checks.point("velocity", velocity, math.inf)
    columns = {name: checks.flag(name, value) for name, value in flags.items()}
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
