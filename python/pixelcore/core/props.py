"""Things that are only drawn, such as piles and storehouses. They stand behind all matter."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.regions import Rect


class Prop(NamedTuple):
    """A picture with its corner at a cell of the world. A later prop covers an earlier one.

    `rgba` is never changed in place. Giving the same array as last time saves a redraw.
    """

    x: int
    y: int
    rgba: NDArray[np.uint8]


# Gives at least the props that reach into a rect of the world, and changes no state.
PropSource: TypeAlias = Callable[[Rect], Iterable[Prop]]


def lay_props(layer: NDArray[np.uint8], left: int, top: int, props: Iterable[Prop]) -> None:
    """Copies props to a layer whose corner is at the world's cell (left, top)."""
    height, width = layer.shape[:2]
    for prop in props:
        x, y = prop.x - left, prop.y - top
        part = prop.rgba[max(-y, 0) : max(height - y, 0), max(-x, 0) : max(width - x, 0)]
        target = layer[max(y, 0) :, max(x, 0) :][: part.shape[0], : part.shape[1]]
        np.copyto(target, part, where=part[..., 3:] > 0)
