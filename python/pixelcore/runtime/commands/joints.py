"""Commands on joints. Points are in world coordinates."""

from pixelcore.runtime.simulation import Simulation
from pixelcore.systems.joints.making import Drive, Request


def add(sim: Simulation, a: int, b: int | None, request: Request) -> int:
    for body in (a, b) if b else (a,):
        sim.hands.detail.rouse(body)
    return sim.joints.add(a, b, request)


def set_motor(sim: Simulation, joint: int, drive: Drive | None) -> None:
    sim.joints.set_motor(joint, drive)


def remove(sim: Simulation, joint: int) -> None:
    sim.joints.remove(joint)
