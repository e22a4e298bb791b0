"""Writes pictures and animations, whole or not at all, holding only a few frames at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image

from pixelcore.core import checks
from pixelcore.errors import BadValueError
from pixelcore.media.apng import write_apng
from pixelcore.media.files import destination, replacing
from pixelcore.media.frames import Frame, flattened
from pixelcore.media.gif import write_gif
from pixelcore.media.mp4 import require_encoder, write_mp4
from pixelcore.media.webp import write_webp

_WRITERS = {".gif": write_gif, ".png": write_apng, ".apng": write_apng, ".webp": write_webp}
_PICTURE_SUFFIXES = (".png", ".webp", ".gif", ".bmp", ".jpg", ".jpeg")
_MAX_SIDE = 65_500
_SMALLER_MAX_SIDES = {".webp": 16_383, ".mp4": 16_384}


def check(path: checks.PathLike, *, fps: float = 30) -> Path:
    """Refuses an animation that could never be written, before any frame is made for it."""
    checks.number("fps", fps, 0.01, 1000)
    target = destination(path, (*_WRITERS, ".mp4"))
    if target.suffix.lower() == ".mp4":
        require_encoder(target)
    return target


def check_picture(path: checks.PathLike) -> Path:
    return destination(path, _PICTURE_SUFFIXES)


def write_animation(path: checks.PathLike, frames: Iterable[Frame], *, fps: float) -> None:
    """Writes an MP4, or a looping GIF, APNG or WebP.

    An MP4 and a GIF are opaque, and a GIF keeps at most 50 frames a second.
    """
    target = check(path, fps=fps)
    with replacing(target) as scratch:
        checked = _checked(frames, target)
        first = next(checked, None)
        if first is None:
            raise BadValueError(f"cannot write {target}: an animation needs at least one frame")
        suffix, all_frames = target.suffix.lower(), chain([first], checked)
        if suffix == ".mp4":
            write_mp4(scratch, all_frames, float(fps))
        else:
            with scratch.open("wb") as file:
                _WRITERS[suffix](file, all_frames, float(fps))


def write_picture(path: checks.PathLike, rgba: Frame) -> None:
    """PNG and WebP are exact. The other formats show what is transparent over black."""
    target = check_picture(path)
    (frame,) = _checked([rgba], target)
    exact = target.suffix.lower() in (".png", ".webp")
    with replacing(target) as scratch:
        image = Image.fromarray(frame) if exact else Image.fromarray(flattened(frame)[..., :3])
        image.save(scratch, lossless=True, exact=True, quality=90)


def _checked(frames: Iterable[Frame], target: Path) -> Iterator[Frame]:
    limit = _SMALLER_MAX_SIDES.get(target.suffix.lower(), _MAX_SIDE)
    shape = None
    for given in frames:
        frame = np.array(given, order="C")  # A copy, since the caller may draw over its own.
        shape = shape or frame.shape
        if frame.dtype != np.uint8 or frame.shape[2:] != (4,) or frame.size == 0:
            problem = f"a frame must be RGBA uint8, not {frame.dtype} of shape {frame.shape}"
        elif frame.shape != shape:
            problem = f"a frame has the shape {frame.shape}, but the first had {shape}"
        elif max(shape) > limit:
            problem = f"it is {shape[1]}×{shape[0]}, and the format's limit is {limit:,} a side"
        else:
            yield frame
            continue
        raise BadValueError(f"cannot write {target}: {problem}")
