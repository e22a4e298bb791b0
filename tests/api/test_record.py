import base64
import io

import numpy as np
import pytest
from PIL import Image

import pixelcore as pc


def pouring():
    world = pc.World(40, 30)
    world.emit(pc.Rect(5, 2, 30, 20), "sand", rate=240)
    return world


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp"])
def test_record_steps_and_writes_each_frame(tmp_path, name):
    world = pouring()
    recording = world.record(
        tmp_path / name, seconds=0.5, fps=20, scale=2, rect=pc.Rect(0, 0, 30, 24)
    )
    assert world.tick == 30
    with Image.open(recording) as image:
        assert (image.size, image.n_frames) == ((60, 48), 10)


def test_frames_are_what_render_gives(tmp_path):
    twin = pouring()
    with Image.open(pouring().record(tmp_path / "a.apng", seconds=0.2)) as image:
        for frame in range(6):
            image.seek(frame)
            np.testing.assert_array_equal(np.asarray(image.convert("RGBA")), twin.render())
            twin.step(2)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("a.avi", {}),
        ("missing/a.gif", {}),
        ("a.gif", {"seconds": 0}),
        ("a.gif", {"fps": 0}),
        ("a.gif", {"scale": 0}),
        ("a.gif", {"rect": pc.Rect(0, 0, 0, 5)}),
    ],
)
def test_a_refused_recording_leaves_no_file_and_takes_no_step(tmp_path, name, arguments):
    world = pouring()
    with pytest.raises(pc.PixelcoreError):
        world.record(tmp_path / name, **{"seconds": 1, **arguments})
    assert (world.tick, list(tmp_path.iterdir())) == (0, [])


def test_notebooks_show_worlds_and_play_recordings(tmp_path):
    world = pouring()
    recording = world.record(tmp_path / 'a "<b>".gif', seconds=0.1)
    shown = np.asarray(Image.open(io.BytesIO(world._repr_png_())))
    np.testing.assert_array_equal(shown, world.render(scale=8))
    embedded = recording._repr_html_().split('"')[1].removeprefix("data:image/gif;base64,")
    assert base64.b64decode(embedded) == recording.path.read_bytes()
