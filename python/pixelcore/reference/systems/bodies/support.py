"""Finds terrain that has been cut loose: the twin of cpp/bodies/support.cpp."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import TERRAIN
from pixelcore.reference.core.cells import Cells, Spot, spot_array
from pixelcore.reference.systems.bodies.body_arrays import (
    LARGEST_BODY,
    SMALLEST_FRAGMENT,
    BodyArrays,
    is_twig,
)

LARGEST_PIECE = 1 << 15  # Terrain of more cells than this never falls.
AROUND = ((-1, -1), (1, -1), (0, -1), (-1, 0), (1, 0), (-1, 1), (1, 1), (0, 1))


def find_unsupported(
    cells: Cells, arrays: BodyArrays, cuts: NDArray[np.int32]
) -> list[NDArray[np.int32]]:
    """The pieces beside `cuts` that nothing holds up. Tiny ones and twigs become loose cells."""
    pieces: list[NDArray[np.int32]] = []
    seen: set[Spot] = set()
    for cut in cuts.tolist():
        for start in _terrain_around(cells, cut):
            if start in seen:
                continue
            piece = _connected(cells, start, seen)
            if _is_supported(cells, arrays, piece):
                continue
            x, y = spot_array(piece).T
            twig = is_twig(cells, cells.material[y, x], cells.heat[y, x])
            if len(piece) >= SMALLEST_FRAGMENT and not twig:
                pieces.append(spot_array(piece))
                continue
            for spot in piece:
                cell = cells.get(*spot)
                cells.put(*spot, cells.movable(cell.material, cell.look, cell.heat))
    return pieces


def _terrain_around(cells: Cells, spot: Spot) -> list[Spot]:
    around = [(spot[0] + dx, spot[1] + dy) for dx, dy in AROUND]
    return [
        other for other in around if cells.contains(*other) and cells.rank_at(*other) == TERRAIN
    ]


def _connected(cells: Cells, start: Spot, seen: set[Spot]) -> list[Spot]:
    """The terrain that is joined to `start`, by sides or corners. Adds it to `seen`."""
    piece, stack = [start], [start]
    seen.add(start)
    while stack:
        found = [spot for spot in _terrain_around(cells, stack.pop()) if spot not in seen]
        seen.update(found)
        piece += found
        stack += found
    return piece


def _is_supported(cells: Cells, arrays: BodyArrays, piece: list[Spot]) -> bool:
    """A piece stands if it reaches an edge or an anchor, or is too large to be a body."""
    inland, (x, y) = arrays.window.grown(-1, -1), spot_array(piece).T
    return bool(
        not all(inland.contains(*spot) for spot in piece)
        or cells.rules.materials["anchor"][cells.material[y, x]].any()
        or len(piece) > LARGEST_PIECE
        or max(np.ptp(x), np.ptp(y)) >= LARGEST_BODY
    )
