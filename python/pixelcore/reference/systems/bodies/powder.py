"""Resting powder gives way to bodies: the twin of cpp/bodies/powder.cpp.

A body sweeps aside what is too little to stop it, and a turning rim digs. Vectors are complex.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import SUBCELLS, GrainArray
from pixelcore.core.grid.planes import BODY, FLUID, RESTING, ground_mask
from pixelcore.reference.core.cells import SIDES, Cells, Spot, spots
from pixelcore.reference.core.dice import Dice, Purpose
from pixelcore.reference.core.grains import Grain, grain_of
from pixelcore.reference.systems.bodies.body_arrays import (
    DYNAMIC,
    BodyArrays,
    Box,
    bounds,
    grains_or_none,
    is_air,
    is_fixed,
    is_ground,
)
from pixelcore.reference.systems.bodies.poses import (
    TICKS_PER_SECOND,
    bounded,
    pose_of,
    velocity_of,
)

# In cells and radians a second. Slower bodies leave powder alone, so that they can fall asleep.
LEAST_SPEED, LEAST_SPIN = 6, 0.75
LOOK_AHEAD = 3  # A collider can stand out from its cells, so a body looks further than it travels.
LONGEST_TRAVEL = 128
PINCH, LARGEST_DRIFT = 40, 256  # The most grains that a body presses flat, and pushes along.
DRIFT_MARGIN = 8  # Powder further from a body's path does not hold up what the body pushes.
HEAVIEST_SHARE = 0.25  # Of its own mass, the most powder that a body moves at once.
# How often a grain under a rim is dug out: for each radian that rolls by, and each cell that slips.
DIGS_PER_RADIAN, DIGS_PER_CELL = 2.5, 0.3
SMALLEST_RIM = 3
# A rim is round if it is as far from the centre half a radian to either side.
ROUND_COS, ROUND_SIN = 0.875, 0.484375
SLOWEST_FLING, FASTEST_FLING = 40, 120
ROLL_BITS = 16  # A roll is the top bits of a draw. The blit's splashes use the others.


def tread_powder(
    cells: Cells, arrays: BodyArrays, tick: int
) -> tuple[NDArray[np.int64], GrainArray | None]:
    """Lets powder give way to the moves that bodies are about to make.

    Gives the grains that were thrown, after a row for each body that powder resists: its row, the
    summed densities of what it pushes and of what it dug out, and whether it rolls on powder.
    """
    resisted, dice = [], cells.dice(tick, Purpose.DISPLACE)
    thrown: list[Grain] = []
    for row, body in enumerate(arrays.rows):
        if body["awake"] and body["kind"] == DYNAMIC and not body["buried"]:
            tread = _Tread(cells, arrays, body)
            grains = tread.exposed_grains()
            tread.sweep(grains)
            for grain in grains:
                tread.dig(grain, dice, thrown)
            if tread.pushed or tread.flung or tread.rolling:
                resisted.append((row, tread.pushed, tread.flung, tread.rolling))
    return np.array(resisted, np.int64).reshape(-1, 4), grains_or_none(thrown)


def _travel(speed: float) -> int:
    return int(bounded(speed / TICKS_PER_SECOND, LONGEST_TRAVEL))


class _Tread:
    """What one body does to the powder."""

    def __init__(self, cells: Cells, arrays: BodyArrays, body: Any) -> None:
        self._cells, self._arrays, self._body = cells, arrays, body
        self._vx, self._vy, self._spin = vx, vy, spin = velocity_of(body)
        (x, y, cos, sin), (u, v) = pose_of(body), body["center"].tolist()
        self._center = complex(x + u * cos - v * sin, y + u * sin + v * cos)
        turning = abs(spin) * int(body["width"] + body["height"]) / 2
        self._moves = abs(vx) + abs(vy) + turning >= LEAST_SPEED
        box, dx, dy, margin = bounds(body), _travel(vx), _travel(vy), LOOK_AHEAD + _travel(turning)
        ahead = Box(box.left + dx, box.top + dy, box.right + dx, box.bottom + dy)
        self._path = box.joined(ahead).grown(margin, margin).within(arrays.window)
        self.pushed = self.flung = 0
        self.rolling = False

    def exposed_grains(self) -> list[Spot]:
        """The resting grains in the body's path that have no ground above them, or to one side."""
        cells, path = self._cells, self._path
        if path.empty or not self._moves:
            return []
        ground = ground_mask(cells.rank[path.slices], cells.motion[path.slices])
        return [
            (x, y)
            for x, y in spots(ground, path.left, path.top)
            if self._rests(x, y)
            if not all(is_ground(cells, *at) for at in ((x, y - 1), (x - 1, y), (x + 1, y)))
        ]

    def sweep(self, grains: list[Spot]) -> None:
        """Loosens what the body is about to strike, if that is little. The blit moves it aside."""
        pushed: set[Spot] = set()
        pressed: set[Spot] = set()
        for grain in filter(self._will_strike, grains):
            motion = self._velocity_at(self._arm_to(grain))
            sole = max(y for _, y, _ in self._arrays.owned(self._body))
            if grain[1] <= sole and abs(motion.real) >= abs(motion.imag):
                pushed |= self._clump(grain, sole)
            else:
                pressed |= self._clump(grain, None)
        self.pushed = sum(map(self._density_at, pushed))
        for spot in pushed | pressed:
            self._cells.put(*spot, self._cells.get(*spot)._replace(motion=0))

    def dig(self, grain: Spot, dice: Dice, thrown: list[Grain]) -> None:
        """By chance, a rim that touches a grain flings it out behind."""
        arm, spin = self._arm_to(grain), abs(self._spin)
        x, y = arm.real, arm.imag
        radius = math.sqrt(x * x + y * y)
        if spin < LEAST_SPIN or y <= 0 or radius < SMALLEST_RIM or not self._is_deep(*grain):
            return
        if not (self._reaches(x, y, radius) and self._can_move(2 * self._density_at(grain))):
            return
        is_round = all(
            self._reaches(x * ROUND_COS - y * sin, x * sin + y * ROUND_COS, radius)
            for sin in (-ROUND_SIN, ROUND_SIN)
        )
        self.rolling |= is_round
        motion, rim = self._velocity_at(arm), spin * radius
        slip = min(abs(motion.imag * x - motion.real * y) / radius, rim)
        rate = DIGS_PER_RADIAN * spin * is_round + DIGS_PER_CELL * slip
        if dice.bits(*grain) >> 64 - ROLL_BITS < rate / TICKS_PER_SECOND * 2**ROLL_BITS:
            self._fling(grain, radius, rim, thrown)

    def _will_strike(self, grain: Spot) -> bool:
        """Looks back from a grain, against the body's motion there."""
        motion = self._velocity_at(self._arm_to(grain))
        speed = max(abs(motion.real), abs(motion.imag))
        if speed < LEAST_SPEED:
            return False
        for n in range(1, _travel(speed) + LOOK_AHEAD + 1):
            x = math.floor(grain[0] + 0.5 - n * motion.real / speed)
            y = math.floor(grain[1] + 0.5 - n * motion.imag / speed)
            if self._owns(x, y) or is_ground(self._cells, x, y):
                return self._owns(x, y)
        return False

    def _clump(self, start: Spot, sole: int | None) -> set[Spot]:
        """The grains that go with one, or none if they are too much to move or bear another body.

        A clump that is pushed shears off at the body's sole and at the sides of the area. One that
        is pressed, for which no sole is given, must go whole.
        """
        area = self._path.grown(DRIFT_MARGIN, PINCH).within(self._arrays.window)
        clump, frontier = {start}, [start]
        while frontier:
            x, y = frontier.pop()
            bears_another = self._cells.rank_at(x, y - 1) == BODY and not self._owns(x, y - 1)
            too_many = len(clump) > (PINCH if sole is None else LARGEST_DRIFT)
            if bears_another or too_many or not area.contains(x, y):
                return set()
            for to in ((x + dx, y + dy) for dx, dy in SIDES):
                shorn = sole is not None and (to[1] > sole or not area.left <= to[0] < area.right)
                if to not in clump and self._rests(*to) and not shorn:
                    clump.add(to)
                    frontier.append(to)
        return clump if self._can_move(sum(map(self._density_at, clump))) else set()

    def _reaches(self, x: float, y: float, radius: float) -> bool:
        """Whether the body's outline is within two cells of the end of an arm from its centre."""
        center = self._center
        return any(
            self._owns(math.floor(center.real + x * share), math.floor(center.imag + y * share))
            for share in ((radius - 1) / radius, (radius - 2) / radius)
        )

    def _fling(self, grain: Spot, radius: float, rim: float, thrown: list[Grain]) -> None:
        """Into the air the grain is thrown. With any other fluid it changes places."""
        cells, back = self._cells, -1 if self._spin > 0 else 1
        out = self._way_out(grain, back, radius)
        if out is None:
            return
        self.flung += self._density_at(grain)
        cell, fluid = cells.get(*grain)._replace(motion=0), cells.get(*out)
        if is_air(cells, *out):
            pace = int(min(max(rim, SLOWEST_FLING), FASTEST_FLING) * SUBCELLS / TICKS_PER_SECOND)
            thrown.append(grain_of(cell, *out, back * pace, -pace))
        else:
            fluid = fluid._replace(motion=fluid.motion & ~RESTING)
            cells.put(*out, cell)
        cells.put(*grain, fluid)

    def _way_out(self, grain: Spot, back: int, radius: float) -> Spot | None:
        """Follows the rim under the body and up behind it, through loose matter, to a fluid."""
        x, y = grain
        for _ in range(4 * int(radius) + 8):
            behind = (x + 0.5 - self._center.real) * back
            if behind >= radius and self._cells.get(x, y).motion & FLUID:
                return x, y
            round_it = 1 if behind < 0 else -1
            if behind < radius and not is_fixed(self._cells, x + back, y):
                x += back
            elif not is_fixed(self._cells, x, y + round_it):
                y += round_it
            else:
                break
        return None

    def _is_deep(self, x: int, y: int) -> bool:
        """A thin layer is pressed firm against what lies under it."""
        return all(self._rests(x, y + depth) for depth in range(3))

    def _rests(self, x: int, y: int) -> bool:
        return is_ground(self._cells, x, y) and not is_fixed(self._cells, x, y)

    def _owns(self, x: int, y: int) -> bool:
        return self._cells.contains(x, y) and self._arrays.owns(self._body, x, y)

    def _density_at(self, spot: Spot) -> int:
        return int(self._cells.rule[self._cells.get(*spot).material].density)

    def _can_move(self, density: int) -> bool:
        return density <= float(self._body["mass"]) * HEAVIEST_SHARE * 1000

    def _arm_to(self, grain: Spot) -> complex:
        return complex(grain[0] + 0.5, grain[1] + 0.5) - self._center

    def _velocity_at(self, arm: complex) -> complex:
        return complex(self._vx - self._spin * arm.imag, self._vy + self._spin * arm.real)
