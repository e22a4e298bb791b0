"""Samples from a user's function or heightmap."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from pixelcore.core import checks
from pixelcore.diorama.arguments import Size
from pixelcore.diorama.volume import Floats, empty_samples, slabs
from pixelcore.errors import BadTypeError, BadValueError
from pixelcore.media import images

Doubles = NDArray[np.float64]
Field = Callable[[Doubles, Doubles, Doubles], ArrayLike]

# Far enough inside float32's range that differences of samples cannot overflow.
_LARGEST = 1e30
_NUMBERS = "an array of real numbers"


def sample_field(size: Size, field: Field) -> Floats:
    if not callable(field):
        raise BadTypeError(f"field must be a function of x, y and z, not {checks.shown(field)}")
    samples = empty_samples(size)
    xs, ys, zs = (np.arange(side + 1.0) for side in size)
    for slab in slabs(size):
        x, y, z = np.meshgrid(xs, ys, zs[slab], indexing="ij")
        values = checks.array("what field returns", field(x, y, z), "iuf", _NUMBERS)
        if values.shape != x.shape:
            raise BadValueError(
                f"field returned the shape {values.shape}; it must match its arguments' {x.shape}"
            )
        if not np.isfinite(values).all():
            i, j, k = np.argwhere(~np.isfinite(values))[0]
            value = "NaN" if np.isnan(values[i, j, k]) else values[i, j, k]
            raise BadValueError(
                f"field returned {value} at ({i}, {j}, {slab.start + k}); values must be finite"
            )
        samples[slab] = np.clip(values.astype(np.float64), -_LARGEST, _LARGEST).transpose(2, 0, 1)
    return samples


def sample_heightmap(size: Size, heightmap: Any, white: float) -> Floats:
    heights = _resized(_read_heights(heightmap, white), size[2] + 1, size[0] + 1)
    samples = empty_samples(size)
    np.subtract(np.arange(size[1] + 1), heights[..., None], out=samples)
    return samples


def _read_heights(source: Any, white: float) -> Doubles:
    """In cells. Pictures, and floats from 0 to 1, are shares of `white`."""
    if not isinstance(source, np.ndarray | list | tuple):
        return images.read_heights(source) * white
    values = checks.array("heightmap", source, "biuf", _NUMBERS)
    if values.ndim == 3 or (values.dtype.kind in "bu" and values.itemsize <= 2):
        return images.read_heights(values) * white
    if values.ndim != 2 or values.size == 0:
        raise BadValueError(f"heightmap must have rows and columns, not the shape {values.shape}")
    checks.area("heightmap", values.shape[1], values.shape[0])
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        value = "NaN" if np.isnan(values[row, column]) else values[row, column]
        raise BadValueError(f"heightmap[{row}, {column}] is {value}; heights must be finite")
    heights = np.clip(values.astype(np.float64), -_LARGEST, _LARGEST)
    are_shares = values.dtype.kind == "f" and heights.min() >= 0 and heights.max() <= 1
    return heights * white if are_shares else heights


def _resized(heights: Doubles, rows: int, columns: int) -> Doubles:
    """Stretched from corner to corner, with detail that is too fine averaged away."""
    factors = max(1, heights.shape[1] // columns), max(1, heights.shape[0] // rows)
    if factors != (1, 1):
        heights = np.asarray(Image.fromarray(heights.astype(np.float32)).reduce(factors), float)
    for count in (rows, columns):
        at = np.linspace(0, len(heights) - 1, count)
        low = heights[np.floor(at).astype(int)]
        heights = (low + (heights[np.ceil(at).astype(int)] - low) * (at % 1)[:, None]).T
    return heights
