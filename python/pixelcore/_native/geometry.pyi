"""Shapes from masks. Masks are [y, x] and nonzero is solid; results are in cells.

Polygons and chains come as `(vertices, starts)`: number i is `vertices[starts[i]:starts[i + 1]]`.
"""

import numpy as np
from numpy.typing import NDArray

TERRAIN_MARGIN: int

def components(
    mask: NDArray[np.uint8],
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]:
    """Labels, boxes (x, y, width, height) and cell counts of the 4-connected parts."""

def triangles(mask: NDArray[np.uint8]) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Triangles that tile the simplified outline exactly. Some may be too thin for Box2D."""

def convex_pieces(mask: NDArray[np.uint8]) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """Convex polygons of 3 to 8 vertices and positive area, all of which Box2D accepts.

    They cover every solid cell's centre and may overlap slightly. Holes under three cells wide or
    high are filled.
    """

def terrain_chains(
    solid: NDArray[np.uint8], margin: int
) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """The surfaces that face a tile's open cells, as chains with a ghost vertex at each end.

    Islands come in the same form, so no chain is a Box2D loop.
    """

def coated_chains(
    surfaces: NDArray[np.uint8], margin: int
) -> tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.uint8]]:
    """As `terrain_chains`, for a mask whose solid cells hold the numbers of their surfaces.

    Edges are cut where the surface changes. The third array has it for the edge from each vertex.
    """
