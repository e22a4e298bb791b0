"""The twin of cpp/rendering/compose.cpp."""

import numpy as np

from pixelcore.media.frames import Frame
from pixelcore.reference.core.cells import Cells
from pixelcore.reference.rendering.colours import Numbers, with_alpha


def compose(
    cells: Cells, drawn: Frame, x: int, y: int, scale: int, background: Frame | None, picture: Frame
) -> None:
    """Enlarges what was drawn, whose corner is at the picture's cell (x, y), over a background.

    The drawn colours are multiplied by their alpha. With no background they are taken as they are.
    """
    whole = np.zeros((picture.shape[0] // scale, picture.shape[1] // scale, 4), np.int64)
    whole[y : y + drawn.shape[0], x : x + drawn.shape[1]] = drawn
    over = whole.repeat(scale, axis=0).repeat(scale, axis=1)
    if background is None:
        picture[:] = over
        return
    under = np.full(picture.shape, 255, np.int64)
    under[..., : background.shape[2]] = background
    under = _times(with_alpha(under, 255), under[..., 3:])
    # Straight alpha cannot add light, so a glow is made as opaque as it is bright.
    over[..., 3] = over.max(axis=2)
    both = over + _times(under, 255 - over[..., 3:])
    alpha = both[..., 3:]
    picture[..., :3] = (both[..., :3] * 255 + alpha // 2) // np.maximum(alpha, 1)
    picture[..., 3:] = alpha


def _times(a: Numbers, b: Numbers) -> Numbers:
    """The product of two bytes, over 255 and rounded."""
    return (a * b + 127) // 255
