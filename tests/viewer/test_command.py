"""What `pixelcore view` opens for each command line."""

from pathlib import Path

import pytest

import pixelcore as pc
from pixelcore.cli import main
from pixelcore.viewer.app import App


@pytest.fixture
def view(monkeypatch):
    apps = []
    monkeypatch.setattr("pixelcore.viewer.launch.show", lambda *given: apps.append(App(*given)))
    Path("my.toml").write_text('[materials.wire]\nlike = "copper"')

    def run(*words):
        assert main(["view", *words]) == 0
        apps[-1].frame(0)
        return apps[-1].mode

    return run


def test_with_no_argument_it_is_the_campfire_in_the_default_materials(view):
    mode = view("--s", "3")
    assert mode.world.checksum() == pc.scenes.load("campfire", seed=3).checksum()
    assert mode.world.materials == pc.Materials.default()


@pytest.mark.parametrize(
    ("words", "size"),
    [("Blank", (352, 224)), ("--size 1x1", (1, 1)), ("blank --size 3001×17", (3001, 17))],
)
def test_a_blank_canvas_has_every_material_and_wind(view, words, size):
    world = view(*words.split()).world
    assert (world.window, world.census()) == (pc.Rect(0, 0, *size), {})
    assert world.materials == pc.Materials.extended()
    assert view(*words.split()).sandbox.inspector.has_wind


@pytest.mark.parametrize("source", ["blank", "hourglass", "old.pxw"])
def test_a_materials_file_serves_any_source(view, source):
    pc.World(32, 32).save("old.pxw")
    assert view(source, "--materials", "my.toml").world.materials["wire"].conducts_charge


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--size 640", "written as 640x360"),
        ("--size 0x5", "width must be"),
        ("--size 99999x5", "16,384"),
        ("dam --size 5x5", "--size is for a blank canvas"),
        ("--materials none.toml", "does not exist"),
    ],
)
def test_a_mistake_is_one_line(words, cause, capsys):
    assert main(["view", *words.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
