"""Read-only looks into a world."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import BODY
from pixelcore.runtime.schedule import STAGES
from pixelcore.runtime.session import Session


class Cells:
    """Arrays over the window, indexed `[y, x]` from its corner."""

    def __init__(self, session: Session) -> None:
        self._session = session

    @property
    def material(self) -> NDArray[np.uint8]:
        """The engine's own buffer of ids, valid until the next `focus`, `restore` or rewind."""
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


def stats_of(session: Session) -> Stats:
    with session as sim:
        seconds = [end - start for start, end in pairwise(session.clock_readings)]
        stages = dict(zip(STAGES, seconds or [0.0] * len(STAGES), strict=True))
        awake_bodies = int(np.count_nonzero(sim.bodies.table.rows["awake"]))
        return Stats(sim.grid.awake_tiles(), awake_bodies, stages)
