"""Finds the cells that are joined to one, by their sides."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.kernels import Kernels
from pixelcore.core.regions import Rect

Mask = NDArray[np.bool_]

_FIRST_REACH = 256


class Patch(NamedTuple):
    """`mask` covers `rect`, which is the least that holds it."""

    rect: Rect
    mask: Mask


def patch_at(
    cell: Rect, belongs: Callable[[Rect], Mask], window: Rect, longest: int
) -> Patch | None:
    """It is None if it is over `longest` cells a side. `belongs` must be true of `cell`.

    The search widens only while the patch reaches its border, so a small one costs little.
    """
    reach = min(_FIRST_REACH, longest)
    while True:
        area = _around(cell, reach, window)
        labels, boxes, _ = Kernels("native").geometry.components(belongs(area).view(np.uint8))
        label = labels[int(cell.y - area.y), int(cell.x - area.x)]
        left, top, width, height = boxes[label - 1].tolist()
        if max(width, height) > longest:
            return None
        rect = Rect(area.x + left, area.y + top, width, height)
        farthest = max(
            cell.x - rect.x,
            cell.y - rect.y,
            rect.x + width - 1 - cell.x,
            rect.y + height - 1 - cell.y,
        )
        if farthest < reach:
            return Patch(rect, labels[top : top + height, left : left + width] == label)
        reach = min(2 * reach, longest)


def _around(cell: Rect, reach: int, window: Rect) -> Rect:
    left, top = max(cell.x - reach, window.x), max(cell.y - reach, window.y)
    right = min(cell.x + reach + 1, window.x + window.width)
    bottom = min(cell.y + reach + 1, window.y + window.height)
    return Rect(left, top, right - left, bottom - top)
