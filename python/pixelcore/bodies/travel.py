"""Bodies on their way out of a streamed window and back, and across a move of the window."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.bodies.bodies import Bodies
from pixelcore.grid.grid import Grid
from pixelcore.history.state import State
from pixelcore.resources import restored

STABILISING_TICKS = 10
_FLAGS = ("inert", "pickable", "persist", "unsplit")


def world_boxes(bodies: Bodies, grid: Grid) -> NDArray[np.int64]:
    """Left, top, right and bottom of the cells round each body, in the order of `table.ids`."""
    boxes: NDArray[np.int64] = bodies.table.rows["box"] + np.array([grid.left, grid.top] * 2)
    return boxes


def take_out(bodies: Bodies, grid: Grid, body: int) -> State:
    """Removes a body without an event, and gives all of it as plain data in world coordinates."""
    bodies.reshape(body)
    record, payload = bodies.table.record(body), bodies.table.payloads.get(body)
    x, y, *rest = record["motion"].tolist()
    state = {
        "id": body,
        "motion": [x + grid.left, y + grid.top, *rest],
        "pixels": bodies.table.pixels(body).copy(),
        "payload": None if payload is None else [list(stack) for stack in payload.stacks],
        **{name: bool(record[name]) for name in _FLAGS},
    }
    bodies.discard(body)
    return state


def put_back(bodies: Bodies, grid: Grid, tick: int, states: list[State]) -> None:
    """The inverse of `take_out`, for when the cells round the bodies are loaded.

    The ground under a body always has its colliders before the body's next step. For ten ticks,
    only edits and blasts can cost it pixels.
    """
    if not states:
        return
    bodies.dynamics.port.claim()
    for state in states:
        x, y, *rest = state["motion"]
        motion = bodies.dynamics.port.capped((x - grid.left, y - grid.top, *rest))
        fields = {name: state[name] for name in _FLAGS}
        fields["sheltered_until"] = tick + STABILISING_TICKS
        payload = None if state["payload"] is None else restored(state["payload"], grid.materials)
        bodies.add(state["id"], state["pixels"], motion, fields, payload)
    bodies.blit(tick)


def lift_all(bodies: Bodies, grid: Grid) -> None:
    """Takes every body off the cells. Until `lower_all`, bodies may only be taken out."""
    bodies.checkpoint()
    for row in range(len(bodies.table.ids)):
        grid.kernels.bodies.lift(grid.cells, bodies.table.store, row)


def lower_all(bodies: Bodies, tick: int, moved_x: int, moved_y: int) -> None:
    """Shows the bodies again, after the window's corner has moved by so many cells."""
    rows = bodies.table.rows
    rows["motion"][:, :2] -= moved_x, moved_y
    rows["shown"], rows["unplaced"] = rows["motion"][:, :4], True
    bodies.blit(tick)
    bodies.dynamics.forget()
