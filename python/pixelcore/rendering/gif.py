"""Animated GIF.

A pixel is written only when its true colour changes, so still areas cannot flicker, and each
frame spends a whole palette of its own on what moves.
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from pixelcore.rendering.frames import Frame, box_around, flattened, packed, timed

_COLOURS = 255  # Index 0 stands for "unchanged".
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
_KEEP_LAST_FRAME = 1


def write_gif(file: BinaryIO, frames: Iterator[Frame], fps: float) -> None:
    before = None
    for frame, hundredths in timed(frames, fps, units_per_second=100, shortest=2):
        after = packed(flattened(frame))
        if before is None:
            file.write(b"GIF89a" + struct.pack("<HHBBB", *after.shape[::-1], 0x70, 0, 0))
            file.write(_LOOP_FOR_EVER)
            changed = np.ones(after.shape, np.bool_)
        else:
            changed = before != after
        rows, columns = box_around(changed)
        image = _indexed(after[rows, columns], changed[rows, columns])
        blocks = GifImagePlugin.getdata(
            image,
            (columns.start, rows.start),
            duration=hundredths * 10,
            disposal=_KEEP_LAST_FRAME,
            include_color_table=True,
            **({} if before is None else {"transparency": 0}),
        )
        file.writelines(blocks)
        blocks.clear()  # Pillow keeps the list on a class, which only the collector would free.
        before = after
    file.write(b";")


def _indexed(pixels: NDArray[np.uint32], changed: NDArray[np.bool_]) -> Image.Image:
    colours, uses, counts = np.unique(pixels[changed], return_inverse=True, return_counts=True)
    palette, entries = _palette(colours.view(np.uint8).reshape(-1, 4)[:, :3], counts)
    indices = np.zeros(pixels.shape, np.uint8)
    indices[changed] = (entries + 1)[uses]
    image = Image.fromarray(indices)
    image.putpalette(bytes(3) + palette.tobytes())
    return image


def _palette(colours: Frame, counts: NDArray[np.intp]) -> tuple[Frame, NDArray[np.uint8]]:
    """A palette for distinct colours, and the entry of each."""
    if len(colours) <= _COLOURS:
        return colours, np.arange(len(colours), dtype=np.uint8)
    # Weighing by the root of the count keeps a wide sky from starving a small flame.
    weights = np.sqrt(counts).astype(np.intp)
    reduced = Image.fromarray(np.repeat(colours, weights, axis=0)[None]).quantize(_COLOURS)
    palette = np.array(reduced.getpalette(), np.uint8).reshape(-1, 3)[:_COLOURS]
    return palette, np.asarray(reduced)[0, np.cumsum(weights) - 1]
