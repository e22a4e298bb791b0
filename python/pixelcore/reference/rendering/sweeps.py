"""The twin of cpp/rendering/emission.cpp and beacons.cpp: light carried from row to row."""

from typing import NamedTuple

import numpy as np

from pixelcore.reference.rendering.colours import Numbers
from pixelcore.reference.rendering.medium import BRIGHTEST, WHOLE, share_of
from pixelcore.rendering.lighting import BLOCK, FINE, STRETCH

FINE_BLOCK = FINE * BLOCK

# Beams lean this far from straight on, to the left and to the right.
_ANGLES = np.radians(7.5 * (np.arange(6) + 0.5))
# Light falls by a factor of e in this many blocks.
_FALL = 12
# What is left of a beam after a row, and the shares of that which go straight on and move over.
_LEFT = WHOLE * np.exp(-1 / np.cos(_ANGLES) / _FALL)
_STRAIGHT, _SLANT = (
    np.rint(_LEFT * share).astype(np.int64)[:, None, None]
    for share in (1 - np.tan(_ANGLES), np.tan(_ANGLES))
)
# The way across a block is longer by this share along its diagonal.
_DIAGONAL_EXCESS = round((2**0.5 - 1) * (WHOLE + 1))
# Over these last rows of a stretch, the light that is about to be dropped fades out.
_FADE_ROWS = 24
# Sums are divided by these, so that they fit 16 bits.
_BEAM_DIVISOR, _BEACON_DIVISOR = 16, 16


class Course(NamedTuple):
    """The medium as light meets it going up or down. Each array is [row, column, channel]."""

    emission: Numbers
    tint: Numbers
    straight: Numbers  # The share that gets to the next row in its own column.
    slant: Numbers  # The share that gets to a column beside it.
    top: int  # The first row's place in the world.


class Beacon(NamedTuple):
    """A point light. Its shadows start from a block, and it lies at an offset from that centre."""

    column: int
    row: int
    across: int
    down: int
    radius: int
    colour: tuple[int, ...]

    def turned(self) -> "Beacon":
        return self._replace(column=self.row, row=self.column, across=self.down, down=self.across)


def sweep_emission(course: Course) -> Numbers:
    """The light that reaches each block from glowing matter above and below it.

    Parallel beams cross the rows. Each row dims them, and adds its own emission. Light is dropped
    at the end of the stretch after the one that gave it, so far rows make no difference.
    """
    height, width = course.emission.shape[:2]
    light = np.zeros((height, width, 3), np.int64)
    for way in (1, -1):
        # Each is [lean to the left or right, slope, column, channel].
        fresh, old = np.zeros((2, 2, len(_ANGLES), width, 3), np.int64)
        for y in range(height)[::way][:-1]:
            into = (course.top + y) % STRETCH
            into = into if way > 0 else STRETCH - 1 - into
            if into == 0:
                fresh, old = np.zeros_like(fresh), fresh
            fresh = np.minimum(
                _advanced(course, y, fresh) + _entering(course.emission[y]), BRIGHTEST
            )
            old = _advanced(course, y, old)
            fade = min(STRETCH - 1 - into, _FADE_ROWS) * WHOLE // _FADE_ROWS
            beams = fresh.sum(axis=0) + share_of(old.sum(axis=0), fade)
            light[y + way] += (beams // _BEAM_DIVISOR).sum(axis=0)
    return light


def _entering(emission: Numbers) -> Numbers:
    """New light leans as its beam does, and the block that gives it does not dim it."""
    padded = np.pad(emission, ((1,), (0,)))
    beside = np.stack((padded[2:], padded[:-2]))[:, None]
    return share_of(emission, _STRAIGHT) + share_of(beside, _SLANT)


def _deepened(tint: Numbers, excess: Numbers | int) -> Numbers:
    """A tint over a way that is longer by the share `excess`."""
    return share_of(tint, WHOLE - share_of(WHOLE - tint, excess))


def _advanced(course: Course, y: int, beams: Numbers) -> Numbers:
    longer = _deepened(course.tint[y], _DIAGONAL_EXCESS)
    ahead = share_of(beams, share_of(share_of(course.tint[y], course.straight[y]), _STRAIGHT))
    aside = share_of(beams, share_of(share_of(longer, course.slant[y]), _SLANT))
    ahead[0, :, :-1] += aside[0, :, 1:]
    ahead[1, :, 1:] += aside[1, :, :-1]
    return ahead


def sweep_beacon(course: Course, beacon: Beacon, with_diagonals: bool) -> Numbers:
    """The light of a point on the blocks above and below it, as far as the diagonals.

    Each block takes light from the two blocks of the row before that lie towards the point.
    """
    height, width = course.tint.shape[:2]
    light = np.zeros((height, width, 3), np.int64)
    offsets = np.arange(width) - beacon.column
    for way in (1, -1):
        # The front starts whole, and stays so outside the course. It has a column more each side.
        front = np.tile(np.array(beacon.colour) * (WHOLE // 255), (width + 2, 1))
        for distance in range(beacon.radius // FINE_BLOCK + 3):
            y = beacon.row + way * distance
            if distance and 0 <= y - way < height:
                reached = abs(offsets) <= distance
                front[1:-1][reached] = _widened(course, beacon, way, distance, front)[reached]
            if 0 <= y < height and (distance or way > 0):
                lit = abs(offsets) <= (distance if with_diagonals else distance - 1)
                falloff = _falloff(beacon, offsets, way * distance) * lit
                light[y] += share_of(front[1:-1], falloff[:, None]) // _BEACON_DIVISOR
    return light


def _widened(course: Course, beacon: Beacon, way: int, distance: int, front: Numbers) -> Numbers:
    y, columns = beacon.row + way * (distance - 1), np.arange(course.tint.shape[1])
    offsets = columns - beacon.column
    across, down = np.clip((beacon.across, beacon.down), -FINE_BLOCK // 2, FINE_BLOCK // 2)
    per_block = WHOLE * FINE_BLOCK // (distance * FINE_BLOCK - way * down)
    leans = np.minimum(abs(offsets * FINE_BLOCK - across) * per_block // FINE_BLOCK, WHOLE)
    leans[offsets == 0], leans[abs(offsets) == distance] = 0, WHOLE

    tint, straight, slant = (
        np.pad(sheet[y], ((1, 1), (0, 0)), constant_values=WHOLE)
        for sheet in (course.tint, course.straight, course.slant)
    )
    ahead = share_of(share_of(front, tint), straight)[1:-1]
    inner = 1 + columns - np.sign(offsets)
    longer = _deepened(tint[inner], share_of(leans[:, None], _DIAGONAL_EXCESS))
    beside = share_of(share_of(front[inner], longer), slant[inner])
    return share_of(ahead, WHOLE - leans[:, None]) + share_of(beside, leans[:, None])


def _falloff(beacon: Beacon, columns: Numbers, row: int) -> Numbers:
    """(1 - (distance / radius)²)², in the 32-bit floats of the kernel."""
    across = (columns * FINE_BLOCK - beacon.across).astype(np.float32)
    down, radius, one = np.array((row * FINE_BLOCK - beacon.down, beacon.radius, 1), np.float32)
    left = np.maximum(one - (across * across + down * down) * (one / (radius * radius)), 0)
    falloff: Numbers = (left * left * np.float32(WHOLE)).astype(np.int64)
    return falloff
