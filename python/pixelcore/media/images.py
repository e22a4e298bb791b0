"""The one door for users' images: paths, Pillow images, arrays and masks."""

from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from pixelcore.core import checks
from pixelcore.errors import BadTypeError, BadValueError
from pixelcore.media.decoding import Samples, check_size, decode_file, decode_image

ImageSource: TypeAlias = checks.PathLike | Image.Image | ArrayLike

_ENCODED = (str, bytes, PathLike, Image.Image)
_LUMA_THOUSANDTHS = (299, 587, 114)


def read_rgba(
    source: ImageSource, *, max_side: int = checks.MAX_SIDE, name: str = "image"
) -> NDArray[np.uint8]:
    """A new C-contiguous (height, width, 4) array. A mask is opaque white where it is set.

    Arrays of integers run to 255, or to 65,535 if they are uint16 and hold more than 255. Arrays
    of floats run to 1, or to 255 if they hold 2 or more.
    """
    samples, full = _read(source, max_side, name)
    height, width, channels = samples.shape
    if channels == 4 and samples.dtype == np.uint8:
        return np.array(samples, order="C")
    rgba = np.full((height, width, 4), 255, np.uint8)
    if not isinstance(source, _ENCODED):
        if is_mask(source):
            rgba *= samples != 0
            return rgba
        if full == 65_535 and samples.max() <= 255:
            full = 255
    if full == 65_535:
        samples = samples >> 8
    elif samples.dtype.kind in "fb":
        samples = np.rint(samples * np.float32(255 / full))
    rgba[..., :3] = samples[..., : 1 if channels < 3 else 3]
    if channels in (2, 4):
        rgba[..., 3] = samples[..., -1]
    return rgba


def is_mask(source: ImageSource) -> bool:
    """Whether a readable source is a shape with no colours: a 2D array of only 0 and 1."""
    if isinstance(source, _ENCODED):
        return False
    array = np.asarray(source)
    return array.ndim == 2 and (array.dtype == bool or bool(((array == 0) | (array == 1)).all()))


def read_heights(
    source: ImageSource, *, max_side: int = checks.MAX_SIDE, name: str = "heightmap"
) -> NDArray[np.float64]:
    """Brightness from 0 to 1, of shape (height, width), at the source's own depth."""
    samples, full = _read(source, max_side, name)
    if samples.shape[2] < 3:
        return np.ascontiguousarray(samples[..., 0], np.float64) / full
    # Whole weights keep a grey stored as RGB exactly what it is as one channel.
    heights = np.zeros(samples.shape[:2])
    for channel, weight in enumerate(_LUMA_THOUSANDTHS):
        heights += samples[..., channel] * np.float64(weight)
    return heights / (1000 * full)


def _read(source: Any, max_side: int, name: str) -> tuple[Samples, int]:
    """Samples of shape (height, width, 1 to 4), and the value that stands for full brightness."""
    if isinstance(source, Image.Image):
        samples = decode_image(source, max_side, name)
    elif isinstance(source, _ENCODED):
        samples = decode_file(checks.path(name, source), max_side, name)
    else:
        samples = _as_array(source, max_side, name)
    return np.atleast_3d(samples), _full_scale(samples, name)


def _as_array(source: Any, max_side: int, name: str) -> Samples:
    try:
        array = np.asarray(source)
    except (TypeError, ValueError):
        array = np.asarray(None)
    if array.ndim == 0 or array.dtype.kind not in "buif":
        raise BadTypeError(
            f"{name} must be a file path, a Pillow image or an array of numbers,"
            f" not {checks.shown(source)}"
        )
    if array.ndim != 2 and not (array.ndim == 3 and 1 <= array.shape[2] <= 4):
        raise BadValueError(
            f"{name} must have the shape (height, width) or (height, width, 1 to 4 channels),"
            f" not {array.shape}"
        )
    check_size(name, array.shape[1], array.shape[0], max_side)
    return array


def _full_scale(samples: Samples, name: str) -> int:
    kind = samples.dtype.kind
    if kind == "b":
        return 1
    if kind == "u" and samples.itemsize <= 2:
        return (1 << 8 * samples.itemsize) - 1
    low, high = samples.min().item(), samples.max().item()
    if not np.isfinite([low, high]).all():
        raise BadValueError(f"{name} holds a value that is not finite")
    # A float image that overshoots 1 a little is a mistake, not a nearly black image.
    if low < 0 or high > 255 or 1 < high < 2:
        raise BadValueError(
            f"{name} holds values from {low:g} to {high:g}; they must be from 0 to 255,"
            " from 0 to 1 as floats, or from 0 to 65,535 as uint16"
        )
    return 1 if kind == "f" and high <= 1 else 255
