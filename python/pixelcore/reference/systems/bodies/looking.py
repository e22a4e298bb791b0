"""What is read from a body's pixels: its weight, its collider and its colours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.reference.core.cells import Cells
from pixelcore.reference.systems.bodies.body_arrays import (
    BodyArrays,
    Box,
)
from pixelcore.reference.systems.geometry import convex_pieces

_ALPHA = 3


class Weighing(NamedTuple):
    """Sums over a body's pixels, where x and y count half cells from the centre of its grid."""

    pixels: int
    commonest_material: int
    density: int
    density_x: int
    density_y: int
    density_squared_distance: int


def weigh(cells: Cells, arrays: BodyArrays, row: int) -> Weighing:
    """The sums from which a body's mass, centre and inertia follow."""
    body = arrays.rows[row]
    materials = arrays.pixels_of(body)["material"].reshape(body["height"], body["width"])
    rows, columns = np.nonzero(materials)
    x, y = 2 * columns + 1 - body["width"], 2 * rows + 1 - body["height"]
    density = cells.rules.materials["density"][materials[rows, columns]].astype(np.int64)
    commonest = np.bincount(materials[rows, columns], minlength=1).argmax()
    return Weighing(
        pixels=len(rows),
        commonest_material=int(commonest),
        density=int(density.sum()),
        density_x=int((density * x).sum()),
        density_y=int((density * y).sum()),
        density_squared_distance=int((density * (x * x + y * y)).sum()),
    )


def collider(arrays: BodyArrays, row: int) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """The convex pieces that cover a body's pixels, from the centre of its grid."""
    body = arrays.rows[row]
    width, height = int(body["width"]), int(body["height"])
    vertices, starts = convex_pieces(arrays.pixels_of(body)["material"].reshape(height, width))
    return vertices - np.array((width / 2, height / 2), np.float32), starts


def paint_colors(arrays: BodyArrays, x: int, y: int, image: NDArray[np.uint8]) -> None:
    """Paints the shown pixels that have a colour of their own into an image at (x, y)."""
    box = Box(x, y, x + image.shape[1], y + image.shape[0]).within(arrays.window)
    colors = arrays.pixels["color"][arrays.owner[box.slices]]
    rows, columns = np.nonzero(colors[..., _ALPHA])
    image[rows + box.top - y, columns + box.left - x] = colors[rows, columns]
