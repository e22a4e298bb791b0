"""One pillar's triangles, and their welding into a mesh."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pixelcore.reference.diorama.lattice import Position
from pixelcore.reference.diorama.vector import Bytes, Floats, Ints, area_vectors, unit

TOP, WALL, FLOOR, TRANSITION = range(4)

PatchArrays = tuple[Floats, Bytes, Ints, Bytes]


class Patch:
    def __init__(self) -> None:
        self.vertices: list[Position] = []
        self._shared: list[bool] = []
        self._faces: list[tuple[int, int, int]] = []
        self._roles: list[int] = []

    def add_vertex(self, position: Position, shared: bool) -> int:
        self.vertices.append(position)
        self._shared.append(shared)
        return len(self.vertices) - 1

    def add_fan(self, polygon: list[int], role: int) -> None:
        for b, c in pairwise(polygon[1:]):
            self._faces.append((polygon[0], b, c))
            self._roles.append(role)

    def arrays(self) -> PatchArrays:
        return (
            np.array(self.vertices, np.float32).reshape(-1, 3),
            np.array(self._shared, np.uint8),
            np.array(self._faces, np.int32).reshape(-1, 3),
            np.array(self._roles, np.uint8),
        )


def weld(patches: Sequence[PatchArrays]) -> tuple[Floats, Ints]:
    """Joins patches into one mesh, merging shared vertices that are at exactly the same place."""
    ids: dict[Position, int] = {}
    vertices: list[Position] = []
    faces = []
    for positions, shared, corners, _ in patches:
        renamed = []
        for position, is_shared in zip(map(tuple, positions.tolist()), shared, strict=True):
            renamed.append(ids.setdefault(position, len(vertices)) if is_shared else len(vertices))
            if renamed[-1] == len(vertices):
                vertices.append(position)
        faces.append(np.array(renamed, np.int32)[corners])
    return np.array(vertices, np.float32).reshape(-1, 3), np.concatenate(faces)


def top_normals(vertices: Floats, faces: Ints, roles: Bytes) -> Floats:
    """At each vertex, the mean direction of the top's faces round it, weighted by their area."""
    top = faces[(roles != WALL) & (roles != FLOOR)]
    sums = np.zeros_like(vertices)
    np.add.at(sums, top.ravel(), area_vectors(vertices, top).repeat(3, axis=0))
    return unit(sums)
