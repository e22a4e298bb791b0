"""Draws a mesh as pixel art, and remembers what each pixel shows."""

import math

import numpy as np
from numpy.typing import NDArray

from pixelcore._native import diorama as kernels
from pixelcore.diorama.arguments import Point3
from pixelcore.diorama.camera import Camera
from pixelcore.diorama.deposits import LEVEL_RAMPS, RAMPS
from pixelcore.diorama.mesh import TRANSITION, Mesh

# The sun stays to the left of the camera, so that every side is lit equally well.
_SUN_AZIMUTH = -1.3
_SUN_ELEVATION = 0.56
_MAX_SHADOW_SIDE = 1024


class Shot:
    """A mesh as one camera sees it."""

    def __init__(self, mesh: Mesh, camera: Camera) -> None:
        self._mesh = mesh
        self._camera = camera
        self._seen, self._depths, weights = _rasterize(mesh, camera)
        self._points, self._normals = kernels.interpolate(
            mesh.vertices, mesh._normals, mesh.faces, mesh._roles, self._seen, weights
        )

    def pick(self, x: float, y: float) -> Point3 | None:
        """The point of the ground that a pixel shows, if any."""
        if not (0 <= x < self._camera.width and 0 <= y < self._camera.height):
            return None
        if self._seen[int(y), int(x)] < 0:
            return None
        px, py, pz = np.clip(self._points[int(y), int(x)], 0, self._camera.extent).tolist()
        return px, py, pz

    def rgba(self, *, wireframe: bool = False, levels: bool = False) -> NDArray[np.uint8]:
        """`levels` colours the ground by level of detail, with transition cells in yellow."""
        mesh = self._mesh
        if levels:
            joins = mesh._roles[self._seen] == TRANSITION
            ramp_ids = np.where(
                joins, np.uint8(len(LEVEL_RAMPS) - 1), mesh._face_levels[self._seen]
            )
            shades = np.zeros(ramp_ids.shape, np.int8)
        else:
            ramp_ids, shades = mesh._geology.classify(self._points, self._normals)
        tones = self._light(shades)
        if wireframe:
            tones = np.where(self._edges(), tones // 3, np.maximum(tones, 2))
        # Ground seen at a low angle recedes several cells in a pixel, and is not an edge.
        gap = 2 + 8 / self._camera.pixels_per_cell
        return kernels.paint(ramp_ids, tones, self._depths, LEVEL_RAMPS if levels else RAMPS, gap)

    def _light(self, shades: NDArray[np.int8]) -> NDArray[np.uint8]:
        camera = self._camera
        detail = min(camera.pixels_per_cell, _MAX_SHADOW_SIDE / math.hypot(*camera.extent))
        sun = Camera.enclosing(camera.extent, camera.azimuth + _SUN_AZIMUTH, _SUN_ELEVATION, detail)
        _, shadows, _ = _rasterize(self._mesh, sun)
        return kernels.light(
            self._points, self._normals, shades, sun.towards, sun.projection, shadows, 1.5 / detail
        )

    def _edges(self) -> NDArray[np.bool_]:
        edges = np.zeros(self._seen.shape, bool)
        edges[:-1] = self._seen[:-1] != self._seen[1:]
        edges[:, :-1] |= self._seen[:, :-1] != self._seen[:, 1:]
        return edges


def _rasterize(
    mesh: Mesh, camera: Camera
) -> tuple[NDArray[np.int32], NDArray[np.float32], NDArray[np.float32]]:
    return kernels.rasterize(
        mesh.vertices, mesh.faces, camera.projection, camera.width, camera.height
    )
