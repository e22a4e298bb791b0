"""Reports the impacts of a step, each with the material that was struck."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.events import Happening
from pixelcore.core.grid.grid import Grid
from pixelcore.systems.bodies.table import Table
from pixelcore.systems.physics.port import Impact


def impact_happenings(
    grid: Grid, table: Table, impacts: tuple[Impact, ...], velocities: NDArray[np.float64] | None
) -> list[Happening]:
    """Of two bodies, the slower is struck.

    `velocities` has every row's from before the step, unless all of them slept.
    """
    firsts, others, points, _ = zip(*impacts, strict=True)
    pairs = np.array([firsts, [other or 0 for other in others]])
    rows = table.rows["id"].searchsorted(pairs)
    speeds = np.zeros(rows.shape) if velocities is None else (velocities[rows] ** 2).sum(axis=2)
    struck = np.where(pairs[1], np.where(speeds[0] < speeds[1], *rows), -1)
    ids = grid.kernels.queries.struck_materials(grid.cells, table.arrays, struck, np.array(points))
    names = {id_: grid.materials[id_].name for id_ in set(ids.tolist()) if id_ >= 0}
    return [
        Happening(
            "impact",
            (body,) if other is None else (body, other),
            grid.in_world(point),
            speed,
            material=names.get(id_),
        )
        for (body, other, point, speed), id_ in zip(impacts, ids.tolist(), strict=True)
    ]
