"""Read-only looks into a world."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pixelcore.api.handles.handle import Handle
from pixelcore.core import checks
from pixelcore.core.grid import blocks
from pixelcore.core.grid.planes import AIR, BODY
from pixelcore.core.materials import Materials
from pixelcore.core.materials.material import ROOM_TEMPERATURE
from pixelcore.core.regions import Rect, rasterize
from pixelcore.core.stages import Stage
from pixelcore.errors import BadTypeError, UnknownNameError
from pixelcore.runtime.session import Session
from pixelcore.systems.fluids.flow import read_flow

AnyHandle = TypeVar("AnyHandle", bound=Handle)


class Cells:
    """Arrays over the window, indexed `[y, x]` from its corner."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @property
    def material(self) -> NDArray[np.uint8]:
        """The engine's own ids, valid until the next `focus`, `restore`, `reset` or rewind."""
        with self._session as sim:
            # Going through a read-only memoryview stops users from making it writable again.
            return np.asarray(sim.grid.planes.window("material").data.toreadonly())

    @property
    def temperature(self) -> NDArray[np.float32]:
        """A copy, in °C."""
        with self._session as sim:
            temperature = sim.grid.temperature()
        temperature.flags.writeable = False
        return temperature

    @property
    def body(self) -> NDArray[np.bool_]:
        """A copy that is true where a cell shows a pixel of a body."""
        with self._session as sim:
            covered: NDArray[np.bool_] = sim.grid.planes.window("rank") == BODY
        covered.flags.writeable = False
        return covered


@dataclass(frozen=True)
class Stats:
    """`stages` holds the seconds that each stage of the last tick took, in their order."""

    awake_tiles: int
    awake_bodies: int
    stages: dict[str, float]


def stats(session: Session) -> Stats:
    with session as sim:
        seconds = [end - start for start, end in pairwise(session.clock_readings)]
        stages = dict(zip(map(str, Stage), seconds or [0.0] * len(Stage), strict=True))
        awake_bodies = int(np.count_nonzero(sim.bodies.gather("awake")))
        return Stats(int(np.count_nonzero(sim.air.awake_tiles())), awake_bodies, stages)


def window(session: Session) -> Rect:
    with session as sim:
        return sim.grid.window


def description(session: Session) -> str:
    with session as sim:
        return f"<World {sim.grid.width}×{sim.grid.height} at tick {sim.tick}>"


def find(session: Session, kind: type[AnyHandle], id_: Any) -> AnyHandle:
    if not (isinstance(kind, type) and issubclass(kind, Handle) and kind is not Handle):
        raise BadTypeError(f"cls must be a class of handle, such as Body, not {checks.shown(kind)}")
    id_ = checks.integer("id", id_)
    with session as sim:
        if not 1 <= id_ < sim.counters()[kind._part].next:
            name = kind.__name__.lower()
            raise UnknownNameError(f"this world has never had a {name} {checks.shown(id_)}")
        return kind(session, id_)


def read(session: Session, rect: Any) -> NDArray[np.uint8]:
    with session as sim:
        return blocks.read(
            sim.grid, rect, np.uint8(AIR), sim.grid.planes.window("material").__getitem__
        )


def temperature(session: Session, rect: Any) -> NDArray[np.float32]:
    with session as sim:
        return blocks.read(sim.grid, rect, np.float32(ROOM_TEMPERATURE), sim.grid.temperature)


def charged(session: Session, rect: Any) -> NDArray[np.bool_]:
    with session as sim:
        return blocks.read(sim.grid, rect, np.False_, sim.circuits.charged)


def flow(session: Session, rect: Any) -> NDArray[np.float32]:
    with session as sim:
        x, y, width, height = blocks.whole_cells("rect", rect, sim.grid)
        velocities = np.zeros((height, width, 2), np.float32)
        left, top, part = blocks.overlap(sim.grid, x, y, velocities.shape)
        rows, columns, _ = velocities[part].shape
        if rows and columns:
            velocities[part] = read_flow(sim.grid, sim.fluids.tiles, left, top, columns, rows)
            if sim.air.dynamic:
                sim.air.wind.read(left, top, velocities[part])
        return velocities


def count(session: Session, material: Any, region: Any) -> int:
    if region is not None:
        return int(_shown(session, region)[session.materials[material].id])
    amounts = census(session, None)
    if isinstance(material, str) and material in amounts:
        return amounts[material]
    return amounts.get(session.materials[material].name, 0)


def census(session: Session, region: Any) -> dict[str, int]:
    if region is not None:
        return by_name(session.materials, _shown(session, region))
    with session as sim:
        counted = sim.census()
    return dict(Counter(by_name(session.materials, counted.matter)) + counted.resources)


def by_name(materials: Materials, amounts: NDArray[np.int64]) -> dict[str, int]:
    """All but air, and what there is none of."""
    present = amounts.nonzero()[0].tolist()
    return {materials[id_].name: int(amounts[id_]) for id_ in present if id_ != AIR}


def _shown(session: Session, region: Any) -> NDArray[np.int64]:
    with session as sim:
        grid, place = sim.grid, rasterize(region, sim.grid.window)
        counts: NDArray[np.int64] = grid.kernels.queries.count_shown(grid.cells, *place)
        return counts


def checksum(session: Session) -> str:
    with session as sim:
        return sim.checksum()
