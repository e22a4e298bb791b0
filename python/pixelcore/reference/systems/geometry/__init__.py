"""The twins of cpp/geometry, which turn masks into parts, polygons and chains."""

from .coating import coated_chains
from .labelling import components
from .pieces import convex_pieces, triangles
from .terrain import TERRAIN_MARGIN, terrain_chains

__all__ = [
    "TERRAIN_MARGIN",
    "coated_chains",
    "components",
    "convex_pieces",
    "terrain_chains",
    "triangles",
]
