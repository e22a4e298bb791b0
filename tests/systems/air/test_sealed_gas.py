"""Diving bells, boilers and barrels."""

import numpy as np
import pytest

import pixelcore as pc
from air_rig import BELL_ROOM, MATERIALS, airy, amount, bell_mask, box, fountain, pot, sunken_bell
from body_rig import block
from fluid_rig import ticks_to_rest
from pixelcore.api.inspector import Inspector


def test_a_bell_of_terrain_keeps_its_air_as_boyle_says_and_rests():
    world = sunken_bell()
    assert ticks_to_rest(world, 600)
    assert amount(world, "air", BELL_ROOM) == pytest.approx(32 * 28 * 512 / (512 + 66), rel=0.02)


def test_a_holed_bell_fills_and_bubbles_rise():
    world = sunken_bell()
    world.step(60)
    water = world.count("water")
    world.erase(pc.Rect(56, 60, 3, 2))
    over = pc.Rect(30, 34, 60, 24)
    assert max((world.step(5), amount(world, "air", over))[1] for _ in range(8)) > 20
    assert amount(world, "air", BELL_ROOM) > 200
    world.step(500)
    assert amount(world, "air", BELL_ROOM) < 60
    assert world.count("water") == water


def test_a_heavy_bell_takes_its_air_to_the_bottom_and_rests():
    world = airy(128, 160)
    world.fill(pc.Rect(0, 50, 128, 110), "water")
    bell = world.spawn(bell_mask(), (64, 34), material="gold")
    assert ticks_to_rest(world, 3600)
    assert bell.position[1] > 140
    assert amount(world, "air", pc.Rect(0, 120, 128, 40)) > 680


def test_its_air_lifts_a_bell_that_would_sink():
    def end(holed):
        world, mask = airy(128, 160), bell_mask()
        world.fill(pc.Rect(0, 30, 128, 130), "water")
        world.erase(pc.Rect(46, 80, 36, 30))
        mask[:2, 12:24] = not holed
        mask[4, 2:-2] = holed  # A hole with no bar across it would cut the bell in two.
        mask[4, 14:22:2] = False
        bell = world.spawn(mask, (64, 95), material="stone", upright=True)
        world.step(400)
        return bell.position[1] if bell.alive else 160

    assert end(holed=False) < 50
    assert end(holed=True) > 120


@pytest.mark.parametrize("elsewhere", [pc.Rect(60, 60, 1, 1), pc.Rect(-9, 0, 1, 1)])
def test_an_edit_elsewhere_leaves_a_pocket_alone(elsewhere):
    """Burning wood makes the room larger, and that must not pass for the work of an edit."""

    def pressure(edits):
        world = airy(64, 64)
        box(world, 6, 6, 36, 36)
        world.fill(pc.Rect(10, 30, 28, 12), "wood")
        world.fill(pc.Rect(6, 38, 4, 4), "lava")
        for _ in range(200):
            world.step()
            if edits:
                world.erase(elsewhere)
        assert world.count("wood") < 28 * 12
        return Inspector(world).pressure(pc.Rect(6, 6, 36, 36))

    assert np.array_equal(pressure(edits=True), pressure(edits=False))


def test_a_pocket_at_rest_is_not_searched(monkeypatch):
    world = sunken_bell()
    assert ticks_to_rest(world, 600)
    with world._session as sim:
        kernels, cells, sealed = sim.grid.kernels.air, sim.grid.cells, sim.air._sealed
    monkeypatch.setattr(kernels, "blow", None)
    world.step(50)
    assert not sealed.follow(cells, False)
    assert not sealed.balance(cells)
    world.erase(pc.Rect(56, 60, 3, 2))
    with pytest.raises(TypeError):
        world.step()


def test_a_piston_rests_on_a_cushion_of_air_and_steam_drives_it_up():
    world = pot()
    world.fill(stove := pc.Rect(40, 120, 24, 4), "bedrock")
    piston = world.spawn(block(24, 6), (52, 70), material="metal")
    assert ticks_to_rest(world, 600)
    assert 71 < piston.position[1] < 75
    world.fill(stove, "stove")
    world.step(220)
    assert piston.position[1] < 50


def test_boiling_lifts_a_lid():
    world = pot()
    world.erase(pc.Rect(0, 0, 112, 84))
    lid = world.spawn(block(32, 3), (52, 82.5), material="metal")
    heights = []
    for _ in range(300):
        world.step()
        heights.append(lid.position[1])
    assert min(heights[:30]) > 82.3
    assert min(heights) < 81.8


def test_boiling_pushes_liquid_up_a_pipe():
    world = fountain()
    world.step(260)
    assert amount(world, "water", pc.Rect(58, 10, 4, 90)) > 4 * 40


def test_gunpowder_fires_a_ball_faster_than_its_blast_alone():
    def speed(fluids):
        world = airy(400, 64, fluids=fluids)
        box(world, 10, 30, 120, 10, wall=4)
        world.erase(pc.Rect(130, 30, 4, 10))
        world.fill(pc.Rect(10, 32, 10, 8), "gunpowder")
        y, x = np.indices((10, 10)) - 4.5
        ball = world.spawn(np.hypot(x, y) < 5, (27, 35), material="metal")
        world.step(10)
        world.ignite(pc.Rect(10, 30, 4, 10))
        return max((world.step(2), ball.velocity[0])[1] for _ in range(15))

    assert speed("dynamic") > max(300, 2 * speed("simple"))


def test_steam_that_condenses_sucks_liquid_in():
    world = airy(96, 128)
    world.fill(pc.Rect(0, 96, 96, 32), "water")
    box(world, 28, 20, 40, 40)
    world.fill(pc.Rect(44, 60, 8, 44), "bedrock")
    world.erase(pc.Rect(46, 60, 4, 44))
    world.fill(pc.Rect(28, 20, 40, 10), "steam")
    world.step(400)
    steam = amount(world, "steam", vessel := pc.Rect(28, 20, 40, 40))
    before = amount(world, "water", vessel)
    world.heat(vessel, 30)
    world.step(300)
    assert amount(world, "water", vessel) > before + steam + 100


def test_digging_in_a_sealed_room_leaves_its_pressure_alone():
    world = fountain("bedrock")
    world.fill(pc.Rect(10, 100, 46, 20), "bedrock")
    world.step(100)
    before = world.read(pipe := pc.Rect(58, 10, 4, 140))
    world.erase(pc.Rect(10, 100, 46, 20))
    world.step(100)
    assert before.any()
    assert np.count_nonzero(world.read(pipe) != before) <= 4  # One row.


@pytest.mark.parametrize(("expands", "rises"), [(1, False), (4, True)])
def test_expands_is_the_room_that_a_gas_wants(expands, rises):
    world = fountain("bedrock", materials=MATERIALS.add("dye", expands=expands))
    world.fill(pc.Rect(10, 100, 10, 10), "dye")
    world.step(100)
    assert (amount(world, "water", pc.Rect(58, 10, 4, 100)) > 40) == rises
