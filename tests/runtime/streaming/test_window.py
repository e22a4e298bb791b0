import pickle

import numpy as np
import pytest

import pixelcore as pc
from pixelcore.core.grid.grains import GRAIN, SUBCELLS


def plain(rect, materials, seed):
    """Stone from row 40 down."""
    below = np.arange(rect.y, rect.y + rect.height)[:, None] >= 40
    return np.broadcast_to(below * materials["stone"].id, (rect.height, rect.width))


def small(**options):
    return pc.World.infinite(plain, window=(256, 192), **options)


def test_the_window_starts_centred_and_is_rounded_up():
    assert pc.World.infinite(plain).window == pc.Rect(-768, -512, 1536, 1024)
    assert pc.World.infinite(plain, window=(300, 1)).window == pc.Rect(-160, -64, 320, 128)


@pytest.mark.parametrize("window", [(0, 64), (64.5, 64), (20_000, 64), 64, (np.nan, 64)])
def test_a_bad_window_is_refused(window):
    with pytest.raises(pc.PixelcoreError, match="window"):
        pc.World.infinite(plain, window=window)


def test_the_focus_is_always_loaded_and_a_wavering_one_moves_nothing():
    world, rng = small(), np.random.default_rng(0)
    for x, y in [*rng.uniform(-300, 300, (40, 2)), (2**30, -(2**30)), (-(2**30), 2**30)]:
        world.focus(x, y)
        window = world.window
        assert window.x - 32 <= x <= window.x + window.width
        assert window.y - 32 <= y <= window.y + window.height
        assert np.array_equal(world.read(), plain(window, world.materials, 0))
    world.focus(0, 0)
    before = world.checksum()
    for x in (31, 33, -33, 40):
        world.focus(x, 0)
    assert world.checksum() == before


def test_every_field_of_every_cell_comes_back(tmp_path):
    world, rng = small(path=tmp_path / "a.pxw"), np.random.default_rng(1)
    world.write(rng.integers(0, len(world.materials), (192, 256)), (-128, -96))
    world.heat(pc.Circle(0, 0, 70), 300)
    before = world.snapshot()._state["grid"]
    for turn, point in enumerate([*rng.uniform(-400, 400, (30, 2)), (9000, 9000), (0, 0)]):
        world.focus(*point)
        if turn % 7 == 0:
            world.save(tmp_path / f"{turn // 14}.pxw")
    after = world.snapshot()._state["grid"]
    assert all(np.array_equal(before[name], after[name]) for name in before)


def test_grains_in_the_air_and_in_reserve_keep_their_place_in_the_world():
    world, rng = small(), np.random.default_rng(2)
    grains = np.zeros(500, GRAIN)
    grains["x"], grains["y"] = rng.integers(0, (256 * SUBCELLS, 192 * SUBCELLS), (500, 2)).T
    grains["vx"], grains["material"] = np.arange(500), world.materials["sand"].id
    with world._session as sim:
        sim.grains.throw(grains[:300])
        sim.grains.hold(grains[300:])
    world.focus(128, 64)
    assert 100 < world.count("sand") < 250
    for point in [(-200, 0), (10**8, 0), (64, -64), (0, 0)]:
        world.focus(*point)
    assert np.array_equal(np.sort(sim.grains.flying, order="vx"), grains[:300])
    assert np.array_equal(np.sort(sim.grains.reserve, order="vx"), grains[300:])


def test_an_emitter_waits_while_it_is_outside():
    world = small()
    emitter = world.emit(pc.Rect(0, 0, 20, 20), "sand", rate=60)
    world.focus(2000, 0)
    world.step(10)
    assert (emitter.alive, world.count("sand")) == (True, 0)
    world.focus(64, 0)
    world.step(5)
    assert np.count_nonzero(world.read(pc.Rect(0, 0, 20, 30))) == world.count("sand") == 5


def test_the_checksum_covers_what_is_outside_the_window():
    worlds = small(), small()
    worlds[1].fill(pc.Rect(0, 0, 1, 1), "wood")
    for world in worlds:
        world.focus(2000, 0)
    assert worlds[0].checksum() != worlds[1].checksum()


@pytest.mark.parametrize("twin_of", [pc.World.copy, lambda w: pickle.loads(pickle.dumps(w))])
def test_a_twin_takes_the_whole_world_along(tmp_path, twin_of):
    world = pc.World.infinite(path=tmp_path / "a.pxw", window=(128, 128))
    for x in (0, 500, 1000, 1500):
        world.focus(x, 0)
        world.fill(pc.Rect(x, 0, 3, 3), "wax")
        if x == 500:
            world.save()
    twin = twin_of(world)
    for x in (1000, 500, 0):
        for each in (world, twin):
            each.focus(x, 0)
        assert (twin.count("wax"), twin.checksum()) == (9, world.checksum())


def broken(rect, materials, seed):
    return 1 / 0


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (broken, "raised ZeroDivisionError for Rect"),
        (lambda *_: np.zeros((3, 64)), r"the shape \(3, 64\)"),
        (lambda *_: np.full((64, 64), 999), "holds 999"),
        (lambda *_: None, "must be an array"),
    ],
)
def test_a_faulty_generator_changes_nothing(tmp_path, fault, cause):
    path = tmp_path / "a.pxw"
    with pytest.raises(pc.PixelcoreError, match=cause):
        pc.World.infinite(fault, path=path)
    assert not list(tmp_path.iterdir())
    world = pc.World.infinite(
        lambda rect, *rest: (plain if rect.x < 300 else fault)(rect, *rest),
        path=path,
        window=(256, 192),
    )
    before = world.checksum(), path.read_bytes()
    with pytest.raises(pc.PixelcoreError, match=cause):
        world.focus(300, 0)
    assert (world.checksum(), path.read_bytes()) == before
    world.focus(-300, 0)


def test_a_file_asks_for_its_users_generator(tmp_path):
    small(path=tmp_path / "a.pxw").close()
    with pytest.raises(ValueError, match="pass it as generator="):
        pc.World.open(tmp_path / "a.pxw")
    assert pc.World.open(tmp_path / "a.pxw", generator=plain).count("stone") == 256 * 56
    pc.World(8, 8).save(tmp_path / "b.pxw")
    with pytest.raises(ValueError, match="bounded"):
        pc.World.open(tmp_path / "b.pxw", generator=plain)
