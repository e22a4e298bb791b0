"""Smooth noise in whole numbers, the same on every machine: the twin of cpp/streaming/noise.cpp."""

from enum import IntEnum, auto
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pixelcore.reference.core.dice import HALF_WORD_BITS, WORD, mix

# Whole numbers, or arrays of int64 that broadcast against each other.
Values: TypeAlias = Any

FRACTION_BITS = 12
ONE = 1 << FRACTION_BITS
# A lattice point's draw holds two slopes within ±ONE, then a height within a quarter of that.
_SLOPE_BITS = FRACTION_BITS + 1
_SLOPE_MASK, _HEIGHT_MASK = 2 * ONE - 1, ONE // 2 - 1
_MOST_HEIGHT = ONE // 4


class Salt(IntEnum):
    """What a draw or a layer shapes. Each has numbers of its own."""

    RANGES = auto()
    HILLS = auto()
    KNOLLS = auto()
    BUMPS = auto()
    CLIMATE = auto()
    FOLDS = auto()
    DRIPS = auto()
    TUNNELS = auto()
    SHAFTS = auto()
    WIDTH = auto()
    BENDS = auto()
    ROUGH = auto()
    LUMPS = auto()
    STRATA = auto()
    CAVERNS = auto()
    TREES = auto()


class Layer(NamedTuple):
    """Noise on a lattice of 2**across by 2**down cells."""

    salt: Salt
    across: int
    down: int = 0


ROUGH = Layer(Salt.ROUGH, across=3, down=3)  # Frays every edge, above the ground and below.


def smooth(t: Values) -> Values:
    """Eases from 0 to ONE, by 3t² - 2t³."""
    return t * t * (3 * ONE - 2 * t) >> 2 * FRACTION_BITS


def _blend(a: Values, b: Values, t: Values) -> Values:
    return a + ((b - a) * t >> FRACTION_BITS)


def _slope_across(draw: Values) -> Values:
    return (draw & _SLOPE_MASK) - ONE


def _height(draw: Values, below: Values) -> Values:
    """The height that a lattice point gives to a place this far below it."""
    slope_down = (draw >> _SLOPE_BITS & _SLOPE_MASK) - ONE
    height = (draw >> 2 * _SLOPE_BITS & _HEIGHT_MASK) - _MOST_HEIGHT
    return height + (slope_down * below >> FRACTION_BITS)


class Noise:
    """All the randomness of one landscape."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def draw(self, salt: Salt, column: Values, row: Values) -> Values:
        """63 random bits for each place on a lattice."""
        key = np.uint64(mix((mix(self._seed) + salt) & WORD))
        place = np.atleast_2d(row * 2**HALF_WORD_BITS + column).astype(np.uint64)
        return (mix(place + key) >> 1).astype(np.int64)

    def at(self, layer: Layer, x: Values, y: Values = 0) -> Values:
        """Gradient noise within ±ONE: a blend of the tilted planes of four lattice points."""
        salt, across, down = layer
        u, v = x % (1 << across) * ONE >> across, y % (1 << down) * ONE >> down

        def edge(right: int) -> Values:
            upper, lower = (self.draw(salt, (x >> across) + right, (y >> down) + n) for n in (0, 1))
            height = _blend(_height(upper, v), _height(lower, v - ONE), smooth(v))
            slope = _blend(_slope_across(upper), _slope_across(lower), smooth(v))
            return height + (slope * (u - right * ONE) >> FRACTION_BITS)

        return _blend(edge(0), edge(1), smooth(u))
