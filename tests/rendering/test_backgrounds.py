import tracemalloc

import numpy as np
import pytest
from PIL import Image

import pixelcore as pc
from rendering.pictures import jumble, scattered_lights

BEYOND = pc.Rect(-5, -4, 120, 90)


def noise(*shape):
    return np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)


def laid_over(picture, image):
    alpha = picture[..., 3:] / 255
    return picture[..., :3] * alpha + image[..., :3] * (1 - alpha)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("ambient", "lights"), [(1, 0), (1, 3), (0.3, 3), (0, 3)])
def test_a_transparent_picture_over_an_image_is_the_picture_on_that_image(seed, ambient, lights):
    world, image = jumble(110, 80, seed), noise(180, 240, 3)
    looks = {"scale": 2, "ambient": ambient, "lights": scattered_lights(world, lights, seed)}
    clear = world.render(BEYOND, background="transparent", **looks)
    direct = world.render(BEYOND, background=image, **looks)
    assert len(np.unique(clear[..., 3])) > 50
    assert abs(laid_over(clear, image) - direct[..., :3]).max() <= 1.5
    assert direct[..., 3].min() == 255


def test_alpha_is_straight_and_follows_each_materials_opacity():
    world = pc.World(160, 40)
    for n, name in enumerate(("stone", "water", "glass")):
        world.fill(pc.Rect(40 * n, 0, 40, 40), name)
    picture = world.render(background="transparent").astype(int)
    stone, water, glass, air = picture[20, 20::40]
    assert stone.tolist() == world.render()[20, 20].tolist()
    assert air.tolist() == [0, 0, 0, 0]
    for pixel, name in ((water, "water"), (glass, "glass")):
        assert pixel[3] == pytest.approx(255 * world.materials[name].opacity, abs=2)
    assert water[2] > 190


def test_glow_shows_on_a_transparent_picture():
    world = pc.World(100, 40)
    world.fill(pc.Rect(0, 0, 20, 40), "lava")
    near, far = world.render(background="transparent")[20, (24, 80)]
    assert near[3] > 20
    assert near[0] > 2 * int(near[2])
    assert far[3] == 0


@pytest.mark.parametrize("colour", ["#ff8000", " #FF8000", (255, 128, 0), np.array([255, 128, 0])])
def test_a_colour_fills_the_air_and_what_is_outside_the_window(colour):
    assert (pc.World(40, 30).render(BEYOND, background=colour) == (255, 128, 0, 255)).all()


def test_a_background_keeps_its_own_alpha():
    picture = pc.World(40, 30).render(background=(200, 100, 0, 128))
    assert abs(picture.astype(int) - (200, 100, 0, 128)).max() <= 1


def test_an_image_may_be_an_array_a_pillow_image_or_a_file(tmp_path):
    world, image = pc.World(70, 30), noise(30, 70, 3)
    Image.fromarray(image).save(tmp_path / "sky.png")
    sources = image, np.asfortranarray(image), image / 255, Image.fromarray(image)
    for source in (*sources, tmp_path / "sky.png", str(tmp_path / "sky.png")):
        np.testing.assert_array_equal(world.render(background=source)[..., :3], image)


def test_an_image_that_is_changed_in_place_shows_at_once():
    world, image = pc.World(70, 30), noise(30, 70, 3)
    for level in range(4):
        image[:] = level
        assert (world.render(background=image)[..., :3] == level).all()


@pytest.mark.parametrize("looks", [{}, {"background": "transparent"}, {"ambient": 0.2}])
@pytest.mark.parametrize(("rect", "scale"), [(None, 1), (BEYOND, 2), (pc.Rect(500, 0, 9, 9), 1)])
def test_out_is_filled_whatever_it_held_and_however_it_is_laid_out(looks, rect, scale):
    world = jumble(70, 50, seed=1)
    expected = world.render(rect, scale=scale, **looks)
    height, width = expected.shape[:2]
    for out in (noise(height, width, 4), noise(width, height + 3, 4).swapaxes(0, 1)[3:]):
        assert world.render(rect, scale=scale, out=out, **looks) is out
        np.testing.assert_array_equal(out, expected)


@pytest.mark.parametrize("shift", [0, 1])
def test_out_may_overlap_the_background(shift):
    world, memory = jumble(70, 50, seed=1), noise(51, 70, 4)
    expected = world.render(background=memory[:50].copy())
    world.render(background=memory[:50], out=memory[shift : shift + 50])
    np.testing.assert_array_equal(memory[shift : shift + 50], expected)


@pytest.mark.parametrize(
    "looks",
    [{}, {"scale": 2}, {"background": noise(480, 640, 3)}, {"ambient": 0, "background": "red"}],
)
def test_with_out_no_picture_is_allocated_after_the_first(looks):
    world = pc.World(640, 480)
    world.fill(pc.Rect(0, 0, 640, 100), "lava")
    world.spawn(noise(12, 12, 3), (300, 300))
    out = world.render(**looks)
    for _ in range(3):
        world.step()
        tracemalloc.start()
        world.render(out=out, **looks)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 640 * 480 * 4 / 20


def read_only():
    return np.broadcast_to(np.uint8(0), (30, 40, 4))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"background": "transparant"}, "background must be a colour"),
        ({"background": (0.5, 0.5, 0.5)}, "background must be a colour"),
        ({"background": (0, 0, 256)}, "background must be a colour"),
        ({"background": (1, 2)}, "background must be a colour"),
        ({"background": 7}, "background must be a file path"),
        ({"background": "no such sky.png"}, "no such sky.png"),
        ({"background": noise(40, 30, 3)}, "background is 30×40, and must be .* 40×30"),
        ({"background": noise(30, 40, 3), "scale": 2}, "size of the picture, 80×60"),
        ({"out": noise(30, 40, 3)}, r"shape, \(30, 40, 4\), not \(30, 40, 3\)"),
        ({"out": np.zeros((30, 40, 4))}, "uint8, not an array of float64"),
        ({"out": bytearray(4800)}, "out must be a NumPy array"),
        ({"out": read_only()}, "out is read-only"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(pc.PixelcoreError, match=message):
        pc.World(40, 30).render(**arguments)


def test_a_recording_has_the_same_looks_in_every_frame(tmp_path):
    world = pc.World(60, 40)
    world.fill(pc.Rect(20, 0, 10, 10), "sand")
    lights = [pc.Light(10, 10, 50, "orange")]
    looks = {"background": "transparent", "ambient": 0.2, "scale": 2}
    twin = world.copy()
    world.record(tmp_path / "film.png", seconds=0.3, fps=10, lights=iter(lights), **looks)
    with Image.open(tmp_path / "film.png") as film:
        for frame in range(3):
            film.seek(frame)
            np.testing.assert_array_equal(film.convert("RGBA"), twin.render(lights=lights, **looks))
            twin.step(6)


def test_a_recording_with_bad_looks_neither_steps_nor_writes(tmp_path):
    world = pc.World(60, 40)
    with pytest.raises(pc.PixelcoreError, match="ambient"):
        world.record(tmp_path / "film.gif", seconds=1, ambient=2)
    assert (world.tick, list(tmp_path.iterdir())) == (0, [])


def test_a_subclass_whose_render_takes_no_looks_still_records(tmp_path):
    class Inverted(pc.World):
        def render(self, rect=None, *, scale=1):
            return super().render(rect, scale=scale) ^ np.array([255, 255, 255, 0], np.uint8)

    with Image.open(Inverted(20, 20).record(tmp_path / "film.png", seconds=0.1)) as film:
        assert np.asarray(film.convert("RGB")).min() > 128
