"""Mesh files, through trimesh."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core import checks
from pixelcore.diorama.deposits import DAYLIGHT
from pixelcore.diorama.geology import CUT, Geology
from pixelcore.diorama.volume import Floats
from pixelcore.media.files import destination, replacing

SUFFIXES = (".glb", ".obj", ".stl")

Faces = NDArray[np.int32]


def write_mesh(
    path: checks.PathLike,
    vertices: Floats,
    normals: Floats,
    parts: dict[str, Faces],
    geology: Geology,
) -> None:
    """`normals` are those of the part called "top". The other parts are flat."""
    target = destination(path, SUFFIXES)
    import trimesh  # Slow to import, and needed only here.

    # A file needs a direction for each vertex, but normals are zero on walls and the floor, and at
    # the rare vertex whose faces cancel.
    normals = np.where(normals.any(axis=1, keepdims=True), normals, CUT)
    suffix = target.suffix.lower()
    data: Any
    if suffix == ".glb":
        scene = trimesh.Scene()
        for name, faces in parts.items():
            points, directions, faces = _detached(
                vertices, faces, normals if name == "top" else None
            )
            colors = _linear(DAYLIGHT[geology.classify(points, directions)[0]])
            part = trimesh.Trimesh(
                points, faces, vertex_normals=directions, vertex_colors=colors, process=False
            )
            scene.add_geometry(part, node_name=name, geom_name=name)
        data = trimesh.exchange.gltf.export_glb(  # type: ignore[no-untyped-call]
            scene, include_normals=True, tree_postprocessor=_make_matte
        )
    else:
        colors = DAYLIGHT[geology.classify(vertices, normals)[0]]
        faces = np.concatenate(list(parts.values()))
        whole = trimesh.Trimesh(vertices, faces, vertex_colors=colors, process=False)
        data = whole.export(file_type=suffix[1:])
    with replacing(target) as scratch:
        scratch.write_bytes(data.encode() if isinstance(data, str) else data)


def _detached(vertices: Floats, faces: Faces, smooth: Floats | None) -> tuple[Floats, Floats, Any]:
    """A part's own vertices, normals and faces. A flat part is split where it turns a corner."""
    if smooth is not None:
        used, renamed = np.unique(faces, return_inverse=True)
        return vertices[used], smooth[used], renamed.reshape(-1, 3)
    a, b, c = vertices[faces.T].astype(np.float64)
    # Each face looks along an axis, so the signs of its area are its normal.
    facing = np.sign(np.cross(b - a, c - a)).astype(np.int64)
    keys = faces.astype(np.int64) * 27 + ((facing + 1) @ (9, 3, 1))[:, None]
    _, first, renamed = np.unique(keys, return_index=True, return_inverse=True)
    normals = facing[first // 3].astype(np.float32)
    return vertices[faces.ravel()[first]], normals, renamed.reshape(-1, 3)


def _linear(colors: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """glTF's vertex colours are linear light, not sRGB."""
    encoded = np.arange(256) / 255
    light = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    return np.asarray(np.rint(light * 255).astype(np.uint8)[colors])


def _make_matte(tree: dict[str, Any]) -> None:
    """Without a material, glTF viewers draw a mesh as metal."""
    tree["materials"] = [{"name": "ground", "pbrMetallicRoughness": {"metallicFactor": 0}}]
    for mesh in tree["meshes"]:
        for primitive in mesh["primitives"]:
            primitive["material"] = 0
