import base64
import io
import os
import subprocess
import sys
import tracemalloc
from fractions import Fraction

import av
import numpy as np
import pytest

import pixelcore as pc
from pixelcore.cli import main
from pixelcore.media import writing


def decoded(path):
    with av.open(os.fspath(path)) as container:
        return [frame.to_ndarray(format="rgb24").astype(int) for frame in container.decode(video=0)]


def plain(width, height, colour):
    return np.full((height, width, 4), colour, np.uint8)


def pouring():
    world = pc.World(40, 30)
    world.fill(pc.Rect(5, 2, 30, 10), "sand")
    return world


def test_each_frame_is_close_to_what_render_gives(tmp_path):
    world, twin = pouring(), pouring()
    frames = decoded(world.record(tmp_path / "a.MP4", seconds=0.5, fps=20, scale=2))
    assert (world.tick, len(frames)) == (30, 10)
    for frame in frames:
        assert abs(frame - twin.render(scale=2)[..., :3]).mean() < 4
        twin.step(3)
    assert abs(frames[0] - frames[-1]).mean() > 20


@pytest.mark.parametrize("fps", [0.25, 12.5, 30000 / 1001, 60])
def test_it_has_the_form_that_browsers_play_and_the_right_length(tmp_path, fps):
    writing.write_animation(tmp_path / "a.mp4", [plain(32, 32, 255)] * 9, fps=fps)
    with av.open(tmp_path / "a.mp4") as container:
        stream = container.streams.video[0]
        codec, bt709 = stream.codec_context, 1
        assert (codec.name, codec.profile, codec.pix_fmt) == ("h264", "High", "yuv420p")
        assert (codec.colorspace, codec.color_primaries) == (bt709, bt709)
        assert stream.duration * stream.time_base == pytest.approx(9 / Fraction(fps))
    data = (tmp_path / "a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


@pytest.mark.parametrize("size", [(1, 1), (2, 2), (33, 17), (16_383, 1), (3, 16_384)])
def test_any_size_keeps_its_colours_and_an_odd_side_gains_a_line(tmp_path, size):
    width, height = size
    writing.write_animation(tmp_path / "a.mp4", [plain(*size, (20, 200, 60, 255))], fps=30)
    (frame,) = decoded(tmp_path / "a.mp4")
    assert frame.shape == (height + height % 2, width + width % 2, 3)
    assert abs(frame - (20, 200, 60)).max() <= 4


def test_what_is_transparent_shows_over_black(tmp_path):
    writing.write_animation(tmp_path / "a.mp4", [plain(16, 16, (200, 100, 0, 128))], fps=30)
    assert abs(decoded(tmp_path / "a.mp4")[0] - (100, 50, 0)).max() <= 4


def test_frames_are_not_kept(tmp_path):
    frames = (plain(128, 128, shade) for shade in range(200))
    tracemalloc.start()
    writing.write_animation(tmp_path / "a.mp4", frames, fps=30)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * plain(128, 128, 0).nbytes


def test_an_interrupted_video_leaves_the_old_file(tmp_path):
    def frames():
        yield from [plain(16, 16, 255)] * 60
        raise KeyboardInterrupt

    (tmp_path / "a.mp4").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        writing.write_animation(tmp_path / "a.mp4", frames(), fps=30)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_full_disk_is_explained_and_leaves_no_file(tmp_path):
    program = (
        "import resource, sys; from pixelcore.cli import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000));"
        "sys.exit(main('run campfire -o a.mp4 --seconds 0.1 --scale 1'.split()))"
    )
    command = [sys.executable, "-B", "-c", program]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.stderr.endswith("pixelcore: cannot write a.mp4: File too large\n")
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])


def test_without_the_extra_the_error_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    world = pouring()
    with pytest.raises(ImportError, match=r"pip install 'pixelcore-engine\[video\]'") as caught:
        world.record(tmp_path / "a.mp4", seconds=1)
    assert isinstance(caught.value, pc.PixelcoreError)
    assert (world.tick, list(tmp_path.iterdir())) == (0, [])


def test_a_notebook_gets_a_video_element(tmp_path):
    recording = pouring().record(tmp_path / "a.mp4", seconds=0.1)
    tag, source = recording._repr_html_().split('"')[:2]
    assert tag == "<video src="
    data = base64.b64decode(source.removeprefix("data:video/mp4;base64,"))
    assert data == recording.path.read_bytes()


def test_the_command_writes_a_video_under_any_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "take:1 é%d").mkdir()
    name = "take:1 é%d/a.mp4"
    assert main(["run", "campfire", "-o", name, "--seconds", "0.2", "--scale", "1"]) == 0
    assert [frame.shape for frame in decoded(tmp_path / name)] == [(224, 352, 3)] * 6


@pytest.mark.parametrize("on_terminal", [True, False])
def test_progress_shows_only_on_a_terminal(tmp_path, monkeypatch, on_terminal):
    screen = io.StringIO()
    screen.isatty = lambda: on_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr("pixelcore.media.film._QUIET_SECONDS", 0)
    pouring().record(tmp_path / "a.gif", seconds=0.2)
    assert ("0/6" in screen.getvalue()) == on_terminal
