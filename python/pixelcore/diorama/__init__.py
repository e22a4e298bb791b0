"""A block of 3D terrain on a pedestal, as a closed mesh, a pixel-art picture or a 2D world."""

from pixelcore.diorama.diorama import Diorama
from pixelcore.diorama.mesh import FLOOR, TOP, WALL, Mesh

__all__ = ["FLOOR", "TOP", "WALL", "Diorama", "Mesh"]
