"""The odds that a gas drifts right rather than left: the twin of cpp/automaton/draught.hpp.

They come in uneven waves across the world, which rise about as fast as a gas does, and so gather
flames into tongues and smoke into wisps.
"""

import numpy as np
from numpy.typing import NDArray

from pixelcore.reference.core.cells import Cells
from pixelcore.reference.core.dice import BYTE_VALUES, WORD, mix

EVEN_ODDS = BYTE_VALUES // 2
_SWELL_LENGTHS = (7, 10, 5, 9, 6, 11, 8, 5, 10, 7, 9, 6, 11, 8, 7, 9)
_SWELL_STRENGTH = 224  # The middle of a swell shifts the odds by half of this.
_GUST_ROWS = 8  # This many rows share their place in the waves.
_RISE_ROWS, _RISE_TICKS = 3, 4

# Each swell to the right is followed by its like to the left, so there is no net wind.
_WAVES: NDArray[np.int64] = np.array(
    [
        EVEN_ODDS + sign * (_SWELL_STRENGTH * min(n, length - n) // length)
        for length in _SWELL_LENGTHS
        for sign in (1, -1)
        for n in range(length)
    ]
)


def draught(cells: Cells, tick: int) -> NDArray[np.int64]:
    """The odds for each cell, out of 256."""
    risen = tick * _RISE_ROWS // _RISE_TICKS
    gusts = ((cells.top + y + risen) // _GUST_ROWS for y in range(cells.height))
    phases = np.array([mix((cells.seed + gust) & WORD) % len(_WAVES) for gust in gusts])
    places = phases[:, None] + cells.left + np.arange(cells.width)
    odds: NDArray[np.int64] = _WAVES[places % len(_WAVES)]
    return odds
