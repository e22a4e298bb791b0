import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from diorama.solids import as_trimesh, flat
from pixelcore import PixelcoreError
from pixelcore.diorama import TOP, Diorama, volume


def top_vertices(diorama):
    mesh = diorama.mesh()
    return mesh.vertices[np.unique(mesh.faces[mesh.parts == TOP])]


def top_normals(**settings):
    mesh = Diorama((64, 40, 64), **settings).mesh()
    return as_trimesh(mesh).face_normals[mesh.parts == TOP]


def test_the_seed_decides_the_ground():
    first, again, other = (top_vertices(Diorama((30, 20, 30), seed=seed)) for seed in (7, 7, -7))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_height_is_the_height_of_the_peak():
    vertices = top_vertices(Diorama((48, 40, 48), height=25, overhang=0))
    assert vertices[:, 1].max() == pytest.approx(25, abs=0.01)


def test_overhang_makes_ground_that_faces_down():
    none, some, most = (
        (top_normals(overhang=amount)[:, 1] < -1e-3).sum() for amount in (0, 0.5, 1)
    )
    assert 0 == none < some < most


def test_roughness_tilts_the_ground():
    smooth, rough = (top_normals(roughness=amount, overhang=0)[:, 1].mean() for amount in (0, 1))
    assert rough < smooth - 0.03


@pytest.mark.parametrize("source", [{"overhang": 1}, {"field": lambda x, y, z: y - z / 2 - x / 9}])
def test_sampling_in_slabs_changes_nothing(monkeypatch, source):
    whole = top_vertices(Diorama((30, 24, 31), **source))
    monkeypatch.setattr(volume, "_SLAB_SAMPLES", 3000)
    assert np.array_equal(top_vertices(Diorama((30, 24, 31), **source)), whole)


RAMP = np.array([[0.2, 0.4], [0.6, 0.8]])


@pytest.mark.parametrize(
    "heightmap",
    [
        RAMP,
        RAMP * 20,
        [[4, 8], [12, 16]],
        np.asfortranarray(np.rint(RAMP * 255).astype(np.uint8)),
        np.rint(RAMP * 65535).astype(">u2"),
        Image.fromarray(np.rint(RAMP * 255).astype(np.uint8)).convert("RGB"),
    ],
)
def test_a_heightmap_is_stretched_with_its_rows_along_z(heightmap):
    x, y, z = top_vertices(Diorama((16, 20, 10), heightmap=heightmap)).T
    assert np.abs(y - (4 + x / 4 + 0.8 * z)).max() < 0.01


def test_a_16_bit_image_keeps_its_depth(tmp_path):
    Image.fromarray(np.full((3, 3), 30_100, np.uint16)).save(tmp_path / "é map.png")
    vertices = top_vertices(Diorama((4, 600, 4), heightmap=tmp_path / "é map.png", height=500))
    assert vertices[:, 1] == pytest.approx(500 * 30_100 / 65_535, abs=1e-3)


def test_detail_finer_than_a_cell_is_averaged():
    stripes = np.resize([4.0, 9.0], (110, 110))
    assert top_vertices(Diorama((10, 12, 10), heightmap=stripes))[:, 1] == pytest.approx(6.5)


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        (
            {"field": lambda x, y, z: np.where(x + y == 9, np.nan, y)},
            ValueError,
            r"NaN at \(1, 8, 0",
        ),
        ({"field": lambda x, y, z: y - np.inf}, ValueError, "returned -inf"),
        ({"field": lambda x, y, z: y[0]}, ValueError, r"shape \(9, 9\).*\(9, 9, 9\)"),
        ({"field": lambda x, y, z: 1.0}, ValueError, r"shape \(\)"),
        ({"field": lambda x, y, z: None}, TypeError, "real numbers, not None"),
        ({"field": lambda x, y, z: y < 3}, TypeError, "not an array of bool"),
        ({"field": 3}, TypeError, "field must be a function"),
        ({"field": flat(3), "heightmap": RAMP}, ValueError, "field and heightmap cannot"),
        ({"heightmap": RAMP, "overhang": 0}, ValueError, "heightmap and overhang cannot"),
        ({"heightmap": [[1, np.nan]]}, ValueError, r"heightmap\[0, 1\] is NaN"),
        ({"heightmap": [1, 2]}, ValueError, "rows and columns"),
        ({"heightmap": [[1, 2], [3]]}, ValueError, "different lengths"),
        ({"heightmap": "no such map.png"}, OSError, "no such map.png"),
        ({"roughness": 2}, ValueError, "roughness must be from 0 to 1, not 2"),
        ({"seed": 0.5}, ValueError, "seed must be a whole number"),
        ({"size": (8, 8)}, ValueError, "size must be three numbers"),
        ({"size": 8}, TypeError, "size must be three numbers"),
        ({"size": (8, 0, 8)}, ValueError, r"size\[1\] must be from 1 to 1,024, not 0"),
        ({"size": (1025, 8, 8)}, ValueError, "from 1 to 1,024, not 1025"),
        ({"size": (1024, 257, 1024)}, ValueError, "limit is 268,435,456 cells"),
    ],
)
def test_bad_sources_are_named(arguments, kind, message):
    with pytest.raises(kind, match=message) as caught:
        Diorama(**{"size": (8, 8, 8), **arguments})
    assert isinstance(caught.value, PixelcoreError)


def test_trimesh_is_loaded_only_to_save():
    script = (
        "import sys, pixelcore.diorama as d; d.Diorama((4, 4, 4)).render(); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "pixelcore.diorama" in modules
    assert "trimesh" not in modules
