"""Finds the bodies that have sunk past the colliders of the ground."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import AIR
from pixelcore.reference.core.cells import Cells, Spot
from pixelcore.reference.systems.bodies.body_arrays import (
    DYNAMIC,
    BodyArrays,
    is_ground,
)
from pixelcore.reference.systems.bodies.placement import placement

# The colliders cope with a corner that has dug in. A body is buried when this many of its cells
# are deep in the ground, or more than this share of them.
BURYING_CELLS, BURYING_SHARE = 4, 1 / 4
LONGEST_ESCAPE = 4
# Nearest first, and upward before downward.
ESCAPES = sorted(
    ((x, y) for y, x in product(range(-LONGEST_ESCAPE, LONGEST_ESCAPE + 1), repeat=2) if x or y),
    key=lambda move: move[0] ** 2 + move[1] ** 2,
)


class Burial(NamedTuple):
    """A body's row, whether it is stuck in the ground, and the move that frees it."""

    row: int
    stuck: bool
    dx: int = 0
    dy: int = 0


def find_buried(cells: Cells, arrays: BodyArrays) -> NDArray[np.int32]:
    """A `Burial` for each awake body that is deep in the ground, or was until now."""
    found = []
    for row, body in enumerate(arrays.rows):
        if not body["awake"] or body["kind"] != DYNAMIC:
            continue
        place, solid = placement(body), [*arrays.pixels_of(body)["material"].tolist(), AIR]
        left, top, right, bottom = place.box()
        around = product(range(left, right), range(top, bottom))
        spots = [spot for spot in around if solid[place.sample(*spot)]]
        deep = sum(_is_deep(cells, *spot) for spot in spots)
        if deep >= BURYING_CELLS or deep > BURYING_SHARE * len(spots):
            move = _escape(cells, spots)
            dx, dy = move or (0, 0)
            found.append(Burial(row, stuck=move is None, dx=dx, dy=dy))
        elif body["buried"]:
            found.append(Burial(row, stuck=False))
    return np.array(found, np.int32).reshape(-1, len(Burial._fields))


def _is_deep(cells: Cells, x: int, y: int) -> bool:
    """Whether a cell and all eight around it are ground."""
    return all(is_ground(cells, x + dx, y + dy) for dx, dy in product((0, -1, 1), repeat=2))


def _escape(cells: Cells, spots: list[Spot]) -> Spot | None:
    """The shortest move clear of the ground, or else to where the colliders take over."""
    for traps, (dx, dy) in product((is_ground, _is_deep), ESCAPES):
        if not any(traps(cells, x + dx, y + dy) for x, y in spots):
            return dx, dy
    return None
