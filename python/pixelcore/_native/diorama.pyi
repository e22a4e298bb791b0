from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.float32]
_Ints: TypeAlias = NDArray[np.int32]
_Bytes: TypeAlias = NDArray[np.uint8]
# Vertices, which of them may have duplicates, faces, and the role of each face.
_Patch: TypeAlias = tuple[_Floats, _Bytes, _Ints, _Bytes]

def fractal_noise(points: _Floats, seed: int, octaves: int, gain: float) -> _Floats: ...
def mesh_pillars(
    samples: _Floats, levels: _Bytes, pillars: Sequence[tuple[int, int]]
) -> list[_Patch]: ...
def weld(patches: Sequence[_Patch]) -> tuple[_Floats, _Ints]: ...
def top_normals(vertices: _Floats, faces: _Ints, roles: _Bytes) -> _Floats: ...
def rasterize(
    vertices: _Floats, faces: _Ints, projection: _Floats, width: int, height: int
) -> tuple[_Ints, _Floats, _Floats]: ...
def interpolate(
    vertices: _Floats, normals: _Floats, faces: _Ints, roles: _Bytes, seen: _Ints, weights: _Floats
) -> tuple[_Floats, _Floats]: ...
def classify(
    points: _Floats,
    normals: _Floats,
    columns: _Floats,
    strata: _Bytes,
    lines: tuple[float, float, float],
    seed: int,
) -> tuple[_Bytes, NDArray[np.int8]]: ...
def light(
    points: _Floats,
    normals: _Floats,
    shades: NDArray[np.int8],
    sun: _Floats,
    projection: _Floats,
    shadows: _Floats,
    clearance: float,
) -> _Bytes: ...
def paint(
    ramp_ids: _Bytes, tones: _Bytes, depths: _Floats, ramps: _Bytes, gap: float
) -> _Bytes: ...
