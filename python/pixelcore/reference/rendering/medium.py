"""The twin of cpp/rendering/medium.cpp."""

from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import AIR, TILE
from pixelcore.reference.core.cells import Cells
from pixelcore.reference.rendering.colours import Matter, Numbers, lights_of
from pixelcore.rendering.lighting import BLOCK
from pixelcore.rendering.optics import DENSE, FLAGS, OPAQUE
from pixelcore.rendering.palette import Palette

# Shares of light count up to this.
WHOLE = 0xFFFF
# No beam, and no block's emission, is stronger than this.
BRIGHTEST = 0x3FFF
# The emission of a block whose face has a light of 1 in the palette.
EMISSION_GAIN = 32
# The sheets of a medium.
EMISSION, TINT, OPEN_X, OPEN_Y, SPILL = slice(0, 3), slice(3, 6), 6, 7, 8

# What passes a block when so many of its four lines hold an opaque cell.
_OPENINGS = np.array([WHOLE, 46_000, 19_000, 5_000, 0])
# What passes for each step of depth: 127/128 of what did at the step before.
_TINTS = np.array(list(accumulate(range(512), lambda tint, _: tint * 127 // 128, initial=WHOLE)))
_DEPTH_STEP = 128
_GAIN_PARTS = 16


def share_of(value: Numbers, share: Numbers | int) -> Numbers:
    return value * share >> 16


def survey(
    cells: Cells,
    palette: Palette,
    optics: NDArray[np.uint16],
    wanted: NDArray[np.bool_],
    medium: NDArray[np.uint16],
) -> None:
    """Finds how much light each block of the wanted tiles gives, and how much it lets through."""
    rows, columns = medium.shape[1:]

    def in_blocks(values: Numbers, outside: Numbers | int) -> Numbers:
        """Of shape (block row, block column, cell row, cell column, channel)."""
        padded = np.full((rows * BLOCK, columns * BLOCK, values.shape[2]), outside, np.int64)
        padded[: cells.height, : cells.width] = values
        return padded.reshape(rows, BLOCK, columns, BLOCK, -1).swapaxes(1, 2)

    table = optics.astype(np.int64)
    matter = in_blocks(table[cells.material], table[AIR])
    lights = in_blocks(lights_of(palette, Matter.in_window(cells)), 0)
    opaque = matter[..., FLAGS] & OPAQUE != 0
    dense = (matter[..., FLAGS] & DENSE != 0).sum(axis=(2, 3))[..., None]

    found = np.empty((rows, columns, len(medium)), np.int64)
    # Only the face of dense matter shines, so one row of lava gives as much light as four.
    gain = EMISSION_GAIN * _GAIN_PARTS // np.maximum(dense, BLOCK)
    found[..., EMISSION] = np.minimum(lights.sum(axis=(2, 3)) * gain // _GAIN_PARTS, BRIGHTEST)
    depths = matter[..., :FLAGS].sum(axis=(2, 3))
    found[..., TINT] = _TINTS[(depths + _DEPTH_STEP // 2) // _DEPTH_STEP]
    found[..., OPEN_X] = _OPENINGS[opaque.any(axis=3).sum(axis=2)]
    found[..., OPEN_Y] = _OPENINGS[opaque.any(axis=2).sum(axis=2)]
    # A block spills all of its light into a solid neighbour if it glows, or else its clear share.
    clear = (~opaque).sum(axis=(2, 3)) * WHOLE // BLOCK**2
    found[..., SPILL] = np.where(lights.any(axis=(2, 3, 4)), WHOLE, clear)
    chosen = wanted.repeat(TILE // BLOCK, axis=0).repeat(TILE // BLOCK, axis=1)
    medium[:, chosen] = found[chosen].T
