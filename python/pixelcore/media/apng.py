"""Animated PNG, which is exact."""

import io
import struct
import zlib
from collections.abc import Iterator
from fractions import Fraction
from typing import BinaryIO

from PIL import Image

from pixelcore.media.frames import Frame, patch_between

_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def write_apng(file: BinaryIO, frames: Iterator[Frame], fps: float) -> None:
    # Both terms of the delay must fit in 16 bits.
    delay = Fraction(1 / fps).limit_denominator(int(65_535 * min(fps, 1)))
    before, count, sequence, count_offset = None, 0, 0, 0
    for frame in frames:
        patch = patch_between(before, frame)
        header, data = _compress(patch.pixels)
        if before is None:
            file.write(_SIGNATURE + _chunk(b"IHDR", header))
            count_offset = file.tell()
            file.write(_frame_count(0))
        height, width, _ = patch.pixels.shape
        place = struct.pack(">5I", sequence, width, height, patch.x, patch.y)
        timing = struct.pack(">HHBB", delay.numerator, delay.denominator, 0, patch.blends)
        file.write(_chunk(b"fcTL", place + timing))
        if before is None:
            file.write(_chunk(b"IDAT", data))
        else:
            sequence += 1
            file.write(_chunk(b"fdAT", struct.pack(">I", sequence) + data))
        before, count, sequence = frame, count + 1, sequence + 1
    file.write(_chunk(b"IEND", b""))
    file.seek(count_offset)
    file.write(_frame_count(count))


def _frame_count(count: int) -> bytes:
    return _chunk(b"acTL", struct.pack(">II", count, 0))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _compress(pixels: Frame) -> tuple[bytes, bytes]:
    """The header and the pixel data of a still PNG."""
    still = io.BytesIO()
    Image.fromarray(pixels).save(still, "PNG")
    still.seek(len(_SIGNATURE))
    chunks: dict[bytes, list[bytes]] = {}
    while head := still.read(8):
        size, kind = struct.unpack(">I4s", head)
        chunks.setdefault(kind, []).append(still.read(size + 4)[:size])
    return chunks[b"IHDR"][0], b"".join(chunks[b"IDAT"])
