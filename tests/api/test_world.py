import numpy as np
import pytest
import shapely

import pixelcore as pc
from scenery import cells_of


def test_edits_act_at_once_and_are_clipped_to_the_window():
    world = pc.World(20, 10)
    world.fill(pc.Rect(-5, -5, 10, 8), "STONE")
    world.fill(shapely.box(18, 8, 99, 99), "sand")
    world.erase(pc.Rect(0, 0, 1, 1))
    assert world.census() == {"stone": 14, "sand": 4}
    assert (world.tick, world.count("air"), world.count("lava")) == (0, 0, 0)


@pytest.mark.parametrize("material", ["air", "ice", "lava", "metal"])
def test_heat_sets_the_temperature(material):
    world = pc.World(4, 1)
    world.fill(world.window, material)
    world.heat(pc.Rect(1, 0, 1, 1), -40.5)
    world.heat(pc.Rect(2, 0, 1, 1), 1e9)
    own = world.materials[material].temperature
    assert world.cells.temperature[0].tolist() == pytest.approx([own, -40.5, 3800, own], abs=30)
    assert world.cells.temperature[0, 1] == -40.5


def test_write_is_the_inverse_of_read_and_spares_cells_that_match():
    world = pc.World(30, 20)
    world.fill(pc.Circle(10, 10, 6), "metal")
    world.heat(pc.Circle(10, 10, 6), 300)
    before = world.checksum()
    world.write(world.read())
    assert world.checksum() == before
    world.write(world.read(pc.Rect(4, 4, 12, 12)), at=(24, -3))
    assert np.array_equal(world.read()[:9, 24:], world.read()[7:16, 4:10])
    assert world.read(pc.Rect(-2, -2, 3, 3)).tolist() == [[0] * 3] * 3


IDS = np.arange(12).reshape(3, 4) % 5


@pytest.mark.parametrize(
    "ids",
    [
        IDS.tolist(),
        IDS.astype(">i2"),
        IDS.astype(np.float32),
        np.asfortranarray(IDS),
        np.repeat(IDS, 2, axis=1)[:, ::2],
        IDS[::-1].copy()[::-1],
    ],
)
def test_arrays_may_have_any_dtype_order_or_stride(ids):
    world = pc.World(4, 3)
    world.write(ids)
    assert np.array_equal(world.read(), IDS)


def test_the_material_view_is_live_and_cannot_be_written():
    world = pc.World(5, 4)
    view = world.cells.material
    world.fill(pc.Rect(1, 2, 1, 1), "gold")
    assert np.array_equal(view > 0, cells_of(world, "gold"))
    for array in (view, world.cells.temperature, world.cells.body):
        with pytest.raises(ValueError, match="read-only"):
            array[0, 0] = 1
    with pytest.raises(ValueError, match="WRITEABLE"):
        view.flags.writeable = True


def test_erasing_takes_particles_too():
    world = pc.World(60, 60)
    world.fill(pc.Rect(0, 40, 60, 20), "sand")
    world.explode(30, 40, 15)
    world.erase(world.window)
    assert world.census() == {}


def test_matter_with_no_room_waits_on_its_own_side_of_the_wall():
    world = pc.World(41, 20)
    world.fill(pc.Rect(20, 0, 1, 20), "bedrock")
    world.fill(pc.Rect(0, 0, 20, 20), "water")
    world.explode(10, 10, 4)
    world.fill(pc.Rect(0, 0, 20, 20), "water")
    waiting = world.count("water") - 400
    world.step(100)
    assert (waiting > 30, world.stats.awake_tiles) == (True, 0)
    assert (world.count("water"), cells_of(world, "water").sum()) == (400 + waiting, 400)
    world.erase(pc.Rect(0, 0, 20, 5))
    world.step(100)
    assert world.count("water") == cells_of(world, "water")[:, :20].sum() == 300 + waiting


def test_the_seed_decides_the_run_and_looking_changes_nothing():
    def run(seed, look):
        world = pc.World(64, 64, seed=seed)
        world.emit(pc.Rect(30, 0, 4, 1), "water", rate=100)
        for _ in range(60):
            world.step()
            if look:
                world.render(), world.checksum(), world.census(), world.stats
        return world.read().tobytes(), world.checksum()

    assert run(1, look=False) == run(1, look=True)
    assert run(1, look=False)[0] != run(2, look=False)[0]


def test_stats_time_each_stage_of_the_last_tick():
    world = pc.World(64, 64)
    assert not any(world.stats.stages.values())
    world.fill(pc.Circle(5, 5, 3), "sand")
    world.step()
    assert world.stats.stages["motion"] > 0 < world.stats.awake_tiles


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (
            lambda w: w.fill(w.window, "snad"),
            KeyError,
            "unknown material 'snad'; did you mean 'sand'",
        ),
        (lambda w: w.fill((0, 0, 1, 1), "sand"), TypeError, "(0, 0, 1, 1)"),
        (
            lambda w: w.heat(w.window, -300),
            ValueError,
            "celsius must be at least -273.15, not -300",
        ),
        (lambda w: w.explode(0, np.nan, 3), ValueError, "y must be finite"),
        (lambda w: w.explode(2**31, 0, 3), ValueError, "1,073,741,824"),
        (lambda w: w.step(1.5), ValueError, "ticks must be a whole number, not 1.5"),
        (lambda w: w.write([[1, 200]]), ValueError, "holds 200 at x=1, y=0"),
        (lambda w: w.write([1, 2]), ValueError, "two dimensions"),
        (lambda w: w.emit(w.window, "sand", rate=-1), ValueError, "rate must be from 0"),
        (lambda w: pc.World(0, 5), ValueError, "width must be at least 1, not 0"),
        (lambda w: pc.World(5, 5, physics="box2d"), ValueError, "did you mean 'box2d"),
        (lambda w: pc.World(5, 5, backend="numpy"), ValueError, "native, reference"),
    ],
)
def test_an_error_names_its_cause(call, kind, message):
    with pytest.raises(kind) as caught:
        call(pc.World(8, 8))
    assert isinstance(caught.value, pc.PixelcoreError)
    assert message in str(caught.value)
