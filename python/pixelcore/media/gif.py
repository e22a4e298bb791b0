"""Animated GIF.

A pixel is written only when its true colour changes, so still areas cannot flicker, and each
frame spends a whole colour table on what moves. A pixel that returns to its colour in the
first frame is shown as it was then, or everything that moves would leave a faint trail.
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from pixelcore.media.frames import Frame, flattened, packed, slices_around, timed

_COLOURS = 255  # Index 0 stands for "unchanged".
_BACKDROP_COLOURS = 128
_RARE_COLOURS = 40
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
_KEEP_LAST_FRAME = 1


def write_gif(file: BinaryIO, frames: Iterator[Frame], fps: float) -> None:
    before = None
    for frame, hundredths in timed(frames, fps, units_per_second=100, shortest=2):
        after = packed(flattened(frame))
        if before is None:
            file.write(b"GIF89a" + struct.pack("<HHBBB", *after.shape[::-1], 0x70, 0, 0))
            file.write(_LOOP_FOR_EVER)
            everywhere = np.ones(after.shape, np.bool_)
            image = _indexed(after, everywhere, ~everywhere)
            backdrop, backdrop_shown = after, packed(np.array(image.convert("RGBA")))
            _write_image(file, image, (0, 0), duration=hundredths * 10)
        else:
            changed = before != after
            part = slices_around(changed)
            uncovered = changed[part] & (after[part] == backdrop[part])
            pixels = np.where(uncovered, backdrop_shown[part], after[part])
            image = _indexed(pixels, changed[part], uncovered)
            corner = part[1].start, part[0].start
            _write_image(file, image, corner, duration=hundredths * 10, transparency=0)
        before = after
    file.write(b";")


def _write_image(
    file: BinaryIO, image: Image.Image, corner: tuple[int, int], **options: int
) -> None:
    blocks = GifImagePlugin.getdata(
        image, corner, disposal=_KEEP_LAST_FRAME, include_color_table=True, **options
    )
    file.writelines(blocks)
    blocks.clear()  # Pillow keeps the list on a class, which only the collector would free.


def _indexed(
    pixels: NDArray[np.uint32], changed: NDArray[np.bool_], uncovered: NDArray[np.bool_]
) -> Image.Image:
    colours, uses, counts = np.unique(pixels[changed], return_inverse=True, return_counts=True)
    wanted, demand = np.unique(pixels[uncovered], return_counts=True)
    exact = np.isin(colours, wanted[np.argsort(-demand, kind="stable")[:_BACKDROP_COLOURS]])
    rgb, reserved = colours.view(np.uint8).reshape(-1, 4)[:, :3], int(exact.sum())
    table, shared = _colour_table(rgb[~exact], counts[~exact], _COLOURS - reserved)
    entries = np.empty(len(colours), np.uint8)
    entries[exact], entries[~exact] = np.arange(reserved), shared.astype(np.intp) + reserved
    indices = np.zeros(pixels.shape, np.uint8)
    indices[changed] = (entries + 1)[uses]
    image = Image.fromarray(indices)
    image.putpalette(bytes(3) + rgb[exact].tobytes() + table.tobytes())
    return image


def _colour_table(
    colours: Frame, counts: NDArray[np.intp], size: int
) -> tuple[Frame, NDArray[np.uint8]]:
    """A colour table for distinct colours, and the entry of each."""
    if len(colours) <= size:
        return colours, np.arange(len(colours), dtype=np.uint8)
    # Weighing by the root of the count keeps a wide sky from starving a small flame.
    weights = np.sqrt(counts).astype(np.intp)
    samples = Image.fromarray(np.repeat(colours, weights, axis=0)[None])
    reduced = samples.quantize(size - _RARE_COLOURS)
    table = np.array(reduced.getpalette(), np.uint8).reshape(-1, 3)[: size - _RARE_COLOURS]
    entries = np.asarray(reduced)[0, np.cumsum(weights) - 1]
    # Quantising lumps rare colours with common ones, so the last entries go to the worst matched.
    channels = np.ascontiguousarray(colours.T, np.int16)
    errors = abs(channels - table[entries].T).sum(axis=0)
    for _ in range(_RARE_COLOURS):
        worst = errors.argmax()
        distances = abs(channels - channels[:, worst, None]).sum(axis=0)
        entries[distances < errors] = len(table)
        errors = np.minimum(errors, distances)
        table = np.vstack((table, colours[worst]))
    return table, entries
