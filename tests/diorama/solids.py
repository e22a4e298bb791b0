"""What the diorama tests share. trimesh is the judge of every solid."""

import numpy as np
import trimesh

from pixelcore.diorama import FLOOR, TOP, WALL


def as_trimesh(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)


def assert_closed(vertices, faces):
    solid = trimesh.Trimesh(vertices, faces, process=False)
    assert solid.is_watertight
    assert solid.is_winding_consistent
    assert solid.area_faces.min() > 1e-8
    assert solid.volume > 0
    assert solid.referenced_vertices.all()
    # STL has no indices, so the solid must also survive being welded by position.
    assert len(np.unique(np.ascontiguousarray(vertices).view("V12"))) == len(vertices)


def assert_pedestal(vertices, faces, parts, size):
    assert_closed(vertices, faces)
    assert vertices.min() == 0
    assert (vertices.max(axis=0) <= size).all()
    corners = vertices[faces]
    x, y, z = corners.transpose(2, 0, 1)
    in_wall = np.any(
        [(side == at).all(axis=1) for side, at in [(x, 0), (x, size[0]), (z, 0), (z, size[2])]],
        axis=0,
    )
    in_floor = (y == 0).all(axis=1)
    assert np.array_equal(parts, np.select([in_wall, in_floor], [WALL, FLOOR], TOP))
    # Faces that overlapped would have to fold back, and so face into the box.
    outwards = np.cross(*np.diff(corners.astype(float), axis=1).transpose(1, 0, 2))
    from_middle = corners.mean(axis=1) - np.divide(size, 2)
    assert ((outwards * from_middle).sum(axis=1)[parts != TOP] > 0).all()


def from_samples(values):
    """A field that reads an array indexed [x, y, z]."""
    return lambda x, y, z: values[x.astype(int), y.astype(int), z.astype(int)]


def flat(height):
    return lambda x, y, z: y - height
