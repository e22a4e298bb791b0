"""What a hand is, and what it has been told to do."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pixelcore.core.checks import Point
from pixelcore.core.resources import Load
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.systems.hand.traits import Traits
from pixelcore.systems.hand.vectors import minus, scaled

SOURCES = ("bodies", "stores", "cells")
MODES = ("orbit", "pinned")
# The swing is the mean of this many moves, which evens out a mouse.
SWING_TICKS = 3


class RejectedError(Exception):
    """An order cannot be carried out. It is raised before anything has changed."""


class Order(NamedTuple):
    """A call on a hand, waiting for the next tick. `word` is a mode, a source or "carried"."""

    hand: int
    verb: str
    body: int | None = None
    store: int | None = None
    aim: Point | None = None
    point: Point | None = None
    impulse: float | None = None
    spin: float = 0.0
    collide: bool = True
    word: str | None = None
    resource: str | None = None


class Grip(NamedTuple):
    """`offset` leads from the hand to the body. It shrinks while the body is drawn in."""

    body: int
    offset: Point
    drawing_in: bool


class Primed(NamedTuple):
    """`offset` is None for a pinned body, and `aim` is set once it has been told to leave."""

    body: int
    offset: Point | None
    impulse: float
    spin: float
    collide: bool
    aim: Point | None = None


class Morsel(NamedTuple):
    """A scrap of a resource on its way to a siphoning hand. It is only drawn."""

    tick: int
    start: Point
    resource: str
    age: int = 1


@dataclass(slots=True, eq=False)
class HandState:
    id: int
    traits: Traits
    position: Point
    destination: Point | None = None
    moves: list[Point] = field(default_factory=list)  # Of the latest unbroken run of ticks.
    velocity: Point = (0.0, 0.0)
    grip: Grip | None = None
    charging_since: int | None = None
    queue: list[Primed] = field(default_factory=list)
    thrown: dict[int, int] = field(default_factory=dict)  # Each body, and the tick it left.
    load: Load = field(default_factory=Load)
    source: str | None = None
    only: str | None = None
    pouring: str | None = None
    morsels: list[Morsel] = field(default_factory=list)

    def kept(self) -> list[int]:
        """The held body and the primed ones."""
        return [entry.body for entry in (self.grip, *self.queue) if entry]

    def next_swing(self) -> tuple[list[Point], Point]:
        """The moves and the velocity of the coming tick.

        A swing lasts one tick beyond its last move, so a throw need not come with a move. A
        single move is not yet a swing, and does not last.
        """
        if self.destination is None or self.destination == self.position:
            return [], self.velocity if len(self.moves) > 1 else (0.0, 0.0)
        moves = [*self.moves, minus(self.destination, self.position)][-SWING_TICKS:]
        x = y = 0.0
        for dx, dy in moves:
            x, y = x + dx, y + dy
        return moves, scaled((x, y), TICKS_PER_SECOND / len(moves))

    def power(self, tick: int) -> float:
        if self.charging_since is None:
            return 0.0
        return min((tick - self.charging_since) / self.traits.charge_ticks, 1.0)

    def charged_impulse(self, tick: int, mass: float) -> float:
        base, full = self.traits.throw_speed
        return (base + (full - base) * self.power(tick)) * min(mass, self.traits.strength)


def kept_by(hands: Iterable[HandState]) -> set[int]:
    return {body for hand in hands for body in hand.kept()}
