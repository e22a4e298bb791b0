"""A closed triangle mesh."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore._native import diorama as kernels
from pixelcore.aliases import set_state
from pixelcore.core import checks
from pixelcore.diorama.export import write_mesh
from pixelcore.diorama.geology import Geology
from pixelcore.diorama.pillars import Levels, Patch
from pixelcore.diorama.volume import Floats

TOP = 0
WALL = 1
FLOOR = 2
# The mesher's fourth role of face: the part of the top that joins two levels of detail.
TRANSITION = 3


class Mesh:
    """The diorama as it was when `Diorama.mesh` was called. Its arrays are read-only."""

    def __init__(self, patches: list[Patch], levels: Levels, geology: Geology) -> None:
        self._vertices, self._faces = kernels.weld(patches)
        self._vertices.flags.writeable = self._faces.flags.writeable = False
        self._roles = np.concatenate([patch.roles for patch in patches])
        self._pillar_faces = [len(patch.faces) for patch in patches]
        self._pillar_levels = levels
        self._geology = geology

    @property
    def vertices(self) -> Floats:
        """Positions, of shape (N, 3). Faces that meet share them."""
        return self._vertices

    @property
    def faces(self) -> NDArray[np.int32]:
        """Triangles, of shape (M, 3), counter-clockwise from outside."""
        return self._faces

    @cached_property
    def parts(self) -> NDArray[np.uint8]:
        """`TOP`, `WALL` or `FLOOR` for each face."""
        parts = np.where(self._roles == TRANSITION, np.uint8(TOP), self._roles)
        parts.flags.writeable = False
        return parts

    def save(self, path: checks.PathLike) -> None:
        """Writes `.glb`, `.obj` or `.stl`, whole or not at all."""
        faces = {
            name: self._faces[self.parts == part]
            for name, part in (("top", TOP), ("walls", WALL), ("floor", FLOOR))
        }
        write_mesh(path, self._vertices, self._normals, faces, self._geology)

    def __setstate__(self, state: dict[str, Any]) -> None:
        set_state(Mesh, self, state)

    def __repr__(self) -> str:
        return f"<Mesh of {len(self._vertices):,} vertices and {len(self._faces):,} faces>"

    @cached_property
    def _normals(self) -> Floats:
        return kernels.top_normals(self._vertices, self._faces, self._roles)

    @cached_property
    def _face_levels(self) -> Levels:
        return np.repeat(self._pillar_levels.ravel(), self._pillar_faces)
