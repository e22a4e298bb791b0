import numpy as np
import pytest

import pixelcore as pc
from scenery import boxed, cells_of, heights, scatter, settle, ticks_until


def pile_heights(world, material):
    """Counts only what stands on the floor, not the stream above it."""
    return np.cumprod(cells_of(world, material)[::-1], axis=0).sum(axis=0)


def pour(material, *, top=20, width=6, ticks=900, seed=0):
    world = pc.World(301, 200, seed=seed)
    emitter = world.emit(pc.Rect(150.5 - width / 2, top, width, 2), material, rate=360)
    peak = 0
    for _ in range(ticks // 5):
        world.step(5)
        peak = max(peak, pile_heights(world, material).max())
    emitter.remove()
    settle(world)
    return world, peak


def flank_angles(profile):
    flank = (profile > 0.2 * profile.max()) & (profile < 0.8 * profile.max())
    x = np.arange(len(profile))
    sides = (flank & (x < profile.argmax()), flank & (x > profile.argmax()))
    return [abs(np.degrees(np.arctan(np.polyfit(x[s], profile[s], 1)[0]))) for s in sides]


@pytest.mark.parametrize("material", ["sand", "water"])
def test_a_grain_falls_300_cells_under_gravity_and_sleeps(material):
    world = pc.World(1, 301)
    world.fill(pc.Rect(0, 0, 1, 1), material)
    ticks = ticks_until(world, lambda: world.read()[-1, 0] or not world.read().any(), 90)
    assert ticks == pytest.approx(60 * (2 * 300 / 360) ** 0.5, abs=4)
    settle(world)


@pytest.mark.parametrize("left", [0, 224])
def test_a_column_of_water_levels_and_sleeps(left):
    world = pc.World(512, 160, seed=left)
    world.fill(pc.Rect(left, 32, 64, 128), "water")
    ticks_until(world, lambda: np.ptp(heights(cells_of(world, "water"))) <= 2, 300)
    settle(world)
    assert cells_of(world, "water")[-16:].all()


def u_tube():
    world = pc.World(80, 200)
    world.fill(world.window, "stone")
    for arm, surface in ((4, 60), (60, 160)):
        world.erase(pc.Rect(arm, 0, 16, 196))
        world.fill(pc.Rect(arm, surface, 16, 196 - surface), "water")
    world.fill(pc.Rect(4, 180, 72, 16), "water")
    return world


def test_a_u_tube_levels_and_sleeps():
    world, arms = u_tube(), np.r_[4:20, 60:76]
    ticks_until(world, lambda: np.ptp(heights(cells_of(world, "water"))[arms]) <= 2, 200)
    settle(world)


def test_oil_in_one_arm_of_a_u_tube_stays_there_and_weighs_the_water_down():
    world = u_tube()
    world.fill(pc.Rect(60, 110, 16, 50), "oil")
    settle(world)
    water = heights(cells_of(world, "water"))
    assert cells_of(world, "oil")[:, 60:76].sum() == 16 * 50
    assert water[4:20].mean() - water[60:76].mean() == pytest.approx(50 * 0.82, abs=3)


@pytest.mark.parametrize(("width", "top"), [(5, 20), (6, 20), (6, 80), (11, 20)])
def test_poured_sand_makes_a_cone_and_no_spire(width, top):
    world, peak = pour("sand", top=top, width=width)
    profile = pile_heights(world, "sand")
    assert world.count("sand") == 5400
    assert peak <= 1.4 * profile.max()
    assert all(30 <= angle <= 50 for angle in flank_angles(profile))


@pytest.mark.parametrize("material", ["ash", "gravel", "snow"])
def test_each_powder_stands_at_its_angle_of_repose(material):
    world, _ = pour(material, ticks=500)
    for angle in flank_angles(pile_heights(world, material)):
        assert angle == pytest.approx(world.materials[material].repose, abs=3)


def centre_of(world, material):
    return np.nonzero(cells_of(world, material))[1].mean() + 0.5


@pytest.mark.parametrize("middle", [128, 141])
@pytest.mark.parametrize("material", ["sand", "water", "methane"])
def test_nothing_leans_on_a_tile_border_or_off_it(material, middle):
    centres = []
    for seed in range(20):
        world = pc.World(2 * middle, 100, seed=seed, threads=2)
        if material == "methane":
            world.fill(pc.Rect(0, 20, 2 * middle, 80), "water")
        world.emit(
            pc.Rect(middle - 3, 95 if material == "methane" else 10, 6, 1), material, rate=240
        )
        for _ in range(30):
            if material == "methane":
                world.fill(pc.Rect(middle - 3, 96, 6, 2), material)
            world.step(5)
        centres.append(centre_of(world, material))
    assert np.mean(centres) == pytest.approx(middle, abs=1)


def test_no_seam_shows_where_tiles_or_threads_meet():
    world = pc.World(1024, 256, seed=3, threads=4)
    world.write((np.random.default_rng(0).random((256, 1024)) < 0.3) * world.materials["smoke"].id)
    seen = np.zeros((256, 1024))
    for _ in range(60):
        world.step()
        seen += world.read() > 0
    interior = seen[64:192, 32:-32]
    for profile in (interior.mean(axis=0), interior.mean(axis=1)):
        across_a_tile = profile.reshape(-1, 32).mean(axis=0)
        assert np.abs(across_a_tile - np.roll(across_a_tile, 1)).max() < 0.1 * profile.mean()


@pytest.mark.parametrize("sealed", [False, True])
def test_stirred_oil_and_water_end_as_two_clean_layers(sealed):
    world = boxed(130, 62 if sealed else 90)
    ids = [world.materials[name].id for name in ("water", "oil")]
    chance = np.linspace(0.1, 0.9, 128)
    stirred = np.where(np.random.default_rng(1).random((60, 128)) < chance, *ids)
    world.write(stirred, (1, world.window.height - 61))
    settle(world)
    water, oil = (np.nonzero(cells_of(world, name))[0] for name in ("water", "oil"))
    assert oil.max() <= water.min()
    assert len(water) + len(oil) == 60 * 128


def test_water_pours_over_a_weir():
    world = pc.World(352, 224)
    world.fill(pc.Rect(136, 112, 12, 112), "stone")
    world.fill(pc.Rect(0, 88, 136, 136), "water")
    world.step(400)
    assert heights(cells_of(world, "water"))[:136].max() <= 112 + 12


@pytest.mark.parametrize(("gas", "source"), [("steam", 60), ("fog", 20)])
def test_a_lasting_gas_spreads_out_where_it_is_stopped(gas, source):
    world = pc.World(150, 80)
    world.emit(pc.Rect(72, source, 6, 2), gas, rate=200)
    world.step(500)
    depths = cells_of(world, gas).sum(axis=0)
    assert min(depths[:10].mean(), depths[-10:].mean()) > 0.4 * depths.mean()


def test_matter_sorts_itself_by_density():
    world = boxed(12, 130)
    order = ["methane", "snow", "oil", "water", "honey", "mercury"]
    for layer, name in enumerate(reversed(order)):
        world.fill(pc.Rect(1, 59 + 10 * layer, 10, 10), name)
    settle(world, 6000)
    depths = [np.nonzero(cells_of(world, name))[0].mean() for name in order]
    assert depths == sorted(depths)


def test_a_thick_liquid_spreads_slowly():
    def spread(material):
        world = pc.World(300, 40)
        world.fill(pc.Rect(0, 10, 30, 30), material)
        world.step(60)
        return cells_of(world, material)[-1].sum()

    assert 30 < spread("honey") < spread("lava") < spread("water")


def test_sand_falls_as_soon_as_its_support_goes_however_long_it_slept():
    world = pc.World(40, 300)
    world.fill(pc.Rect(0, 250, 40, 1), "bedrock")
    world.fill(pc.Rect(0, 10, 40, 240), "sand")
    settle(world)
    world.step(5000)
    world.erase(pc.Rect(0, 250, 40, 1))
    world.step()
    assert cells_of(world, "sand")[11:251].all()


@pytest.mark.parametrize("slant", [0, 1, -1])
def test_nothing_passes_a_one_cell_wall(slant):
    world = pc.World(96, 200, seed=slant + 1)
    y, x = np.indices((200, 96))
    wall_row = 140 + slant * (x - 48)
    world.write((y == wall_row) * world.materials["bedrock"].id)
    for n, name in enumerate(["mercury", "sand", "water", "fog", "gravel", "acid"]):
        world.fill(pc.Rect(16 * n, 0, 16, 70), name)
    for _ in range(8):
        world.step(40)
        world.explode(48, 130, 30)
    world.step(200)
    assert not world.read()[y > wall_row].any()


def test_pools_that_touch_only_at_a_corner_keep_their_own_liquid():
    world = pc.World(120, 60)
    y, x = np.indices((60, 120))
    bedrock, water = world.materials["bedrock"].id, world.materials["water"].id
    wall = x == 30 + y
    world.write(np.where(wall, bedrock, water * np.where(x > 30 + y, y > 5, y > 45)))
    before = cells_of(world, "water")[x > 30 + y].sum()
    settle(world)
    assert cells_of(world, "water")[x > 30 + y].sum() == before


@pytest.mark.parametrize("seed", range(12))
def test_the_census_never_changes_when_nothing_reacts(seed):
    rng = np.random.default_rng(seed)
    world = pc.World(*rng.integers(20, 180, 2), seed=seed)
    names = ["bedrock", "sand", "water", "oil", "mercury", "honey", "ash", "gravel", "methane"]
    scatter(world, rng, names, 30)
    before = world.census()
    for _ in range(200):
        world.step()
        assert world.census() == before


def test_a_hard_landing_splashes_and_the_drops_come_back():
    world = pc.World(100, 200)
    world.fill(pc.Rect(45, 0, 10, 10), "water")
    ticks_until(world, lambda: cells_of(world, "water").sum() < 100, 100)
    assert world.count("water") == 100
    settle(world)
    assert cells_of(world, "water").sum() == 100


def test_gases_rise_spread_and_disperse():
    world = pc.World(200, 120)
    world.fill(pc.Circle(60, 100, 6), "smoke")
    world.fill(pc.Circle(140, 20, 6), "fog")
    world.step(60)
    rows, columns = np.nonzero(cells_of(world, "smoke"))
    assert rows.mean() < 80
    assert np.ptp(columns) > 16
    assert np.nonzero(cells_of(world, "fog"))[0].mean() > 30
    settle(world, 4000)
    assert world.census() == {}


def test_an_emitter_keeps_its_rate_until_it_is_removed():
    world = pc.World(60, 200)
    emitter = world.emit(pc.Circle(30, 5, 3), "SAND", rate=25)
    world.step(240)
    assert (world.emitters, emitter.material, emitter.rate) == ([emitter], "sand", 25)
    emitter.remove()
    world.step(60)
    assert (world.count("sand"), world.emitters, emitter.alive) == (100, [], False)
    with pytest.raises(pc.PixelcoreError, match="emitter 1 was removed"):
        emitter.remove()
