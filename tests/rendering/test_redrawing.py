"""A world keeps its last picture, which must never show."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

import pixelcore as pc
from pixelcore import scenes
from pixelcore.rendering import scratch
from pixelcore.rendering.canvas import Canvas
from rendering.pictures import afresh, scattered_lights

LOOKS = [{}, {"background": "transparent"}, {"ambient": 0.1}]


def counted(world):
    """Counts the calls of each rendering kernel, and the tiles that are drawn."""
    with world._session as sim:
        kernels, calls = sim.grid.kernels.rendering, Counter()

        def counting(name):
            def call(*arguments):
                calls[name] += arguments[5].sum() if name == "draw" else 1
                return getattr(kernels, name)(*arguments)

            return call

        names = {name: counting(name) for name in ("draw", "survey", "shine")}
        sim.grid.kernels.rendering = SimpleNamespace(**vars(kernels) | names)
    return calls


@pytest.mark.parametrize("looks", LOOKS)
@pytest.mark.parametrize("name", ["campfire", "demolition", "throwing_range"])
def test_each_frame_of_a_scene_is_as_if_drawn_afresh(name, looks):
    world = scenes.load(name)
    for _ in range(30):
        world.step(4)
        np.testing.assert_array_equal(world.render(**looks), afresh(world, **looks))


@pytest.mark.parametrize("seed", range(4))
def test_no_mix_of_edits_rewinds_and_looks_leaves_a_stale_pixel(seed):
    world, random = pc.World(300, 200, history=60), np.random.default_rng(seed)
    world.fill(pc.Rect(0, 170, 300, 30), "stone")
    start, looks = world.snapshot(), {}
    with world._session as sim:
        canvas = Canvas(sim.painter)

    def blob():
        return pc.Circle(*random.uniform(0, (300, 200, 12)))

    def image():
        return random.integers(256, size=(9, 9, 3), dtype=np.uint8)

    actions = [
        lambda: world.fill(blob(), random.choice(["lava", "stone", "water", "fire", "air"])),
        lambda: world.heat(blob(), 1200),
        lambda: world.spawn(image(), random.uniform(20, 150, 2), spin=2),
        lambda: world.explode(random.uniform(0, 300), 170, 10),
        lambda: world.step(3),
        lambda: (world.step(3), world.render(**looks), world.rewind(2)),
        lambda: world.restore(start),
        lambda: looks.update(lights=scattered_lights(world, random.integers(3), random)),
        lambda: looks.update(ambient=random.choice([0, 0.5, 1, 1])),
        lambda: looks.update(background=[None, "transparent"][random.integers(2)]),
        lambda: looks.update(rect=[None, pc.Rect(37, 21, 200, 170)][random.integers(2)]),
    ]
    for action in random.integers(len(actions), size=80):
        actions[action]()
        if action % 3 == 0:
            canvas.update((0, 0, 300, 200))
            np.testing.assert_array_equal(canvas.rgba, afresh(world))
        picture = world.render(**looks)
        np.testing.assert_array_equal(picture, afresh(world, **looks))
        picture[:] = 0


@pytest.mark.parametrize("looks", [*LOOKS, {"ambient": 0, "lights": [pc.Light(50, 50, 90)]}])
def test_a_still_world_is_not_drawn_again_and_a_small_change_draws_little(looks):
    world = pc.World(640, 320)
    world.fill(pc.Rect(0, 300, 640, 20), "stone")
    world.step(5)
    calls = counted(world)
    for _ in range(2):
        world.render(**looks)
    assert calls["draw"] >= 200
    calls.clear()
    world.step()
    world.render(**looks)
    assert not calls
    world.fill(pc.Rect(500, 290, 4, 10), "stone")
    world.render(**looks)
    assert 0 < calls["draw"] <= 12


def test_a_picture_too_large_to_keep_is_drawn_whole_each_time(monkeypatch):
    monkeypatch.setattr(scratch, "MAX_KEPT_BYTES", 60_000)
    world = scenes.load("campfire")
    for looks in LOOKS:
        for _ in range(3):
            world.step()
            np.testing.assert_array_equal(world.render(**looks), afresh(world, **looks))


def test_colours_are_asked_for_only_while_something_has_them():
    world = pc.World(60, 60)
    with world._session as sim:
        hook = sim.hooks.paint_colors
    assert not hook.is_heard()
    body = world.spawn(np.ones((5, 5), bool), (30, 30))
    assert hook.is_heard()
    body.remove()
    assert not hook.is_heard()
