"""Decodes images with Pillow, keeping the depth and the transparency that it would lose."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, TiffImagePlugin, UnidentifiedImageError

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

# A game spawns the same few sprites again and again, and decoding one takes longer than the spawn.
# They are known by their contents, so a file that has changed is decoded afresh.
_SMALL_FILE, _MOST_REMEMBERED = 1 << 14, 128
_decoded: dict[bytes, Samples] = {}


def check_size(name: str, width: int, height: int, max_side: int) -> None:
    if width == 0 or height == 0:
        raise BadValueError(f"{name} is empty: it is {width}×{height}")
    if max(width, height) > max_side:
        raise BadValueError(f"{name} is {width}×{height}; the limit is {max_side:,} cells a side")
    checks.area(name, width, height)


def decode_file(path: Path, max_side: int, name: str) -> Samples:
    name = f"{name} {path}"
    # Opening a pipe would wait for ever.
    if not os.path.isfile(path) and os.path.exists(path):  # noqa: PTH110, PTH113
        what = "a folder" if path.is_dir() else "not an ordinary file"
        raise FileError(f"cannot read {name}: it is {what}")
    try:
        file = path.open("rb")
    except FileNotFoundError:
        raise MissingFileError(f"{name} does not exist") from None
    except OSError as error:
        raise FileError(f"cannot read {name}: {error.strerror}") from error
    with file, _explaining(name, max_side):
        start = file.read(_SMALL_FILE + 1)
        if len(start) > _SMALL_FILE:
            return _decode_stream(file, max_side, name)
        samples = _decoded.get(start)
        if samples is None or max(samples.shape[:2]) > max_side:
            samples = _decode_stream(BytesIO(start), max_side, name)
            _remember(start, samples)
        return samples


def _remember(contents: bytes, samples: Samples) -> None:
    if samples.nbytes <= _SMALL_FILE:
        samples.flags.writeable = False
        if len(_decoded) >= _MOST_REMEMBERED:
            _decoded.clear()
        _decoded[contents] = samples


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
        yield
    except (PixelcoreError, MemoryError):
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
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
    """Grey of 16 or 32 bits, which Pillow's `convert` would clip to 8.

    Such an image does not say what white is. Values that fit a usual scale are read on it.
    Otherwise the scale is widened to hold them all, and they are given as shares of it.
    """
    samples = np.asarray(_upright(image))
    if image.mode == "I" and _is_unsigned_tiff(image):
        samples = samples.view(np.uint32)
    low, high = samples.min().item(), samples.max().item()
    if not np.isfinite([low, high]).all():
        return samples  # The caller refuses it, as it does an array.
    if image.mode != "F" and low >= 0 and high <= _MAX_16_BIT:
        return _with_alpha(samples.astype(np.uint16), image.info.get("transparency"))
    usual_white = _MAX_16_BIT if image.mode != "F" else 255 if high >= 2 else 1
    if low >= 0 and high <= usual_white:
        return samples
    black, white = min(low, 0), max(high, usual_white)
    return (samples.astype(np.float64) - black) / (white - black)


def _is_unsigned_tiff(image: Image.Image) -> bool:
    """Pillow reads 32-bit integers as signed, even from a file that says they are not."""
    if not isinstance(image, TiffImagePlugin.TiffImageFile):
        return False
    unsigned = (1,)
    return bool(image.tag_v2.get(TiffImagePlugin.SAMPLEFORMAT, unsigned) == unsigned)


def _with_alpha(samples: NDArray[np.uint16], transparent: Any) -> Samples:
    """Adds alpha to 16-bit samples, if one colour stands for transparent."""
    if transparent is None:
        return samples
    opaque = (np.atleast_3d(samples) != np.asarray(transparent)).any(axis=2)
    return np.dstack([samples, opaque * np.uint16(_MAX_16_BIT)])
