"""Decodes images with Pillow, keeping the depth and the transparency that it would lose."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from pixelcore.core import checks
from pixelcore.errors import (
    BadValueError,
    DamagedFileError,
    FileError,
    MissingFileError,
    PixelcoreError,
)

# Of shape (height, width) or (height, width, channels): grey or RGB, then perhaps alpha.
Samples = NDArray[Any]

# Each of these tells its size before it decodes, and none starts another program.
_FORMATS = ("PNG", "GIF", "BMP", "WebP", "JPEG", "TIFF", "TGA", "PPM", "PCX", "QOI")
_MAX_16_BIT = 65_535
# Pillow keeps only the high byte of a 16-bit colour PNG, which would turn a heightmap saved as
# RGB into terraces. Unpacking the same rows with these layouts gives the low byte.
_LOW_BYTE_LAYOUTS = {"RGB;16B": "RGB;16L", "RGBA;16B": "RGBA;16L", "LA;16B": "RGBA"}
# Pillow scales a PNG of few greys up to 8 bits, but not the grey that stands for transparent. A
# sprite that an optimiser has reduced would get a solid background.
_GREY_STEPS = {"1": 255, "L;2": 85, "L;4": 17}


def check_size(name: str, width: int, height: int, max_side: int) -> None:
    if width == 0 or height == 0:
        raise BadValueError(f"{name} is empty: it is {width}×{height}")
    if max(width, height) > max_side:
        raise BadValueError(f"{name} is {width}×{height}; the limit is {max_side:,} cells a side")
    checks.area(name, width, height)


def decode_file(path: Path, max_side: int, name: str) -> Samples:
    name = f"{name} {path}"
    # Opening a pipe would wait for ever.
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
        what = "a folder" if path.is_dir() else "not an ordinary file"
        raise FileError(f"cannot read {name}: it is {what}")
    try:
        file = path.open("rb")
    except FileNotFoundError:
        raise MissingFileError(f"{name} does not exist") from None
    except OSError as error:
        raise FileError(f"cannot read {name}: {error.strerror}") from error
    with file, _explaining(name, max_side):
        return _decode_stream(file, max_side, name)


def decode_image(image: Image.Image, max_side: int, name: str) -> Samples:
    check_size(name, image.width, image.height, max_side)
    with _explaining(name, max_side):
        file = getattr(image, "fp", None)
        if image.format == "PNG" and file and getattr(image, "tile", None) and image.tell() == 0:
            # Not loaded yet, so its file still has all that loading would lose.
            return _decode_stream(file, max_side, name)
        return _samples(image)


@contextmanager
def _explaining(name: str, max_side: int) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (PixelcoreError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise BadValueError(
            f"{name} is too large; the limit is {max_side:,} cells a side"
            f" and {min(max_side**2, checks.MAX_CELLS):,} cells in all"
        ) from None
    except Exception as error:  # Pillow's decoders raise errors of nearly every type.
        raise DamagedFileError(f"{name} is damaged: {error}") from error


def _decode_stream(file: IO[bytes], max_side: int, name: str) -> Samples:
    if file.seek(0, os.SEEK_END) == 0:
        raise DamagedFileError(f"{name} is an empty file")
    try:
        image = Image.open(file, formats=[known.upper() for known in _FORMATS])
    except UnidentifiedImageError:
        raise DamagedFileError(
            f"{name} is not an image in a known format ({', '.join(_FORMATS)}),"
            " or its header is damaged"
        ) from None
    check_size(name, image.width, image.height, max_side)
    if image.format != "PNG":
        return _samples(image)
    image.verify()  # Decoding alone ignores the checksums of the pixel data.
    return _decode_png(file)


def _decode_png(file: IO[bytes]) -> Samples:
    image: Any = Image.open(file, formats=["PNG"])
    codec, extent, offset, layout = image.tile[0]
    if layout in _GREY_STEPS and "transparency" in image.info:
        step = _GREY_STEPS[layout]
        image.info["transparency"] = (image.info["transparency"] & 255 // step) * step
    if layout not in _LOW_BYTE_LAYOUTS:
        return _samples(image)
    high = np.asarray(_upright(image))
    again: Any = Image.open(file, formats=["PNG"])
    again.tile = [(codec, extent, offset, _LOW_BYTE_LAYOUTS[layout])]
    low = np.asarray(_upright(again))
    if layout == "LA;16B":
        high, low = low[..., ::2], low[..., 1::2]
    return _with_alpha(high.astype(np.uint16) << 8 | low, image.info.get("transparency"))


def _upright(image: Image.Image) -> Image.Image:
    return ImageOps.exif_transpose(image) or image


def _samples(image: Image.Image) -> Samples:
    """The current frame, upright."""
    if image.mode.startswith(("I", "F")):
        return _deep_samples(image)
    image = _upright(image)
    if image.mode in ("L", "LA", "RGB", "RGBA") and "transparency" not in image.info:
        return np.asarray(image)
    return np.asarray(image.convert("LA" if image.mode in ("1", "La") else "RGBA"))


def _deep_samples(image: Image.Image) -> Samples:
    """Grey of 16 or 32 bits, which Pillow's `convert` would clip to 8."""
    samples = np.asarray(_upright(image))
    if image.mode == "F":
        return samples
    clipped = samples.clip(0, _MAX_16_BIT).astype(np.uint16)
    return _with_alpha(clipped, image.info.get("transparency"))


def _with_alpha(samples: NDArray[np.uint16], transparent: Any) -> Samples:
    """Adds alpha to 16-bit samples, if one colour stands for transparent."""
    if transparent is None:
        return samples
    opaque = (np.atleast_3d(samples) != np.asarray(transparent)).any(axis=2)
    return np.dstack([samples, opaque * np.uint16(_MAX_16_BIT)])
