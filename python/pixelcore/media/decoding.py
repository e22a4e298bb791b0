"""Gets true samples out of Pillow, which alone would lose depth and misplace colour keys."""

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
_SIGNATURES = (b"\x89PNG", b"GIF8", b"BM", b"\xff\xd8\xff")
_PNG_DEPTH_OFFSET = 24
# Pillow keeps the high byte of 16-bit colour. Unpacking the same rows as these gives the low one.
_LOW_BYTE_LAYOUTS = {"RGB;16B": "RGB;16L", "RGBA;16B": "RGBA;16L", "LA;16B": "RGBA"}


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
        kind = "a folder" if path.is_dir() else "not an ordinary file"
        raise FileError(f"cannot read {name}: it is {kind}")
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
        samples = _samples(image)
        return _with_key(samples, _key_after_loading(samples, _colour_key(image)))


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
    except Exception as error:  # Pillow's decoders raise nearly every kind.
        raise DamagedFileError(f"{name} is damaged: {error}") from error


def _decode_stream(file: IO[bytes], max_side: int, name: str) -> Samples:
    file.seek(0)
    header = file.read(32)
    if not header:
        raise DamagedFileError(f"{name} is an empty file")
    try:
        image = Image.open(file, formats=[known.upper() for known in _FORMATS])
    except UnidentifiedImageError:
        if header.startswith(_SIGNATURES) or header[8:12] == b"WEBP":
            raise DamagedFileError(f"{name} is damaged: its header cannot be read") from None
        raise DamagedFileError(
            f"{name} is not an image in a known format ({', '.join(_FORMATS)})"
        ) from None
    check_size(name, image.width, image.height, max_side)
    if image.format != "PNG":
        return _with_key(_samples(image), _colour_key(image))
    image.verify()  # Decoding alone ignores the checksums of the pixel data.
    return _decode_png(file, header[_PNG_DEPTH_OFFSET])


def _decode_png(file: IO[bytes], depth: int) -> Samples:
    image: Any = Image.open(file, formats=["PNG"])
    codec, box, offset, layout = image.tile[0]
    samples, key = _samples(image), _colour_key(image)
    if layout in _LOW_BYTE_LAYOUTS:
        image = Image.open(file, formats=["PNG"])
        image.tile = [(codec, box, offset, _LOW_BYTE_LAYOUTS[layout])]
        low = _samples(image)
        if layout == "LA;16B":
            samples, low = low[..., ::2], low[..., 1::2]
        samples = samples.astype(np.uint16) << 8 | low
    elif key is not None and depth < 8:
        brightest = 2**depth - 1
        key = (key & brightest) * (255 // brightest)
    return _with_key(samples, key)


def _samples(image: Image.Image) -> Samples:
    """The first frame, upright, without its colour key."""
    image = ImageOps.exif_transpose(image) or image
    if image.mode.startswith("I"):
        return np.asarray(image).clip(0, 65_535).astype(np.uint16)
    if image.mode in ("L", "LA", "RGB", "RGBA", "F"):
        return np.asarray(image)
    return np.asarray(image.convert({"1": "L", "La": "LA"}.get(image.mode, "RGBA")))


def _colour_key(image: Image.Image) -> Any:
    """The colour that stands for transparent. Pillow gets those of palettes right by itself."""
    keyed = image.mode in ("1", "L", "RGB") or image.mode.startswith("I")
    key = image.info.get("transparency") if keyed else None
    return 255 if key and image.mode == "1" else key


def _key_after_loading(samples: Samples, key: Any) -> Any:
    """A loaded image has forgotten its depth, so a key that no pixel matches is scaled to fit."""
    if key is None or samples.dtype != np.uint8:
        return key
    if samples.ndim == 3:
        return np.right_shift(key, 8) if np.max(key) > 255 else key
    for step in (85, 17):
        if key * step <= 255 and not (samples % step).any():
            return key * step
    return key


def _with_key(samples: Samples, key: Any) -> Samples:
    if key is None:
        return samples
    opaque = (np.atleast_3d(samples) != np.asarray(key)).any(axis=2)
    return np.dstack([samples, opaque.astype(samples.dtype) * np.iinfo(samples.dtype).max])
