import numpy as np
import pytest
import trimesh
from PIL import Image, ImageSequence

from diorama.solids import as_trimesh
from pixelcore import cli
from pixelcore.diorama import Diorama

SMALL = ["--size", "20", "12", "16"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["land.glb", "land.obj", "LAND.STL"])
def test_a_mesh_is_the_one_that_the_library_makes(name):
    settings = ["--seed", "3", "--height", "9", "--roughness", "1", "--overhang", "0"]
    assert cli.main(["diorama", "-o", name, *SMALL, *settings]) == 0
    expected = Diorama((20, 12, 16), seed=3, height=9, roughness=1, overhang=0).mesh()
    assert trimesh.load(name, force="mesh").volume == pytest.approx(as_trimesh(expected).volume)


def test_a_picture_of_a_heightmap():
    Image.linear_gradient("L").save("ramp.png")
    assert cli.main(["diorama", "-o", "land.png", "--heightmap", "ramp.png", *SMALL]) == 0
    with Image.open("land.png") as picture:
        assert np.array_equal(picture, Diorama((20, 12, 16), heightmap="ramp.png").render(scale=2))


def test_a_turntable_goes_once_round(monkeypatch):
    monkeypatch.setattr(cli.diorama, "_FRAMES", 4)
    assert cli.main(["diorama", "-o", "land.gif", "--scale", "1", *SMALL]) == 0
    with Image.open("land.gif") as gif:
        frames = [np.array(frame.convert("RGBA")) for frame in ImageSequence.Iterator(gif)]
    assert len(frames) == 4
    for quarter, frame in enumerate(frames):
        expected = Diorama((20, 12, 16)).render(azimuth=np.pi / 4 + quarter * np.pi / 2)
        drawn = expected[..., 3] > 0
        assert np.array_equal(frame[drawn], expected[drawn])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "land.gltf"], "did you mean '.glb'"),
        (["-o", "no/land.png"], "does not exist"),
        (["-o", "land.png", "--size", "2000", "8", "8"], "from 1 to 1,024"),
        (["-o", "land.png", "--heightmap", "missing.png"], "missing.png"),
        (["-o", "land.gif", "--scale", "0", *SMALL], "scale must be"),
    ],
)
def test_an_error_is_one_line_and_leaves_no_file(tmp_path, capsys, arguments, message):
    assert cli.main(["diorama", *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())
