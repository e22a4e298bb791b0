"""What the animation formats share: timing, and finding the part of a frame that changed.

Pillow compresses each frame, but its own animation writers keep every frame in memory, so the
containers are written here as the frames arrive.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Frame = NDArray[np.uint8]


class Delta(NamedTuple):
    """The part of a frame that differs from the last one."""

    x: int
    y: int
    pixels: Frame
    blends: bool  # Whether it is laid over the last frame, or replaces that part of it.


def timed(
    frames: Iterator[Frame], fps: float, *, units_per_second: int, shortest: int
) -> Iterator[tuple[Frame, int]]:
    """Frames with whole durations, whose rounding never adds up.

    Players slow down a frame briefer than `shortest`, so such a frame gives way to the next.
    """
    waiting, shown_from, count = next(frames), 0, 1
    for frame in frames:
        now = round(count * units_per_second / fps)
        if now - shown_from >= shortest:
            yield waiting, now - shown_from
            shown_from = now
        waiting, count = frame, count + 1
    yield waiting, max(round(count * units_per_second / fps) - shown_from, shortest)


def packed(frame: Frame) -> NDArray[np.uint32]:
    """A view with one number for each pixel."""
    return frame.view(np.uint32)[..., 0]


def flattened(frame: Frame) -> Frame:
    """The frame as it looks over black."""
    alpha = frame[..., 3:]
    if alpha.min() == 255:
        return frame
    opaque = ((frame * alpha.astype(np.uint16) + 127) // 255).astype(np.uint8)
    opaque[..., 3] = 255
    return opaque


def slices_around(changed: NDArray[np.bool_], align: int = 1) -> tuple[slice, slice]:
    """Rows and columns that hold every change: one pixel if none, as a frame cannot be empty."""
    rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
    if len(rows) == 0:
        return slice(0, 1), slice(0, 1)
    top, left = int(rows[0]) // align * align, int(columns[0]) // align * align
    return slice(top, int(rows[-1]) + 1), slice(left, int(columns[-1]) + 1)


def delta_between(before: Frame | None, after: Frame, align: int = 1) -> Delta:
    if before is None:
        return Delta(0, 0, after, blends=False)
    changed = packed(before) != packed(after)
    rows, columns = slices_around(changed, align)
    pixels = after[rows, columns]
    blends = bool(pixels[..., 3].min() == 255)
    if blends:
        pixels = pixels * changed[rows, columns, None]
    return Delta(columns.start, rows.start, pixels, blends)
