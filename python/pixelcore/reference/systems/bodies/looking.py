"""What is read from a body's pixels: its collider and its colours."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.reference.systems.bodies.body_arrays import (
    BodyArrays,
    Box,
)
from pixelcore.reference.systems.geometry import convex_pieces

_ALPHA = 3


def collider(arrays: BodyArrays, row: int) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """The convex pieces that cover a body's pixels, from the centre of its grid.

    They cover gaps of one pixel too. No body fits into those, and they would make many more pieces.
    """
    body = arrays.rows[row]
    width, height = int(body["width"]), int(body["height"])
    solid = arrays.pixels_of(body)["material"].reshape(height, width) != 0
    covered = solid.astype(np.uint8)
    covered[1:-1] |= solid[:-2] & solid[2:]
    covered[:, 1:-1] |= solid[:, :-2] & solid[:, 2:]
    vertices, starts = convex_pieces(covered)
    return vertices - np.array((width / 2, height / 2), np.float32), starts


def paint_colors(arrays: BodyArrays, x: int, y: int, image: NDArray[np.uint8]) -> None:
    """Paints the shown pixels that have a colour of their own into an image at (x, y)."""
    box = Box(x, y, x + image.shape[1], y + image.shape[0]).within(arrays.window)
    colors = arrays.pixels["color"][arrays.owner[box.slices]]
    rows, columns = np.nonzero(colors[..., _ALPHA])
    image[rows + box.top - y, columns + box.left - x] = colors[rows, columns]
