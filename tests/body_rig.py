"""What the tests of bodies share."""

import numpy as np

import pixelcore as pc


def block(width, height):
    return np.ones((height, width), bool)


def cup(width, height, wall=2):
    mask = block(width, height)
    mask[:-wall, wall:-wall] = False
    return mask


def blob(rng, largest=20):
    """A ragged shape, sometimes with holes and sometimes in several pieces."""
    height, width = rng.integers(1, largest, 2, endpoint=True)
    mask = rng.random((height, width)) > rng.choice([0, 0, 0.1, 0.3])
    mask[height // 2] = True
    return mask


def grounded(width=200, height=120, floor=10, **options):
    world = pc.World(width, height, **options)
    world.fill(pc.Rect(0, height - floor, width, floor), "stone")
    return world


def kinds(events, kind):
    return [event for event in events if event.kind == kind]


def settle(world, limit=1500):
    """Steps until every body sleeps."""
    for _ in range(limit // 10):
        world.step(10)
        if not world.stats.awake_bodies:
            return
    raise AssertionError(f"{world.stats.awake_bodies} bodies are still awake")


def check_ownership(world):
    """A cell is marked as a body's exactly if it shows a living pixel, and it equals that pixel."""
    with world._session as sim:
        table, planes = sim.bodies._table, sim.grid.planes
        shown = world.cells.body
        assert np.array_equal(shown, table.owner != 0)
        owners = table.owner[shown]
        rows = table.rows[table.rows_showing(owners)]
        index = owners.astype(np.int64) - rows["offset"]
        assert ((index >= 0) & (index < rows["width"] * rows["height"])).all()
        pixels = table._arena[owners]
        assert pixels["material"].all()
        for name in ("material", "look", "heat"):
            assert np.array_equal(pixels[name], planes.window(name)[shown]), name
        y, x = np.nonzero(shown)
        left, top, right, bottom = rows["box"].T
        assert ((left <= x) & (x < right) & (top <= y) & (y < bottom)).all()
