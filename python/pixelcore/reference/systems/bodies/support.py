"""Finds terrain that has been cut loose: the twin of cpp/bodies/support.cpp."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import TERRAIN
from pixelcore.reference.core.cells import Cells, Spot, spot_array
from pixelcore.reference.systems.bodies.body_arrays import (
    AROUND,
    LARGEST_BODY,
    SMALLEST_FRAGMENT,
    BodyArrays,
    is_twig,
)
from pixelcore.reference.systems.bodies.casting import cast, inside, mould_of
from pixelcore.reference.systems.bodies.lit_fuse import hangs_by_a_corner, is_lit_fuse

LARGEST_PIECE = 1 << 15  # Terrain of more cells than this never falls.


def find_unsupported(
    cells: Cells, arrays: BodyArrays, cuts: NDArray[np.int32]
) -> tuple[list[NDArray[np.int32]], list[int]]:
    """The pieces beside `cuts` that nothing holds up, and the rows of the bodies that have grown.

    Tiny pieces and twigs become loose cells. A cut that is terrain itself has just set. Its piece
    comes loose only if it lies inside a body, and becomes part of that body if they touch.
    """
    spots = [(x, y) for x, y in cuts.tolist()]
    removed = [spot for spot in spots if cells.rank_at(*spot) != TERRAIN]
    have_set = [spot for spot in spots if cells.rank_at(*spot) == TERRAIN]
    enclosed = {spot for body in arrays.rows for spot in inside(body, have_set)}
    grown, adrift = [], []
    for piece in list(_unsupported(cells, arrays, sorted(enclosed, key=lambda spot: spot[::-1]))):
        mould = mould_of(cells, arrays, piece)
        if mould and mould.grips:
            cast(cells, arrays, arrays.rows[mould.row], piece)
            grown.append(mould.row)
        elif mould:
            adrift.append(piece[0])
    pieces = []
    starts = adrift + [start for cut in removed for start in _terrain_around(cells, cut)]
    for piece in _unsupported(cells, arrays, starts):
        x, y = spot_array(piece).T
        twig = is_twig(cells, cells.material[y, x], cells.heat[y, x])
        crumbles = len(piece) < SMALLEST_FRAGMENT or twig
        if is_lit_fuse(cells, piece) and (crumbles or hangs_by_a_corner(piece)):
            continue
        if not crumbles:
            pieces.append(spot_array(piece))
            continue
        for spot in piece:
            cell = cells.get(*spot)
            cells.put(*spot, cells.movable(cell.material, cell.look, cell.heat))
    return pieces, grown


def _unsupported(cells: Cells, arrays: BodyArrays, starts: list[Spot]) -> Iterator[list[Spot]]:
    """Each piece that one of the starts is part of, and that nothing holds up."""
    seen: set[Spot] = set()
    for start in starts:
        if start not in seen:
            piece = _connected(cells, start, seen)
            if not _is_supported(cells, arrays, piece):
                yield piece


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
