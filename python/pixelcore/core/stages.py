"""The tick: its stages, in order. A part names the ones that it works in."""

from collections.abc import Callable
from enum import StrEnum, auto


class Stage(StrEnum):
    HANDS = auto()  # Queued commands, carrying and siphoning.
    PHYSICS = auto()  # Ground colliders near bodies, buoyancy, and a Box2D step.
    PAYLOADS = auto()  # Payloads that hit something are deposited or piled.
    BLIT = auto()  # Bodies that moved take new cells, and displace what was there.
    EMITTERS = auto()  # Sources add matter.
    MOTION = auto()  # Falling, pressure and flow.
    PARTICLES = auto()  # Flight, landing, and the reserve.
    CHEMISTRY = auto()  # Reactions, heat, fire, decay, changes of phase and explosions.
    READBACK = auto()  # Bodies take in what happened to their pixels, and split.


# What a part does in each of its stages. Each call is given the tick.
Work = dict[Stage, Callable[[int], None]]
