"""Edits to cells. Each checks its arguments, and submits one command."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.api.handles.emitter import Emitter
from pixelcore.api.looking import by_name
from pixelcore.core import checks
from pixelcore.core.grid import blocks
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.launching import TOP_SPEED
from pixelcore.core.grid.planes import AIR
from pixelcore.core.grid.spraying import MOST_SPRAYED
from pixelcore.core.materials import Materials
from pixelcore.core.materials.legend import SOLID_ALPHA, match_colours
from pixelcore.core.materials.material import MIN_TEMPERATURE
from pixelcore.core.regions import rasterize
from pixelcore.errors import BadValueError
from pixelcore.media.images import is_mask, read_rgba
from pixelcore.runtime.commands import cells
from pixelcore.runtime.session import Session
from pixelcore.systems.emitters.emitters import MAX_RATE

MAX_BLAST_RADIUS = 1e6
# Hotter than any cell can be, and small enough for a kernel's integers.
_HOTTEST = 1e6


def fill(session: Session, region: Any, material: Any, only: Any) -> None:
    new = session.materials[material].id
    chosen = None if only is None else _chosen(session.materials, only)
    with session as sim:
        place = rasterize(region, sim.grid.window)
        if chosen is None:
            session.submit(cells.fill, *place, new)
        else:
            session.submit(cells.replace, *place, chosen, new)


def dig(session: Session, region: Any, hardness: Any) -> dict[str, int]:
    hardness = checks.number("hardness", hardness, 0)
    chosen = np.array(
        [m.state in ("solid", "powder") and m.hardness <= hardness for m in session.materials]
    )
    with session as sim:
        taken = session.submit(cells.replace, *rasterize(region, sim.grid.window), chosen, AIR)
    return by_name(session.materials, taken)


def spray(session: Session, at: Any, material: Any, count: Any, velocity: Any, spread: Any) -> None:
    at, source = checks.point("at", at), session.materials[material]
    count = checks.integer("count", count, 0, MOST_SPRAYED)
    velocity = checks.point("velocity", velocity, TOP_SPEED)
    spread = checks.number("spread", spread, 0, math.tau)
    if source.id == AIR:
        raise BadValueError("air cannot be sprayed; use push for a gust")
    with session as sim:
        x, y = sim.grid.in_window(at)
        if count and 0 <= x < sim.grid.width and 0 <= y < sim.grid.height:
            session.submit(cells.spray, (x, y), source.id, count, velocity, spread)


def ignite(session: Session, region: Any) -> None:
    with session as sim:
        session.submit(cells.ignite, *rasterize(region, sim.grid.window))


def heat(session: Session, region: Any, celsius: Any) -> None:
    celsius = min(checks.number("celsius", celsius, MIN_TEMPERATURE), _HOTTEST)
    with session as sim:
        session.submit(cells.heat, *rasterize(region, sim.grid.window), celsius)


def explode(session: Session, x: Any, y: Any, radius: Any) -> None:
    at = checks.coordinate("x", x), checks.coordinate("y", y)
    radius = checks.number("radius", radius, 0, MAX_BLAST_RADIUS)
    with session as sim:
        session.submit(cells.explode, *sim.grid.in_window(at), radius)


def push(session: Session, region: Any, velocity: Any) -> None:
    velocity = checks.point("velocity", velocity, TOP_SPEED)
    with session as sim:
        x, y, mask = rasterize(region, sim.grid.window)
        if any(velocity) and mask.size:
            session.submit(cells.push, x, y, mask, velocity)


def emit(session: Session, region: Any, material: Any, rate: Any, velocity: Any) -> Emitter:
    if velocity is not None:
        velocity = checks.point("velocity", velocity, TOP_SPEED)
    source, rate = session.materials[material], checks.number("rate", rate, 0, MAX_RATE)
    if source.id == AIR:
        raise BadValueError("air cannot be emitted; use erase")
    with session as sim:
        place = rasterize(region, sim.grid.window)
        return Emitter(
            session, session.submit(cells.add_emitter, *place, source.name, rate, velocity)
        )


def emitters(session: Session) -> list[Emitter]:
    with session as sim:
        return [Emitter(session, emitter) for emitter in sim.emitters.sources]


def write(session: Session, ids: Any, at: Any) -> None:
    block, at = blocks.checked_ids("ids", ids, session.materials), checks.point("at", at)
    with session as sim:
        x, y, part = _overlap(sim.grid, at, block.shape)
        session.submit(cells.write, x, y, block[part])


def stamp(
    session: Session, image: Any, at: Any, *, legend: Any, material: Any, keep_colors: Any
) -> None:
    at, rgba = checks.point("at", at), read_rgba(image)
    coloured = checks.flag("keep_colors", keep_colors) and not is_mask(image)
    ids = match_colours(rgba, session.materials, legend, material)
    with session as sim:
        x, y, part = _overlap(sim.grid, at, ids.shape)
        mask, colours = rgba[part][..., 3] >= SOLID_ALPHA, rgba[part] if coloured else None
        session.submit(cells.paint, x, y, mask, ids[part].copy(), colours)


def _chosen(materials: Materials, only: Any) -> NDArray[np.bool_]:
    chosen = np.zeros(len(materials), np.bool_)
    for each in only if checks.is_many(only) else [only]:
        chosen[materials[each].id] = True
    return chosen


def _overlap(grid: Grid, at: checks.Point, shape: tuple[int, ...]) -> tuple[int, int, Any]:
    left, top = map(blocks.first_cell, at)
    return blocks.overlap(grid, left - grid.left, top - grid.top, shape)
