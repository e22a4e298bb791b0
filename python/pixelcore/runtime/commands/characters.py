"""Commands on characters. Points are in world coordinates."""

from pixelcore.core.checks import Point
from pixelcore.runtime.simulation import Simulation
from pixelcore.systems.characters.characters import Build


def add(sim: Simulation, at: Point, build: Build) -> int:
    return sim.characters.add(at, build)


def remove(sim: Simulation, character: int) -> None:
    sim.characters.remove(character)


def place(sim: Simulation, character: int, at: Point) -> None:
    sim.characters.place(character, at)


def set_velocity(sim: Simulation, character: int, velocity: Point) -> None:
    sim.characters.set_velocity(character, velocity)


def walk(sim: Simulation, character: int, speed: float) -> None:
    sim.characters.walk(character, speed)


def jump(sim: Simulation, character: int, speed: float) -> bool:
    return sim.characters.jump(character, speed)
