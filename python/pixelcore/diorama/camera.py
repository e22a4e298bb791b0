"""An orthographic camera that orbits the middle of the box."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from pixelcore.diorama.arguments import Size
from pixelcore.diorama.volume import Floats

_MARGIN = 3  # Pixels left round the box, for the outline.


@dataclass(frozen=True)
class Camera:
    extent: Size
    azimuth: float
    elevation: float
    width: int
    height: int
    pixels_per_cell: float
    drop: float = 0  # How far the middle of the box is below the middle of the picture, in cells.

    @classmethod
    def fitting(
        cls,
        extent: Size,
        azimuth: float,
        elevation: float,
        size: tuple[int, int],
        zoom: float = 1,
        heights: Floats | None = None,
    ) -> "Camera":
        """Frames the ground below `heights`, or the whole box, which sculpting cannot outgrow.

        The framing is the same at every azimuth, so that a turntable holds still.
        """
        across = math.hypot(extent[0], extent[2])
        rise, run = abs(math.sin(elevation)), math.cos(elevation)
        tall = whole_tall = across * rise + extent[1] * run
        if heights is not None:
            z, x = np.ogrid[: extent[2] + 1, : extent[0] + 1]
            radii = np.hypot(x - extent[0] / 2, z - extent[2] / 2)
            tall = across / 2 * rise + float((radii * rise + heights * run).max())
        width, height = (max(side - 2 * _MARGIN, side / 2) for side in size)
        detail = zoom * min(width / across, height / tall)
        return cls(extent, azimuth, elevation, *size, detail, (tall - whole_tall) / 2)

    @classmethod
    def enclosing(
        cls, extent: Size, azimuth: float, elevation: float, pixels_per_cell: float
    ) -> "Camera":
        """With a picture just large enough for the box from this one direction."""
        corners = np.array(list(product((0, 1), repeat=3))) * extent
        spans = np.ptp(corners @ _axes(azimuth, elevation)[:2].T, axis=0) * pixels_per_cell
        width, height = (math.ceil(side) + 2 * _MARGIN for side in spans)
        return cls(extent, azimuth, elevation, width, height, pixels_per_cell)

    @property
    def towards(self) -> Floats:
        """The direction from the diorama to the camera."""
        return np.asarray(-_axes(self.azimuth, self.elevation)[2], np.float32)

    @property
    def projection(self) -> Floats:
        """Takes (x, y, z, 1) to pixels right, pixels down and cells away."""
        rows = _axes(self.azimuth, self.elevation)
        rows[:2] *= self.pixels_per_cell
        middle = self.width / 2, self.height / 2 + self.drop * self.pixels_per_cell, 0
        shift = middle - (rows * self.extent).sum(axis=1) / 2
        return np.column_stack([rows, shift]).astype(np.float32)


def _axes(azimuth: float, elevation: float) -> NDArray[np.float64]:
    """Right, down and away. At an azimuth of 0 the camera is on the side of high z."""
    sin, cos = math.sin(azimuth), math.cos(azimuth)
    rise, run = math.sin(elevation), math.cos(elevation)
    return np.array(
        [[cos, 0, -sin], [sin * rise, -run, cos * rise], [-sin * run, -rise, -cos * run]]
    )
