"""What keeps a burning fuse in place: the twin of cpp/bodies/lit_fuse.hpp.

A slanted fuse holds together only at corners, so if it broke loose it would fall to crumbs and go
out. While it burns it therefore stays where it is.
"""

from pixelcore.core.materials.rules import Trait
from pixelcore.reference.core.cells import Cells, Spot, spot_array


def is_lit_fuse(cells: Cells, piece: list[Spot]) -> bool:
    """Whether a piece of terrain is all fuel that needs no air, and some of it is alight."""
    x, y = spot_array(piece).T
    rules = cells.rules.materials[cells.material[y, x]]
    airless = rules["traits"] & Trait.BURNS_WITHOUT_AIR
    return bool(airless.all() and (cells.heat[y, x] >= rules["ignites_at"]).any())


def hangs_by_a_corner(piece: list[Spot]) -> bool:
    """Whether two of its cells touch at a corner, with no other beside that corner."""
    held = set(piece)
    return any(
        (x + dx, y + 1) in held and held.isdisjoint([(x + dx, y), (x, y + 1)])
        for x, y in piece
        for dx in (-1, 1)
    )
