"""Heat, fans, walls, blasts and rest."""

import numpy as np
import pytest

import pixelcore as pc
from air_rig import MATERIALS, airy, amount, box, campfire, where, windy
from body_rig import block
from fluid_rig import ticks_to_rest


def mean_flow(world, rect, ticks=60):
    total = np.zeros(2)
    for _ in range(ticks // 5):
        world.step(5)
        total += world.flow(rect).mean(axis=(0, 1))
    return total / (ticks // 5)


def test_a_fire_draws_air_in_and_its_plume_sways_and_spreads_under_the_ceiling():
    world = campfire(200, 200)
    world.emit(pc.Rect(92, 180, 16, 4), "smoke", rate=600)
    world.step(300)
    assert mean_flow(world, pc.Rect(66, 184, 16, 12))[0] > 5
    assert mean_flow(world, pc.Rect(118, 184, 16, 12))[0] < -5
    assert mean_flow(world, pc.Rect(92, 140, 16, 20))[1] < -40
    sways = [mean_flow(world, pc.Rect(92, 70, 16, 16), 10)[0] for _ in range(30)]
    assert min(sways) < -10 < 10 < max(sways)
    x, y = where(world, "smoke").T
    assert x[y < 16].std() > 2 * x[(y > 140) & (y < 170)].std()


def test_a_chimney_draws():
    def draught(capped):
        world = campfire(160, 200)
        for left in (60, 98):
            world.fill(pc.Rect(left, 40, 2, 144), "bedrock")
        world.fill(pc.Rect(60, 40, 40, 2), "bedrock" if capped else "air")
        world.step(500)
        return -mean_flow(world, pc.Rect(62, 80, 36, 8))[1]

    assert draught(False) > 15 > 3 > abs(draught(True))


@pytest.mark.parametrize("gas", ["smoke", "steam", "fire"])
def test_a_fan_carries_gas(gas):
    world = windy()
    world.step(40)
    world.fill(pc.Rect(44, 72, 8, 12), gas)
    world.step(12)
    assert where(world, gas)[:, 0].mean() > 48 + 15


def test_a_fan_carries_light_powders_and_hardly_moves_gravel():
    def drift(powder):
        world = windy()
        world.fill(pc.Rect(60, 88, 30, 4), powder)
        world.step(240)
        assert world.count(powder) == 120
        return where(world, powder)[:, 0].mean() - 74.5

    assert drift("snow") > 50
    assert drift("ash") > 25
    assert abs(drift("gravel")) < 2


def test_a_fan_bends_a_jet_of_particles():
    def landing(fan):
        world = windy(materials=MATERIALS.add("fan", blows=[fan, 0]))
        world.emit(pc.Rect(60, 40, 2, 2), "sawdust", rate=60, velocity=(0, 60))
        world.step(120)
        return where(world, "sawdust")[:, 0].mean()

    assert landing(150) > landing(0) + 20


def test_a_fan_wakes_and_pushes_a_light_body_but_not_a_heavy_one():
    for material, moves in (("foam", True), ("stone", False)):
        world = windy()
        world.erase(fan := pc.Rect(30, 52, 4, 40))
        body = world.spawn(block(10, 10), (70, 87), material=material)
        world.step(80)
        assert not body.awake
        world.fill(fan, "fan")
        world.step(120)
        assert body.position[0] > 110 if moves else abs(body.position[0] - 70) < 0.5


def test_wind_drives_a_fire_downwind():
    world = windy()
    world.fill(pc.Rect(40, 89, 210, 3), "grass")
    world.step(60)
    world.ignite(pc.Rect(108, 86, 4, 6))
    world.step(150)
    x = where(world, "grass")[:, 0]
    upwind, downwind = 70 * 3 - (x < 110).sum(), 140 * 3 - (x >= 110).sum()
    assert downwind > 1.5 * upwind > 0


def test_wind_goes_round_an_obstacle_and_leaves_a_wake():
    world = airy(300, 160)
    world.fill(pc.Rect(40, 48, 4, 64), "fan")
    world.fill(pc.Rect(100, 70, 8, 20), "bedrock")
    world.step(200)
    beside = mean_flow(world, pc.Rect(104, 52, 12, 10))[0]
    assert beside > 80
    assert mean_flow(world, pc.Rect(110, 76, 12, 8))[0] < beside / 4


@pytest.mark.parametrize("shift", range(4))
@pytest.mark.parametrize("slant", [0, 1])
def test_no_wind_crosses_a_wall_one_cell_thick(shift, slant):
    world = windy(200, 96)
    y, x = np.indices((96, 200))
    beyond = x - slant * y - 70 - shift
    world.write(np.where(beyond == 0, world.materials["bedrock"].id, world.read()))
    world.emit(pc.Rect(50, 60, 8, 8), "fire", rate=900)
    world.explode(60, 30, 12)
    world.push(pc.Rect(0, 0, 70 + shift, 96), (200, 50))
    for _ in range(6):
        world.step(15)
        assert world.flow()[beyond < 0].any()
        assert not world.flow()[beyond > 0].any()
        assert not world.read()[:92][beyond[:92] > 0].any()


def test_a_blast_clears_smoke():
    world = airy(200, 160)
    world.fill(pc.Rect(50, 30, 100, 100), "dye")
    world.explode(100, 80, 20)
    world.step(15)
    assert amount(world, "dye", pc.Rect(88, 68, 24, 24)) < 24 * 24 / 3
    assert world.count("dye") == 100 * 100


def test_a_gust_travels_down_a_tunnel():
    world = airy(400, 96)
    box(world, 10, 40, 388, 16)
    world.erase(pc.Rect(390, 40, 10, 16))
    world.explode(24, 48, 14)
    speeds = []
    for _ in range(50):
        world.step()
        speeds.append(world.flow(pc.Rect(240, 48, 1, 1))[0, 0, 0])
    assert not any(speeds[:8])
    assert max(speeds) > 60


def test_a_fast_body_drags_smoke_after_it():
    world = airy(256, 96)
    world.fill(pc.Rect(60, 30, 30, 36), "dye")
    world.spawn(block(16, 16), (20, 48), velocity=(180, 0), kinematic=True)
    world.step(70)
    assert (where(world, "dye")[:, 0] > 105).sum() > 40


def test_push_adds_to_the_flow_of_air_and_flow_reads_it():
    world = airy(128, 128)
    world.push(pc.Rect(40, 40, 48, 48), (90, -30))
    assert world.flow(pc.Rect(50, 50, 27, 27)) == pytest.approx(np.full((27, 27, 2), (90, -30)))
    world.step(5)
    assert np.array_equal(world.flow(pc.Rect(-3, 61, 70, 5))[:, 3:], world.flow()[61:66, :67])
    simple = airy(64, 64, fluids="simple")
    simple.push(simple.window, (90, 0))
    assert not simple.flow().any()


@pytest.mark.parametrize("gas", ["air", "smoke", "fog"])
def test_air_sleeps_within_twenty_seconds_of_its_last_push(gas):
    world = airy(256, 192)
    world.fill(pc.Circle(128, 150, 12), gas)
    world.step(1200 * (gas == "fog"))
    world.push(pc.Circle(100, 100, 60), (360, -200))
    world.step(30)
    assert world.stats.awake_tiles
    assert ticks_to_rest(world, 1200)
    assert not world.flow().any()


def test_a_layer_of_lasting_gas_comes_to_rest():
    world = airy(96, 96)
    world.fill(pc.Circle(48, 60, 12), "methane")
    assert ticks_to_rest(world, 1800)
    assert where(world, "methane")[:, 1].max() < 10


def test_a_push_wakes_only_the_sky_near_it():
    world = airy(1024, 1024)
    world.step(2)
    assert not world.stats.awake_tiles
    world.push(pc.Circle(500, 500, 10), (120, 0))
    world.step(30)
    assert 0 < world.stats.awake_tiles < 40
