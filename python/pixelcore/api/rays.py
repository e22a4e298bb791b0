"""What a ray through a world hits."""

from dataclasses import dataclass

from pixelcore.api.handles.body import Body, in_window
from pixelcore.core import checks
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
    liquids = checks.flag("liquids", liquids)
    with session as sim:
        grid = sim.grid
        ends = in_window(sim, "start", start), in_window(sim, "end", end)
        crossing = first_crossing(grid, *ends, liquids)
        if crossing is None:
            return None
        point, normal, (column, row) = crossing
        material = grid.materials[int(grid.planes.window("material")[row, column])]
        shown = sim.bodies.shown_at(column, row)
        body = None if shown is None else Body(session, shown)
        return Hit(grid.in_world(point), normal, material.name, body)
