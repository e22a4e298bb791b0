import numpy as np
from numpy.testing import assert_array_equal
from PIL import Image

from pixelcore.cli import main
from tiled.maps import layer, mosaic, write, xml

ROWS = [[1, 3], [6, 2]]


def test_run_records_a_map_and_gives_each_warning_one_line(capsys):
    path = write(layer(ROWS), xml("objectgroup", xml("object", gid=1, x=99)))
    assert main(["run", path, "-o", "a.png", "--seconds", "0.1", "--scale", "1"]) == 0
    with Image.open("a.png") as image:
        assert_array_equal(np.asarray(image.convert("RGBA")), mosaic(ROWS))
    warning = "pixelcore: level.tmx: object 1 gets no body: its centre is outside the map"
    assert capsys.readouterr().err.splitlines()[0] == warning


def test_view_shows_a_map_that_can_be_rewound(monkeypatch):
    shown = {}
    monkeypatch.setattr("pixelcore.viewer.launch.show", lambda w, name: shown.update({name: w}))
    assert main(["view", write(layer(ROWS))]) == 0
    world = shown["level"]
    world.step(2)
    world.rewind(2)
    assert_array_equal(world.render(), mosaic(ROWS))


def test_a_bad_map_gets_one_line(capsys):
    assert main(["run", write(orientation="hexagonal"), "-o", "a.gif"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "level.tmx: it is hexagonal" in line
