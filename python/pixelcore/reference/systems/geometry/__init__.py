"""Twins of the geometry kernels."""

from .labelling import components
from .pieces import convex_pieces, triangles
from .terrain import TERRAIN_MARGIN, terrain_chains

__all__ = ["TERRAIN_MARGIN", "components", "convex_pieces", "terrain_chains", "triangles"]
