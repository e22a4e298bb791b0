"""Animated WebP, in its lossless form: the lossy one smears single pixels."""

import io
import struct
from collections.abc import Iterator
from typing import BinaryIO

from PIL import Image

from pixelcore.media.frames import Frame, delta_between, timed

_ANIMATED_WITH_ALPHA = 0x12
_BLEND, _REPLACE = 0, 2
_RIFF_HEADER_SIZE = 12


def write_webp(file: BinaryIO, frames: Iterator[Frame], fps: float) -> None:
    before = None
    for frame, milliseconds in timed(frames, fps, units_per_second=1000, shortest=11):
        if before is None:
            file.write(b"RIFF\0\0\0\0WEBP")
            file.write(_riff_chunk(b"VP8X", struct.pack("<I", _ANIMATED_WITH_ALPHA) + _size(frame)))
            file.write(_riff_chunk(b"ANIM", bytes(6)))  # No background colour, and endless loops.
        delta = delta_between(before, frame, align=2)
        still = io.BytesIO()
        Image.fromarray(delta.pixels).save(still, "WEBP", lossless=True, method=2, quality=50)
        head = _uint24(delta.x // 2, delta.y // 2) + _size(delta.pixels) + _uint24(milliseconds)
        mode = bytes([_BLEND if delta.blends else _REPLACE])
        file.write(_riff_chunk(b"ANMF", head + mode + still.getvalue()[_RIFF_HEADER_SIZE:]))
        before = frame
    size = file.tell() - 8
    file.seek(4)
    file.write(struct.pack("<I", size))


def _size(pixels: Frame) -> bytes:
    return _uint24(pixels.shape[1] - 1, pixels.shape[0] - 1)


def _uint24(*values: int) -> bytes:
    return b"".join(value.to_bytes(3, "little") for value in values)


def _riff_chunk(tag: bytes, data: bytes) -> bytes:
    return tag + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)
