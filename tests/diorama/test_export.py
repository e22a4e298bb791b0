import numpy as np
import pytest
import trimesh

from diorama.solids import as_trimesh
from pixelcore import PixelcoreError
from pixelcore.diorama import FLOOR, TOP, WALL, Diorama


@pytest.fixture(scope="module")
def mesh():
    return Diorama((70, 32, 41), seed=2, overhang=1).mesh(viewpoint=(0, 30, 0))


@pytest.fixture(scope="module")
def parts(mesh, tmp_path_factory):
    path = tmp_path_factory.mktemp("glb") / "land.glb"
    mesh.save(path)
    return trimesh.load(path, process=False).geometry


@pytest.mark.parametrize("name", ["land.glb", "land.obj", "land.stl", "île 2.GLB", "LAND.Obj"])
def test_each_format_reads_back_as_the_same_solid(mesh, tmp_path, name):
    mesh.save(str(tmp_path / name))
    assert [path.name for path in tmp_path.iterdir()] == [name]
    loaded = trimesh.load(tmp_path / name, force="mesh")
    solid = trimesh.Trimesh(loaded.vertices, loaded.faces)
    assert solid.is_volume
    assert len(solid.faces) == len(mesh.faces)
    assert solid.volume == pytest.approx(as_trimesh(mesh).volume, rel=1e-7)


def test_a_glb_has_three_named_parts(mesh, parts):
    counts = np.bincount(mesh.parts)
    expected = {"top": counts[TOP], "walls": counts[WALL], "floor": counts[FLOOR]}
    assert {name: len(part.faces) for name, part in parts.items()} == expected


def test_normals_are_smooth_on_top_and_sharp_at_the_corners(parts):
    for part in (parts["walls"], parts["floor"]):
        assert np.allclose(part.vertex_normals[part.faces], part.face_normals[:, None].repeat(3, 1))
    top = parts["top"]
    assert len(np.unique(top.vertices, axis=0)) == len(top.vertices)
    agreement = (top.vertex_normals[top.faces] * top.face_normals[:, None]).sum(axis=2)
    assert 0.9 < np.median(agreement) < 1


def test_an_obj_has_grass_on_top_and_strata_on_the_walls(mesh, tmp_path):
    mesh.save(tmp_path / "land.obj")
    solid = trimesh.load(tmp_path / "land.obj", process=False)
    colors = solid.visual.vertex_colors.astype(int)
    green = colors[:, 1] > colors[:, [0, 2]].max(axis=1)
    x, y, z = solid.vertices.T
    assert green[(x > 0) & (x < 70) & (z > 0) & (z < 41)].mean() > 0.15
    assert len(np.unique(colors[(x == 0) & ~green], axis=0)) >= 4
    assert len(np.unique(colors[y == 0], axis=0)) == 1


def test_a_glb_is_coloured(parts):
    for name in ("top", "walls"):
        assert len(np.unique(parts[name].visual.vertex_attributes["color"], axis=0)) >= 5


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("land.gltf", "did you mean '.glb'"),
        ("land", "no suffix"),
        ("no/land.stl", "does not exist"),
    ],
)
def test_a_bad_path_is_named_and_nothing_is_written(mesh, tmp_path, name, message):
    with pytest.raises(PixelcoreError, match=message):
        mesh.save(tmp_path / name)
    assert not list(tmp_path.iterdir())
