"""Compiles the keys of electricity to tables. cpp/machines/roles.hpp explains each value."""

from collections.abc import Collection
from enum import IntEnum, IntFlag
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.materials.material import (
    MAX_MATERIALS,
    Material,
    all_tags,
    is_conductor,
    is_relay,
)


class Role(IntFlag):
    CONDUCTS = 1
    BATTERY = 2
    RELAY = 4
    NORMALLY_OPEN = 8
    CONTROL = 16


class Signal(IntFlag):
    CLOSES = 1
    OPENS = 2


class Charge(IntEnum):
    NONE = 0
    WIRE = 1
    BATTERY = 2
    FITTING = 3


class Circuitry(NamedTuple):
    roles: NDArray[np.uint8]  # By material.
    signals: NDArray[np.uint8]  # By relay and control.


def compile_circuitry(materials: Collection[Material]) -> Circuitry:
    roles, signals = (
        np.zeros(MAX_MATERIALS, np.uint8),
        np.zeros((MAX_MATERIALS, MAX_MATERIALS), np.uint8),
    )
    conductors = list(filter(is_conductor, materials))
    for material in conductors:
        roles[material.id] = (
            Role.CONDUCTS
            | Role.BATTERY * material.battery
            | Role.RELAY * is_relay(material)
            | Role.NORMALLY_OPEN * bool(material.closed_by)
        )
    for control in conductors:
        names = {control.name, *(f"#{tag}" for tag in all_tags(control))}
        for relay in filter(is_relay, conductors):
            closes, opens = relay.closed_by in names, relay.opened_by in names
            # A tag may take in the relay itself, whose cells must still pass charge to each other.
            if (closes or opens) and relay is not control:
                signals[relay.id, control.id] = Signal.CLOSES * closes | Signal.OPENS * opens
                roles[control.id] |= Role.CONTROL
    return Circuitry(roles, signals)
