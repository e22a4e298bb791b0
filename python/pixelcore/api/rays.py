from dataclasses import dataclass

from pixelcore.api.handles.body import Body, in_window
from pixelcore.core.checks import Point
from pixelcore.runtime.session import Session
from pixelcore.systems.bodies.rays import first_crossing


@dataclass(frozen=True)
class Hit:
    """Where a ray first met matter. `normal` faces out of the side of the cell that it entered."""

    point: Point
    normal: Point
    material: str
    body: Body | None


def raycast(session: Session, start: Point, end: Point, liquids: bool) -> Hit | None:
    with session as sim:
        grid, table = sim.grid, sim.bodies.table
        ends = in_window(sim, "start", start), in_window(sim, "end", end)
        crossing = first_crossing(grid, *ends, liquids)
        if crossing is None:
            return None
        point, normal, (column, row) = crossing
        material = grid.materials[int(grid.planes.window("material")[row, column])]
        owner = table.owner[row, column : column + 1]
        body = Body(session, table.ids[table.rows_showing(owner)[0]]) if owner[0] else None
        return Hit(grid.in_world(point), normal, material.name, body)
