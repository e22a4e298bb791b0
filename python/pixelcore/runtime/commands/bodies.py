"""Commands on bodies. Points are in cells from the window's corner."""

from pixelcore.core.checks import Point
from pixelcore.core.resources import Load, Stack
from pixelcore.runtime.commands.hands import require_room
from pixelcore.runtime.simulation import Simulation
from pixelcore.systems.bodies.table import Pixels


def spawn(
    sim: Simulation,
    pixels: Pixels,
    motion: tuple[float, ...],
    pickable: bool,
    persist: bool,
    payload: list[Stack] | None,
) -> int:
    if payload:
        require_room(sim, payload)
    load = None if payload is None else Load(payload)
    return sim.bodies.spawn(
        sim.tick, pixels, motion, pickable=pickable, persist=persist, payload=load
    )


def remove(sim: Simulation, body: int) -> None:
    sim.bodies.remove(body)


def set_position(sim: Simulation, body: int, position: Point) -> None:
    sim.hands.detail.rouse(body)
    cos, sin = sim.bodies.table.record(body)["motion"][2:4].tolist()
    sim.bodies.place(sim.tick, body, (*position, cos, sin))


def set_rotation(sim: Simulation, body: int, cos: float, sin: float) -> None:
    sim.hands.detail.rouse(body)
    x, y = sim.bodies.table.record(body)["motion"][:2].tolist()
    sim.bodies.place(sim.tick, body, (x, y, cos, sin))


def set_velocity(sim: Simulation, body: int, velocity: Point) -> None:
    sim.hands.detail.rouse(body)
    sim.bodies.reshape(body)
    *pose, _, _, spin = sim.bodies.table.record(body)["motion"].tolist()
    sim.bodies.dynamics.set_motion(body, (*pose, *velocity, spin))


def set_spin(sim: Simulation, body: int, spin: float) -> None:
    sim.hands.detail.rouse(body)
    sim.bodies.reshape(body)
    *rest, _ = sim.bodies.table.record(body)["motion"].tolist()
    sim.bodies.dynamics.set_motion(body, (*rest, spin))


def apply_impulse(sim: Simulation, body: int, impulse: Point, point: Point | None) -> None:
    sim.hands.detail.rouse(body)
    sim.bodies.apply_impulse(body, impulse, point)
