import tracemalloc

import numpy as np
import pytest
from PIL import Image, ImageSequence

from pixelcore import PixelcoreError
from pixelcore.media.writing import write_animation, write_picture

SUFFIXES = ["gif", "PNG", "apng", "WebP"]


def moving_square(count, colours=40, size=(31, 45), alpha=255):
    """Draws every frame into one buffer, as a renderer might."""
    rng = np.random.default_rng(0)
    palette = rng.integers(0, 256, (colours, 4), np.uint8)
    palette[:, 3] = alpha
    background = palette[rng.integers(0, colours, size)]
    frame = background.copy()
    for index in range(count):
        frame[:] = background
        frame[5:10, index % 40 : index % 40 + 5] = (255, index % 256, 0, 255)
        yield frame


def play(path):
    with Image.open(path) as image:
        assert image.info["loop"] == 0
        return [
            (np.array(frame.convert("RGBA")), frame.info["duration"])
            for frame in ImageSequence.Iterator(image)
        ]


@pytest.mark.parametrize(
    ("suffix", "alpha"), [*((suffix, 255) for suffix in SUFFIXES), ("png", 90), ("webp", 90)]
)
def test_frames_come_back_exactly(tmp_path, suffix, alpha):
    path = tmp_path / f"é a.{suffix}"
    write_animation(path, moving_square(12, alpha=alpha), fps=30)
    for (shown, _), frame in zip(play(path), moving_square(12, alpha=alpha), strict=True):
        assert (shown == frame).all()


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("fps", [0.5, 7, 30, 60, 120])
def test_the_total_duration_is_right(tmp_path, suffix, fps):
    path = tmp_path / f"a.{suffix}"
    write_animation(path, [next(moving_square(1))] * int(2 * fps), fps=fps)
    durations = [duration for _, duration in play(path)]
    assert sum(durations) == pytest.approx(2000, abs=10)
    assert suffix != "gif" or min(durations) >= 20


def test_a_gif_of_many_colours_is_steady_and_small(tmp_path):
    write_animation(tmp_path / "one.gif", moving_square(1, 5000, (90, 120)), fps=30)
    write_animation(tmp_path / "all.gif", moving_square(30, 5000, (90, 120)), fps=30)
    shown = np.array([frame for frame, _ in play(tmp_path / "all.gif")], int)
    assert (shown[:, 10:] == shown[0, 10:]).all()
    assert (shown[-1, :, 5:29] == shown[0, :, 5:29]).all(), "the square left a trail"
    assert abs(shown[0] - next(moving_square(1, 5000, (90, 120)))).mean() < 10
    assert (tmp_path / "all.gif").stat().st_size < 1.5 * (tmp_path / "one.gif").stat().st_size


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_frames_are_not_kept(tmp_path, suffix):
    write_animation(tmp_path / f"warm.{suffix}", moving_square(2), fps=30)
    tracemalloc.start()
    write_animation(tmp_path / f"a.{suffix}", moving_square(100, size=(200, 200)), fps=30)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 25 * 200 * 200 * 4


@pytest.mark.parametrize(
    ("name", "fps", "message"),
    [
        ("a.giff", 30, "did you mean '.gif'"),
        ("a", 30, "no suffix"),
        ("missing/a.gif", 30, "does not exist"),
        ("a.gif", 0, "fps must be"),
    ],
)
def test_a_bad_request_is_refused_before_any_frame_is_made(tmp_path, name, fps, message):
    frames = moving_square(3)
    with pytest.raises(PixelcoreError, match=message):
        write_animation(tmp_path / name, frames, fps=fps)
    assert len(list(frames)) == 3


@pytest.mark.parametrize(
    ("frames", "message"),
    [
        ([], "at least one frame"),
        ([np.zeros((2, 2, 3), np.uint8)], "must be RGBA"),
        ([*moving_square(3), np.zeros((2, 2, 4), np.uint8)], "but the first had"),
        ([np.zeros((1, 16_384, 4), np.uint8)], "limit is 16,383"),
    ],
)
def test_a_failure_leaves_the_old_file(tmp_path, frames, message):
    path = tmp_path / "a.webp"
    path.write_text("old")
    with pytest.raises(PixelcoreError, match=message):
        write_animation(path, frames, fps=30)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


@pytest.mark.parametrize("suffix", ["PNG", "webp", "gif", "bmp", "jpg"])
def test_pictures_are_written(tmp_path, suffix):
    frame = np.full((9, 12, 4), (200, 100, 50, 255), np.uint8)
    write_picture(tmp_path / f"a.{suffix}", frame)
    with Image.open(tmp_path / f"a.{suffix}") as image:
        assert np.allclose(image.convert("RGBA"), frame, atol=2 if suffix == "jpg" else 0)


def test_a_gif_keeps_a_few_drops_blue_in_a_blaze(tmp_path):
    frame = np.random.default_rng(0).integers((60, 0, 0, 255), (256, 200, 60, 256), (120, 120, 4))
    frame[0, :3] = (40, 100, 200, 255)
    write_animation(tmp_path / "a.gif", [frame.astype(np.uint8)], fps=30)
    ((shown, _),) = play(tmp_path / "a.gif")
    assert abs(shown[0, :3] - frame[0, :3]).max() < 12
