"""The keys, the twins, and the air in saves, rewinds and moving windows."""

import copy
import pickle

import numpy as np
import pytest

import pixelcore as pc
from air_rig import MATERIALS, airy, amount, bell_mask, box, where, windy
from body_rig import block
from pixelcore import _native
from pixelcore.core.kernels import VECTORS_VARIABLE
from validator import validated


def gale(**options):
    materials = MATERIALS.add("fog", drag=0.4).add("vent", like="fan", blows=[-40, -110])
    world = airy(110, 70, **options | {"materials": materials})
    world.fill(pc.Rect(5, 40, 3, 30), "fan")
    world.fill(pc.Rect(95, 60, 9, 3), "vent")
    world.fill(pc.Line(50, 10, 70, 33), "bedrock")
    for x, material in enumerate(("snow", "ash", "fog", "steam", "smoke")):
        world.fill(pc.Rect(12 + 9 * x, 58, 8, 9), material)
    world.emit(pc.Rect(70, 60, 8, 4), "fire", rate=600)
    world.spawn(block(7, 5), (20, 20), material="foam", velocity=(120, 0), spin=4)
    world.explode(85, 25, 9)
    world.push(pc.Circle(30, 30, 14), (-100, 60))
    return world


def harbour(**options):
    world = airy(100, 72, **options)
    world.fill(pc.Rect(0, 30, 70, 42), "water")
    box(world, 6, 44, 14, 14, wall=1)
    world.fill(pc.Rect(6, 58, 14, 1), "water")
    world.erase(pc.Rect(12, 43, 2, 1))
    world.fill(pc.Rect(6, 44, 14, 3), "steam")
    world.spawn(bell_mask(16, 12), (45, 23), material="metal", velocity=(0, 70))
    box(world, 72, 10, 12, 60)
    world.erase(pc.Rect(72, 8, 12, 2))
    world.spawn(block(12, 4), (78, 45), material="metal")
    world.fill(pc.Rect(72, 64, 12, 6), "water")
    world.heat(pc.Rect(72, 66, 6, 4), 200)
    return world


def checksums(world, ticks):
    found = []
    for _ in range(ticks):
        world.step()
        found.append(world.checksum())
    return found


@pytest.mark.parity
@pytest.mark.parametrize("scene", [gale, harbour])
def test_the_twins_agree(scene):
    native, twin = scene(), scene(backend="reference")
    assert checksums(native, 30) == checksums(twin, 30)
    assert np.array_equal(native.flow(), twin.flow())


@pytest.mark.parity
def test_the_twins_agree_on_when_air_sleeps():
    worlds = [airy(160, 40, backend=backend) for backend in ("native", "reference")]
    for world in worlds:
        world.push(pc.Circle(20, 20, 8), (50, 0))
    assert checksums(worlds[0], 90) == checksums(worlds[1], 90)
    assert not worlds[0].stats.awake_tiles


@pytest.mark.parity
def test_threads_and_vector_widths_change_nothing(monkeypatch):
    def run(vectors, threads):
        monkeypatch.setenv(VECTORS_VARIABLE, vectors)
        world = airy(640, 416, threads=threads)
        world.write(gale().read().clip(max=len(MATERIALS) - 1), (200, 346))
        world.write(harbour().read(), (0, 344))
        world.push(pc.Rect(8, 8, 600, 330), (80, 20))
        world.step(30)
        assert world.stats.awake_tiles > 3 * 64  # Enough for three threads.
        return world.checksum()

    builds = _native.grid.vector_builds()
    assert len({run(builds[0], 1), run(builds[0], 3), *(run(each, 2) for each in builds[1:])}) == 1


@pytest.mark.parametrize("scene", [gale, harbour])
def test_nothing_is_lost_and_nothing_sleeps_that_could_move(scene):
    world = scene()
    validated(world)
    world.step(80)


@pytest.mark.parametrize("scene", [gale, harbour])
def test_saves_pickles_and_rewinds_hold_wind_and_pressure(scene, tmp_path):
    world = scene(history=100)
    world.step(15)
    world.save_copy(tmp_path / "air.world")
    others = pc.World.open_copy(tmp_path / "air.world"), pickle.loads(pickle.dumps(world))
    future = checksums(world, 30)
    world.rewind(30)
    for other in (*others, world):
        assert checksums(other, 30) == future


def endless():
    def sky(rect, seed, materials):
        return np.zeros((int(rect.height), int(rect.width)), np.uint8)

    options = {"materials": MATERIALS, "fluids": "dynamic", "threads": 1}
    return pc.World.infinite(generator=sky, window=(256, 256), **options)


def test_wind_and_pressure_wait_outside_the_window():
    world = endless()
    box(world, -40, 0, 80, 60)
    world.fill(pc.Rect(-40, 30, 80, 30), "water")
    world.fill(pc.Rect(0, 0, 2, 52), "bedrock")
    world.fill(pc.Rect(-40, 0, 10, 10), "steam")
    world.push(pc.Circle(0, -60, 30), (100, 0))
    world.step(40)
    stayed = copy.deepcopy(world)
    for x in (128, 1000, 0):
        world.focus(x, 0)
    assert np.array_equal(world.flow(), stayed.flow())
    for each in (world, stayed):
        each.step(40)
    assert np.array_equal(world.read(), stayed.read())
    assert amount(world, "water", pc.Rect(2, 0, 38, 30)) > 100


def test_a_moving_window_makes_no_gust():
    world = pc.World.infinite(window=(256, 256), fluids="dynamic", threads=1, seed=3)
    for x in range(0, 640, 64):
        world.focus(x, -x // 4)
        world.step(4)
        assert not world.flow()[world.read() == 0].any()


def test_drag_says_how_readily_the_wind_carries_a_material():
    def drift(drag):
        world = windy(materials=MATERIALS.add("dye", drag=drag))
        world.step(40)
        world.fill(pc.Rect(44, 72, 4, 12), "dye")
        world.step(15)
        return where(world, "dye")[:, 0].mean() - 45.5

    assert abs(drift(0)) < 2 < 10 < drift(0.5) < 0.7 * drift(1)


@pytest.mark.parametrize(
    "keys", [{"blows": 3}, {"blows": [1, 2, 3]}, {"blows": [999, 0]}, {"drag": 2}, {"expands": 0}]
)
def test_a_bad_key_is_named(keys):
    with pytest.raises((TypeError, ValueError), match=next(iter(keys))):
        MATERIALS.add("fan", **keys)


def test_the_keys_survive_a_pickle():
    materials = MATERIALS.add("dye", drag=0, expands=3)
    assert pickle.loads(pickle.dumps(materials)) == materials != MATERIALS
    assert materials["fan"].blows == (150, 0)
