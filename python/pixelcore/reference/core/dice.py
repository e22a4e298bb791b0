"""The twin of cpp/grid/dice.hpp."""

from enum import IntEnum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

_WORD = 2**64 - 1
_RUNS = 2048


class Purpose(IntEnum):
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
    """Takes an int or an array of uint64."""
    for _ in range(2):
        value = ((value ^ value >> 32) * 0xD6E8FEB86659FD93) & _WORD
    return value ^ value >> 32


def _noise_table() -> NDArray[np.uint8]:
    table = [i % 256 for i in range(_RUNS)]
    for i in range(_RUNS - 1, 0, -1):
        other = mix(i) % (i + 1)
        table[i], table[other] = table[other], table[i]
    return np.array(table + table[:32], np.uint8)


_NOISE = _noise_table()
_NOISE_RUNS = np.lib.stride_tricks.sliding_window_view(_NOISE, 32)


class Dice:
    def __init__(self, seed: int, tick: int, purpose: Purpose, left: int, top: int) -> None:
        self._key: int = (
            mix((mix(seed) + tick * 64 + purpose) & _WORD) + (top << 32) + left
        ) & _WORD

    def bits(self, x: int, y: int) -> int:
        return int(mix((self._key + (y << 32) + x) & _WORD))

    def byte(self, x: int, y: int) -> int:
        drawn = self.bits(x & ~31, y)
        return int(_NOISE[drawn % _RUNS + x % 32] ^ _NOISE[(drawn >> 32) % _RUNS + x % 32])

    def bytes(self, width: int, height: int) -> NDArray[np.int32]:
        """`byte` for every cell of the window."""
        rows = np.arange(height, dtype=np.uint64)[:, None]
        drawn = mix(np.uint64(self._key) + (rows << 32) + np.arange(0, width, 32, dtype=np.uint64))
        noise = _NOISE_RUNS[drawn % _RUNS] ^ _NOISE_RUNS[(drawn >> 32) % _RUNS]
        result: NDArray[np.int32] = noise.reshape(height, -1)[:, :width].astype(np.int32)
        return result
