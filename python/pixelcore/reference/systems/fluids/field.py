"""Velocity and pressure on blocks: the twin of cpp/fluids/field.cpp.

Arrays are flat, row after row. Every sum is in single precision, and in the order that C++ has.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.field import BLOCK, MOST_PRESSURE, PACE, TOP_SPEED
from pixelcore.reference.core.cells import toward_zero

# A block's distance from the fluid, through open faces, is 0 inside it and at most this outside.
FARTHEST, BEYOND = 3, 4
MOBILITY_UNIT = 2048  # The mobility of water.
INFLOW_UNIT = 16
SUBSTEPS = 12

_ADVECTION_STEPS = 2
_CROSSING = 1 / (PACE * BLOCK * _ADVECTION_STEPS)  # Of a block, by a velocity of 1 in such a step.
_BLENDING = 1 / 128  # The share of each neighbour's difference that a face takes on in one.
_STIFFNESS, _DAMPING = 1.125, 0.3125

Floats = NDArray[np.float32]


def _at(values: NDArray[Any], offset: int) -> NDArray[Any]:
    """For each place, the value that far on. Only closed blocks lie where this wraps round."""
    return np.roll(values, -offset)


def _positive_part(values: Any) -> Any:
    return (values + abs(values)) * 0.5


class Faces:
    """The faces that one axis crosses. Face `i` lies between blocks `i - along` and `i`."""

    def __init__(self, size: int, along: int, across: int) -> None:
        self.along, self.across = along, across
        self.velocity = np.zeros(size, np.float32)
        self.lanes = np.zeros(size, np.uint8)  # How many of its four rows of cells pass through.
        self.mobility = np.zeros(size, np.uint16)  # Zero unless it is open and touches the fluid.

    def joined(self, other: "Faces", side: int) -> NDArray[np.bool_]:
        """Whether fluid can pass from each face to the parallel one on that side of it."""
        between = self.across * (side > 0)
        ways: NDArray[np.bool_] = (
            _at(other.lanes, between) | _at(other.lanes, between - self.along)
        ) != 0
        return ways


class Field:
    def __init__(self, columns: int, rows: int) -> None:
        size, self.pitch = columns * rows, columns
        self.faces = Faces(size, 1, columns), Faces(size, columns, 1)
        self.pressure = np.zeros(size, np.float32)
        self.inflow = np.zeros(size, np.int64)  # What moving walls drive into each block.
        self.distance = np.full(size, BEYOND)
        self.outside: list[int] = []  # The blocks from 1 to `FARTHEST` away, nearest first.

    def advect(self) -> None:
        """Each face takes on a share of those upstream. A closed one beside it counts half."""
        for own, other in (self.faces, self.faces[::-1]) * _ADVECTION_STEPS:
            here, cross, along, across = own.velocity, other.velocity, own.along, own.across
            forward = here * _CROSSING
            sideways = (cross + _at(cross, -along)) + (
                _at(cross, across) + _at(cross, across - along)
            )
            sideways *= _CROSSING / 4
            behind, ahead = (_positive_part(-side * forward) + _BLENDING for side in (-1, 1))
            before, after = (
                (_positive_part(-side * sideways) + _BLENDING)
                * np.where(_at(own.lanes, side * across), np.float32(1), np.float32(0.5))
                * own.joined(other, side)
                for side in (-1, 1)
            )
            change = (behind * (_at(here, -along) - here) + ahead * (_at(here, along) - here)) + (
                before * (_at(here, -across) - here) + after * (_at(here, across) - here)
            )
            total = 1 + _positive_part((behind + ahead) + (before + after) - 1)
            own.velocity = here + change / total * (own.mobility != 0)

    def press(self, gravity: np.float32) -> None:
        """Pressure travels as sound. A block that gives way easily is softer, for stability."""
        u, v = self.faces
        gives = [faces.lanes.astype(np.int64) * faces.mobility for faces in self.faces]
        give = gives[0] + _at(gives[0], 1) + gives[1] + _at(gives[1], self.pitch)
        stiffness = _STIFFNESS * MOBILITY_UNIT / np.maximum(give, 1).astype(np.float32)
        stiffness *= (give > 0) & (self.distance == 0)
        inflow = (self.inflow * INFLOW_UNIT).astype(np.float32)
        u_gain, v_gain = (faces.mobility.astype(np.float32) / MOBILITY_UNIT for faces in self.faces)
        for _ in range(SUBSTEPS):
            across, down = u.velocity * u.lanes, v.velocity * v.lanes
            rise = stiffness * ((across - _at(across, 1)) + (down - _at(down, self.pitch)) + inflow)
            self.pressure += rise
            felt = self.pressure + _DAMPING * rise  # It runs a little ahead, which damps sound.
            u.velocity += (_at(felt, -1) - felt) * u_gain
            v.velocity += (_at(felt, -self.pitch) - felt) * v_gain + gravity * (v.mobility != 0)
        # Rounding toward zero is a slight friction, which brings the slowest flows to a full stop.
        for faces in self.faces:
            faces.velocity = np.trunc(faces.velocity).clip(-TOP_SPEED, TOP_SPEED)
        self.pressure = self.pressure.clip(-MOST_PRESSURE, MOST_PRESSURE)

    def extend(self) -> None:
        """Each open face outside the fluid takes the mean of its nearer neighbours."""
        for own, other in (self.faces, self.faces[::-1]):
            own.velocity *= (own.mobility != 0) | (own.lanes == 0)
            ring = np.minimum(self.distance, _at(self.distance, -own.along))
            ways = [(side * own.along, True) for side in (-1, 1)]
            sides = [(side * own.across, own.joined(other, side)) for side in (-1, 1)]
            for distance in range(1, FARTHEST + 1):
                known = (own.lanes != 0) & (ring < distance)
                speeds = own.velocity.astype(np.int64)
                taken = [(at, _at(known, at) & joined) for at, joined in (*ways, *sides)]
                total: Any = sum(_at(speeds, at) * usable for at, usable in taken)
                count: Any = np.maximum(sum(usable for _, usable in taken), 1)
                wanted = (own.lanes != 0) & (ring == distance)
                own.velocity[wanted] = toward_zero(total, count)[wanted]
