"""A block of 3D terrain on a pedestal, as a closed mesh, a pixel-art picture or a 2D world."""

from pixelcore.diorama._diorama import Diorama
from pixelcore.diorama._mesh import FLOOR, TOP, WALL, Mesh

__all__ = ["FLOOR", "TOP", "WALL", "Diorama", "Mesh"]
