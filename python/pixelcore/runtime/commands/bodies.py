"""Commands on bodies. Points are in cells from the window's corner."""

from pixelcore.core.checks import Point
from pixelcore.core.resources import Load, Stack
from pixelcore.core.state import State
from pixelcore.runtime.commands.hands import require_room
from pixelcore.runtime.simulation import Simulation
from pixelcore.systems.bodies.table import Pixels
from pixelcore.systems.hand.payloads import payload_columns
from pixelcore.systems.physics.port import BodyKind, Motion


def spawn(
    sim: Simulation, pixels: Pixels, motion: Motion, columns: State, payload: list[Stack] | None
) -> int:
    if payload is not None:
        require_room(sim, payload)
        columns = columns | payload_columns(Load(payload))
    return sim.bodies.spawn(pixels, motion, columns)


def remove(sim: Simulation, body: int) -> None:
    sim.bodies[body].remove()


def place(sim: Simulation, body: int, /, **pose: float) -> None:
    sim.hands.detail.rouse(body)
    sim.bodies[body].place(sim.tick, **pose)


def change_speeds(sim: Simulation, body: int, /, **speeds: float) -> None:
    sim.hands.detail.rouse(body)
    sim.bodies[body].change_speeds(**speeds)


def set_own_kind(sim: Simulation, body: int, kind: BodyKind) -> None:
    sim.hands.detail.rouse(body)
    sim.bodies[body].set_own_kind(kind)


def apply_impulse(sim: Simulation, body: int, impulse: Point, point: Point | None) -> None:
    sim.hands.detail.rouse(body)
    sim.bodies[body].apply_impulse(impulse, point)
