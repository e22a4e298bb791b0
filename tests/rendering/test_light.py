import dataclasses
import pickle

import numpy as np
import pytest

import pixelcore as pc
from rendering.pictures import afresh, brightness, jumble, scattered_lights

TORCH = pc.Light(50, 40, 200)


def dark(world, *lights, rect=None):
    """On white, so that a pixel of air shows how much light falls on it."""
    return world.render(rect, ambient=0, lights=lights, background="white")[..., :3].astype(int)


def two_rooms(wall, x=100, thickness=10, **options):
    world = pc.World(200, 80, **options)
    world.fill(pc.Rect(x, 0, thickness, 80), wall)
    return world


@pytest.mark.parity
@pytest.mark.parametrize("size", [(1, 1), (33, 7), (70, 101), (21, 700), (610, 30)])
@pytest.mark.parametrize(("threads", "vectors"), [(1, "baseline"), (5, "")])
def test_the_twin_lights_the_same_pixels(size, threads, vectors, monkeypatch):
    monkeypatch.setenv("PIXELCORE_VECTORS", vectors)
    native = jumble(*size, seed=threads, tunnels=4, threads=threads)
    twin = jumble(*size, seed=threads, tunnels=4, backend="reference")
    lights = scattered_lights(native, 5, threads)
    image = np.random.default_rng(0).integers(256, size=(82, 100, 4), dtype=np.uint8)
    for looks in (
        {"ambient": 0, "lights": lights},
        {"ambient": 0.4, "background": "transparent"},
        {"rect": pc.Rect(-3, 2, 50, 41), "scale": 2, "background": image, "lights": lights},
    ):
        np.testing.assert_array_equal(native.render(**looks), twin.render(**looks))


def test_a_cave_is_black_until_something_lights_it():
    world = two_rooms("stone")
    world.fill(pc.Rect(0, 60, 60, 20), "water")
    assert (world.render(ambient=0) == (0, 0, 0, 255)).all()
    assert world.render(ambient=0, lights=[TORCH])[40, 50, :3].min() > 50


def test_ambient_scales_what_no_light_reaches():
    world = two_rooms("sand")
    half = world.render(ambient=0.5)[..., :3]
    assert abs(half - world.render()[..., :3] / 2).max() <= 1.5


def test_a_light_has_its_colour_is_round_and_ends_at_its_radius():
    picture = dark(pc.World(200, 200), pc.Light(100, 100, 80, "#ff4000"))
    red = picture[..., 0]
    assert red[100, 100] > red[100, 140] > red[100, 160] > red[100, 172] > 0
    assert red[100, 120] > picture[100, 120, 1] > picture[100, 120, 2]
    distance = np.hypot(*(np.indices(red.shape) - 99.5))
    assert np.ptp(red[abs(distance - 50) < 0.3]) < 8
    assert not picture[distance > 86].any()


def test_a_light_that_moves_by_a_cell_changes_the_picture_a_little():
    world = pc.World(120, 80)
    frames = np.array([dark(world, pc.Light(50 + x, 40, 70)) for x in range(9)])
    steps = abs(np.diff(frames, axis=0)).max(axis=(1, 2, 3))
    assert 0 < steps.min() <= steps.max() < 12


@pytest.mark.parametrize("x", range(100, 104))
@pytest.mark.parametrize("wall", ["stone", "sand"])
def test_a_walls_face_is_lit_and_the_next_room_is_not(wall, x):
    picture = dark(two_rooms(wall, x), TORCH)
    assert picture[30:50, x : x + 2].mean() > 60
    assert not picture[:, x + 9 :].any()


@pytest.mark.parametrize("x", range(100, 104))
@pytest.mark.parametrize("source", ["lava", "fire", "light"])
def test_not_even_what_touches_a_wall_shines_through_it(source, x):
    world = two_rooms("stone", x)
    if source != "light":
        world.fill(pc.Rect(x - 20, 20, 20, 40), source)
    picture = dark(world, *[pc.Light(x - 0.5, 40, 150)] * (source == "light"))
    assert picture[40, x - 45].max() > 60
    assert not picture[:, x + 9 :].any()


@pytest.mark.parametrize("degrees", [0, 10, 30, 45, 80, 135])
@pytest.mark.parametrize(("width", "most"), [(3, 8), (5, 0)])
def test_a_thin_wall_at_any_slant_keeps_the_next_room_dark(degrees, width, most):
    world, turn = pc.World(160, 160), np.radians(degrees)
    along, across = np.array([np.cos(turn), np.sin(turn)]), np.array([-np.sin(turn), np.cos(turn)])
    world.fill(pc.Line(*(81 - 200 * along), *(81 + 200 * along), width=width), "stone")
    world.fill(pc.Circle(*(81 - 30 * across + 30 * along), 8), "lava")
    picture = dark(world, pc.Light(*(81 - 30 * across), 300))
    beyond = (np.indices((160, 160)).T - 81) @ across
    assert picture[(beyond < -10) & (beyond > -40)].mean() > 150
    assert picture[beyond > 10].max() <= most


def test_a_body_casts_a_shadow_whose_edge_grows_softer():
    world = pc.World(300, 160)
    world.spawn(np.ones((24, 24), bool), (70, 80), material="wood")
    world.step()
    lit, shaded = (
        dark(each, pc.Light(10, 80, 900))[..., 0] for each in (pc.World(300, 160), world)
    )
    assert shaded[80, 95:200].max() < 10
    share = shaded / lit
    near, far = (((share[:, x] > 0.1) & (share[:, x] < 0.9)).sum() for x in (100, 220))
    assert 4 < near < far


def test_water_and_glass_tint_light_and_smoke_dims_it():
    materials = pc.Materials.default().add("ruby", like="glass", color="#ff2020")
    clear, water, ruby, smoke = (
        dark(two_rooms(wall, 70, thickness, materials=materials), TORCH)[40, 130]
        for wall, thickness in (("air", 1), ("water", 40), ("ruby", 6), ("smoke", 20))
    )
    assert clear[2] > water[2] > 1.3 * water[0]
    assert clear[0] > ruby[0] > 1.3 * ruby[2]
    assert clear[0] / 2 > smoke.max() == smoke.min() > 10


@pytest.mark.parametrize(("name", "celsius"), [("lava", 0), ("fire", 0), ("metal", 1100)])
def test_glowing_matter_shows_and_casts_warm_light_and_shadows(name, celsius):
    world, source = pc.World(160, 160), pc.Circle(80, 80, 10)
    world.fill(source, name)
    if celsius:
        world.heat(source, celsius)
    world.fill(pc.Rect(100, 50, 8, 60), "stone")
    picture = dark(world)
    assert picture[80, 80, 0] > 200
    assert picture[80, 40, 0] > max(1.3 * picture[80, 40, 2], picture[80, 10, 0], 30)
    assert picture[80, 120].max() < 3


def test_the_light_of_matter_is_round():
    world = pc.World(240, 240)
    world.fill(pc.Circle(120, 120, 12), "lava")
    red = dark(world)[..., 0]
    ring = red[abs(np.hypot(*(np.indices(red.shape) - 119.5)) - 50) < 0.5]
    assert 0 < ring.max() < 1.25 * ring.min()


def test_a_flying_spark_casts_light_and_a_cold_grain_does_not_show():
    pictures = []
    for name in ("lava", "sand"):
        world = pc.World(100, 100)
        with world._session as sim:
            grains = np.zeros(8, sim.grains.flying.dtype)
            grains["x"] = grains["y"] = 50 * 256
            grains["material"], grains["heat"] = world.materials[name].id, 9000 * (name == "lava")
            sim.grains.throw(grains)
        pictures.append(dark(world))
    assert pictures[0][50, 62, 0] > 20
    assert not pictures[1].any()


def test_a_light_outside_the_window_shines_in_as_through_open_air():
    small, large = pc.World(64, 64), pc.World(256, 256)
    for x, y in ((-40, 30), (30, -50), (100, 110)):
        inside = dark(large, pc.Light(x + 96, y + 96, 150), rect=pc.Rect(96, 96, 64, 64))
        assert abs(dark(small, pc.Light(x, y, 150)) - inside)[2:-2, 2:-2].max() <= 4


@pytest.mark.parametrize("seed", range(2))
def test_a_rect_is_that_part_of_the_whole_picture_with_the_light_from_outside_it(seed):
    world, random = pc.World(1100, 1000), np.random.default_rng(seed)
    for name in ["lava", "fire", "stone", "water", "smoke"] * 8:
        world.fill(pc.Circle(*random.uniform(0, (1100, 1000, 40))), name)
    lights = [*scattered_lights(world, 20, seed), pc.Light(-200, 300, 1500, "#303030")]
    whole = np.pad(world.render(ambient=0.1, lights=lights), ((40,), (40,), (0,)))
    for x, y, width, height in random.integers((0, 0, 1, 1), (1090, 990, 90, 90), (25, 4)):
        part = afresh(world, pc.Rect(x - 40, y - 40, width, height), ambient=0.1, lights=lights)
        np.testing.assert_array_equal(part, whole[y : y + height, x : x + width])


def test_nothing_crawls_as_the_camera_pans_and_an_endless_window_follows():
    world = pc.World.infinite(seed=2)
    world.fill(pc.Rect(-200, -150, 400, 200), "air")
    world.fill(pc.Rect(-40, 20, 90, 12), "lava")
    looks = {"ambient": 0.05, "lights": [pc.Light(-30, -60, 140)]}
    whole, windows = world.render(pc.Rect(-60, -80, 260, 160), **looks), set()
    assert brightness(whole) > 10
    for step in [*range(9), *range(9, 160, 25)]:
        world.focus(step, step // 3)
        windows.add(world.window)
        part = world.render(pc.Rect(step - 60, step // 3 - 80, 100, 100), **looks)
        np.testing.assert_array_equal(part, whole[step // 3 :, step:][:100, :100])
    assert len(windows) > 1


def test_light_never_changes_a_checksum():
    lit, plain = (jumble(90, 60, seed=1) for _ in range(2))
    for _ in range(5):
        lit.render(ambient=0, lights=[TORCH])
        lit.step()
        plain.step()
    assert lit.checksum() == plain.checksum()


def test_a_light_is_a_plain_value():
    light = pc.Light(1, np.float32(2), 3, (255, 165, 0))
    assert light == pc.Light(1, 2, 3, "orange") == pickle.loads(pickle.dumps(light))
    assert dataclasses.astuple(dataclasses.replace(light, x=4)) == (4, 2, 3, "#ffa500")


def test_the_most_lights_and_the_farthest_can_be_drawn():
    lights = [pc.Light(2**30, -(2**30), 4096), pc.Light(5, 5, 0), pc.Light(-2000, 20, 4096)]
    world = pc.World(40, 30)
    assert dark(world, *lights).min() > 100
    assert dark(world, *[pc.Light(20, 15, 60)] * 4096).min() > 250


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda world: world.render(ambient=-0.1), "ambient must be from 0 to 1"),
        (lambda world: world.render(ambient="dim"), "ambient must be a number"),
        (lambda world: world.render(lights=TORCH), "lights must be a list of Light"),
        (lambda world: world.render(lights=[TORCH, (1, 2, 3)]), r"lights\[1\] must be a Light"),
        (lambda world: world.render(lights=iter(lambda: TORCH, None)), "limit of 4,096"),
        (lambda _: pc.Light(float("nan"), 0, 5), "Light x must be finite"),
        (lambda _: pc.Light(0, 0, 4097), "Light radius must be from 0 to 4,096"),
        (lambda _: pc.Light(0, 0, 5, "sunny"), "Light color must be a colour"),
        (lambda _: pc.Light(0, 0, 5, None), "Light color must be a colour"),
        (lambda _: pc.Light(0, 0, 5, "#ffffff80"), "Light color has no alpha"),
    ],
)
def test_bad_arguments_are_named(attempt, message):
    with pytest.raises(pc.PixelcoreError, match=message):
        attempt(pc.World(40, 30))
