"""Random numbers: the twin of cpp/grid/dice.hpp.

A draw is a hash of the seed, the tick, the purpose and the place in the world, so the order in
which cells are visited cannot change it.
"""

from enum import IntEnum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import TILE

WORD = 2**64 - 1  # C++ keeps only these bits of a sum or a product.
HALF_WORD_BITS = 32
BYTE_BITS = 8
BYTE_VALUES = 1 << BYTE_BITS

_MIXER = 0xD6E8FEB86659FD93
_MIXING_ROUNDS = 2
_PURPOSES_PER_TICK = 64
_RUNS = 2048  # The places in the noise table at which a run can start.


class Purpose(IntEnum):
    """What a draw decides. Each purpose has numbers of its own."""

    SHADE = auto()
    SINK = auto()
    SPLASH = auto()
    FLOW = auto()
    SIDE = auto()
    ROLL = auto()
    PRESSURE = auto()
    CATCH = auto()
    AGE = auto()
    FLAMES = auto()
    YIELD = auto()
    REACT = auto()
    BLAST = auto()
    EMIT = auto()
    DISPLACE = auto()


def mix(value: Any) -> Any:
    """Scrambles the bits of an int, or of an array of uint64."""
    for _ in range(_MIXING_ROUNDS):
        value = ((value ^ value >> HALF_WORD_BITS) * _MIXER) & WORD
    return value ^ value >> HALF_WORD_BITS


def pick(draw: Any, choices: range, *, byte: int) -> Any:
    """One of `choices`, by the bits of a draw from its `byte`th byte up. It takes arrays too.

    One draw serves several decisions, each of which starts at a byte of its own.
    """
    return choices.start + (draw >> BYTE_BITS * byte) % len(choices)


def _noise_table() -> NDArray[np.uint8]:
    """Shuffled bytes. Each value comes equally often, so that chances are exact."""
    table = [i % BYTE_VALUES for i in range(_RUNS)]
    for i in range(_RUNS - 1, 0, -1):
        other = mix(i) % (i + 1)
        table[i], table[other] = table[other], table[i]
    return np.array(table + table[:TILE], np.uint8)


_NOISE = _noise_table()
_NOISE_RUNS = np.lib.stride_tricks.sliding_window_view(_NOISE, TILE)


class Dice:
    """The draws for one purpose in one tick, in a window whose corner is at (left, top)."""

    def __init__(self, seed: int, tick: int, purpose: Purpose, left: int, top: int) -> None:
        self._key: int = (
            mix((mix(seed) + tick * _PURPOSES_PER_TICK + purpose) & WORD)
            + (top << HALF_WORD_BITS)
            + left
        ) & WORD

    def bits(self, x: int, y: int) -> int:
        """64 random bits for one cell."""
        return int(mix((self._key + (y << HALF_WORD_BITS) + x) & WORD))

    def byte(self, x: int, y: int) -> int:
        """A random byte for one cell.

        One hash serves a whole row of a tile. It picks two runs of the noise table, and a cell's
        byte is the exclusive or of its place in each.
        """
        drawn = self.bits(x - x % TILE, y)
        return int(
            _NOISE[drawn % _RUNS + x % TILE] ^ _NOISE[(drawn >> HALF_WORD_BITS) % _RUNS + x % TILE]
        )

    def bytes(self, width: int, height: int) -> NDArray[np.int32]:
        """`byte` for every cell of the window."""
        rows = np.arange(height, dtype=np.uint64)[:, None]
        drawn = mix(
            np.uint64(self._key)
            + (rows << HALF_WORD_BITS)
            + np.arange(0, width, TILE, dtype=np.uint64)
        )
        noise = _NOISE_RUNS[drawn % _RUNS] ^ _NOISE_RUNS[(drawn >> HALF_WORD_BITS) % _RUNS]
        result: NDArray[np.int32] = noise.reshape(height, -1)[:, :width].astype(np.int32)
        return result
