import os
import subprocess
import sys
from importlib.metadata import version

import pytest
from PIL import Image

import pixelcore as pc
from pixelcore import scenes
from pixelcore.cli import main


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_package_runs_as_a_module():
    command = [sys.executable, "-m", "pixelcore", "--version"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert shown == f"pixelcore {version('pixelcore-engine')}\n"


def test_scenes_lists_each_with_its_summary(capsys):
    assert main(["scenes"]) == 0
    lines = [line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines()]
    assert lines == [[name, scenes.summary(name)] for name in scenes.NAMES]


@pytest.mark.parametrize(("name", "size"), [("Campfire", (704, 448)), ("caves", (960, 600))])
def test_run_writes_an_animation(name, size, capsys):
    assert main(["run", name, "-o", "é b.gif", "--seconds", "0.2"]) == 0
    assert "wrote é b.gif" in capsys.readouterr().out
    with Image.open("é b.gif") as image:
        assert (image.size, image.n_frames) == (size, 6)


def test_run_films_a_saved_world_and_leaves_its_file_alone(tmp_path):
    with pc.World.infinite(path="w.pxw", window=(128, 128), autosave=1) as world:
        world.emit(pc.Rect(0, -60, 4, 4), "sand", rate=100)
    before = (tmp_path / "w.pxw").read_bytes()
    assert main(["run", "w.pxw", "-o", "w.webp", "--seconds", "0.2", "--scale", "1"]) == 0
    assert (tmp_path / "w.pxw").read_bytes() == before
    with Image.open("w.webp") as image:
        assert image.size == (128, 128)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run camfire -o a.gif", "did you mean 'campfire'"),
        ("run gone.pxw -o a.gif", "gone.pxw"),
        ("run campfire -o a.avi", "unknown suffix"),
        ("run campfire -o no/a.gif", "does not exist"),
        ("run campfire -o a.gif --seconds nan", "seconds must be finite"),
        ("run campfire -o a.gif --scale 0", "scale must be"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_no_file(arguments, message, capsys, tmp_path):
    assert main(arguments.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


def test_misuse_gets_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["run", "campfire"])
    (line,) = capsys.readouterr().err.splitlines()
    assert "-o/--output" in line


def test_ctrl_c_leaves_no_half_file(monkeypatch, capsys, tmp_path):
    step = pc.World.step

    def interrupted(world, ticks):
        if world.tick > 4:
            raise KeyboardInterrupt
        return step(world, ticks)

    monkeypatch.setattr(pc.World, "step", interrupted)
    assert main(["run", "hourglass", "-o", "a.gif"]) == 130
    assert capsys.readouterr().err.endswith("pixelcore: interrupted\n")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments", [["scenes"], ["--help"]])
def test_a_closed_pipe_gives_no_traceback(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "pixelcore", *arguments]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert result.stderr == b""
