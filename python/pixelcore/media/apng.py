"""Animated PNG, which is exact."""

import io
import struct
import zlib
from collections.abc import Iterator
from fractions import Fraction
from typing import BinaryIO

from PIL import Image

from pixelcore.media.frames import Frame, delta_between

_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def write_apng(file: BinaryIO, frames: Iterator[Frame], fps: float) -> None:
    # Both terms of the delay must fit in 16 bits.
    delay = Fraction(1 / fps).limit_denominator(int(65_535 * min(fps, 1)))
    before, count, sequence, count_offset = None, 0, 0, 0
    for frame in frames:
        delta = delta_between(before, frame)
        header, data = _compress(delta.pixels)
        if before is None:
            file.write(_SIGNATURE + _png_chunk(b"IHDR", header))
            count_offset = file.tell()
            file.write(_frame_count(0))
        height, width, _ = delta.pixels.shape
        place = struct.pack(">5I", sequence, width, height, delta.x, delta.y)
        timing = struct.pack(">HHBB", delay.numerator, delay.denominator, 0, delta.blends)
        file.write(_png_chunk(b"fcTL", place + timing))
        if before is None:
            file.write(_png_chunk(b"IDAT", data))
        else:
            sequence += 1
            file.write(_png_chunk(b"fdAT", struct.pack(">I", sequence) + data))
        before, count, sequence = frame, count + 1, sequence + 1
    file.write(_png_chunk(b"IEND", b""))
    file.seek(count_offset)
    file.write(_frame_count(count))


def _frame_count(count: int) -> bytes:
    return _png_chunk(b"acTL", struct.pack(">II", count, 0))


def _png_chunk(tag: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + tag + data + struct.pack(">I", zlib.crc32(tag + data))


def _compress(pixels: Frame) -> tuple[bytes, bytes]:
    """The header and the pixel data of a still PNG."""
    still = io.BytesIO()
    Image.fromarray(pixels).save(still, "PNG")
    still.seek(len(_SIGNATURE))
    by_tag: dict[bytes, list[bytes]] = {}
    while head := still.read(8):
        size, tag = struct.unpack(">I4s", head)
        by_tag.setdefault(tag, []).append(still.read(size + 4)[:size])
    return by_tag[b"IHDR"][0], b"".join(by_tag[b"IDAT"])
