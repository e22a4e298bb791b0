"""Twins of the diorama kernels. Sums run in the same order and precision, so they round alike."""

from pixelcore.reference.diorama.geology import classify
from pixelcore.reference.diorama.mesher import mesh_pillars
from pixelcore.reference.diorama.noise import fractal_noise
from pixelcore.reference.diorama.patch import top_normals, weld
from pixelcore.reference.diorama.raster import interpolate, rasterize
from pixelcore.reference.diorama.shading import light, paint

__all__ = [
    "classify",
    "fractal_noise",
    "interpolate",
    "light",
    "mesh_pillars",
    "paint",
    "rasterize",
    "top_normals",
    "weld",
]
