"""Pictures of 1280×720 on one thread: in daylight, on backgrounds and in the dark."""

import ctypes
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import pixelcore as pc
from pixelcore import scenes
from pixelcore.core.grid.planes import Mark
from pixelcore.rendering.lighting import BLOCK, Lighting
from pixelcore.rendering.looks import Looks

WIDTH, HEIGHT = 1280, 720
# The left edge of the wall that shuts a room off from the lava, and its thickness.
WALL, THICKNESS = 1100, 8


def cave(lava_rows=150, size=(WIDTH, HEIGHT)):
    world = pc.World(*size, threads=1)
    world.fill(world.window, "bedrock")
    world.fill(pc.Rect(32, 40, 1216, 648), "air")
    world.fill(pc.Rect(32, 688 - lava_rows, WALL - 32, lava_rows), "lava")
    for n in range(11):
        world.fill(pc.Rect(80 + n * 96, 40, 24, 150 + n * 37 % 200), "bedrock")
    world.fill(pc.Rect(WALL, 40, THICKNESS, 648), "bedrock")
    return world


def torches(count, radius=160):
    places = np.random.default_rng(0).uniform((40, 50), (1240, 520), (count, 2))
    return [pc.Light(x, y, radius, "#ffd0a0") for x, y in places]


def mixture():
    world = pc.World(WIDTH, HEIGHT, threads=1)
    ids = np.array([world.materials[name].id for name in ("air", "air", "sand", "water")])
    world.write(ids[np.random.default_rng(0).integers(0, 4, (HEIGHT, WIDTH))])
    return world


def volcanoes(**options):
    scene = scenes.load("volcano")
    scene.step(600)
    world = pc.World(WIDTH, HEIGHT, threads=1, **options)
    world.write(np.tile(scene.read(), (4, 4))[:HEIGHT, :WIDTH])
    return world


def outdate(world):
    with world._session as sim:
        sim.grid.planes.tiles[:] |= Mark.UNDRAWN


def time_pictures(benchmark, group, side, world, change=outdate, rounds=25, **looks):
    benchmark.group, benchmark.extra_info["side"] = group, side
    out = world.render(**looks)
    benchmark.pedantic(
        lambda: world.render(out=out, **looks),
        setup=lambda: change(world),
        rounds=rounds,
        warmup_rounds=rounds // 10,
    )


@pytest.mark.parametrize("make", [mixture, cave, volcanoes])
def test_daylight(benchmark, make):
    time_pictures(benchmark, "a whole picture", make.__name__, make())


@pytest.mark.parametrize("name", ["transparent", "a colour", "an RGB image"])
def test_backgrounds(benchmark, name):
    others = {"a colour": "teal", "an RGB image": np.full((HEIGHT, WIDTH, 3), 90, np.uint8)}
    background = others.get(name, name)
    time_pictures(
        benchmark, "a whole picture", f"mixture, {name}", mixture(), background=background
    )


@pytest.mark.parametrize(
    ("lava_rows", "lights", "radius"),
    [(150, 32, 160), (150, 0, 0), (8, 0, 0), (600, 0, 0), (150, 32, 400), (150, 256, 160)],
)
def test_the_dark(benchmark, lava_rows, lights, radius):
    side = f"dark cave, {lava_rows} rows of lava" + f", {lights} lights of {radius}" * bool(lights)
    looks = {"ambient": 0, "lights": torches(lights, radius)}
    time_pictures(benchmark, "a whole picture", side, cave(lava_rows), **looks)


@pytest.mark.parametrize("backend", ["native", "reference"])
def test_the_twin(benchmark, backend):
    world, rounds = volcanoes(backend=backend), 25 if backend == "native" else 1
    looks = {"ambient": 0, "lights": torches(4)}
    time_pictures(benchmark, "dark volcanoes, 4 lights", backend, world, rounds=rounds, **looks)


CHANGES = {
    "all has changed": outdate,
    "a 64×64 patch has": lambda world: world.heat(pc.Rect(500, 100, 64, 64), 20),
    "nothing has": lambda _: None,
}


@pytest.mark.parametrize("change", CHANGES)
def test_drawing_again(benchmark, change):
    looks = {"ambient": 0, "lights": torches(32)}
    time_pictures(benchmark, "the dark cave again", change, cave(), CHANGES[change], **looks)


@pytest.mark.parametrize("side", [2048, 4096])
def test_a_camera_in_a_larger_world(benchmark, side):
    looks = {"ambient": 0, "lights": torches(32), "rect": pc.Rect(400, 400, 320, 180)}
    time_pictures(
        benchmark, "320×180 of the dark cave", f"in {side}²", cave(size=(side, side)), **looks
    )


def leak(light):
    """The most light in the shut room, as a share of that just over the lava."""
    return light[12:-10, (WALL + THICKNESS) // BLOCK :].max() / light[132, 100]


def test_sweeps(benchmark):
    benchmark.group, benchmark.extra_info["side"] = "the light of the lava", "sweeps"
    with cave()._session as sim:
        lighting, flying = Lighting(sim.grid, sim.painter.versions), sim.grains.flying

    def shine():
        # Asking for ambients of 1 and 0 out of 255 in turn keeps the medium, and nothing else.
        lighting.update((0, 0, WIDTH, HEIGHT), Looks(ambient=1), flying)
        return lighting.update((0, 0, WIDTH, HEIGHT), Looks(ambient=0), flying)[0]

    field = benchmark.pedantic(shine, rounds=15, warmup_rounds=1)
    benchmark.extra_info.update(calls=2, share_through_a_wall=leak(field.blocks[..., 0]))


def test_cascades(benchmark, tmp_path):
    benchmark.group, benchmark.extra_info["side"] = "the light of the lava", "radiance cascades"
    library, source = tmp_path / "cascades.so", Path(__file__).with_name("cascades.cpp")
    flags = "-std=c++20", "-O3", "-march=native", "-shared", "-fPIC"
    subprocess.run([os.environ.get("CXX", "c++"), *flags, source, "-o", library], check=True)
    run = ctypes.CDLL(str(library)).run_cascades
    world = cave()
    ids = world.read()[::BLOCK, ::BLOCK]
    lava = ids == world.materials["lava"].id
    blocks = np.dstack((lava, lava / 2, lava / 9, ids == 0)).astype(np.float32)
    light = np.zeros_like(blocks)
    arguments = blocks.ctypes, *ids.shape[::-1], light.ctypes
    benchmark.pedantic(run, arguments, rounds=10, warmup_rounds=1)
    benchmark.extra_info["share_through_a_wall"] = float(leak(light[..., 0]))
