"""Matter that has no cell waits, and comes back as soon as there is room on its own side."""

import copy

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block
from scenery import cells_of


def waiting(world):
    with world._session as sim:
        return len(sim.grains.reserve)


def cistern(width=100, height=80, **options):
    """It is full to its lid, and the water of a pebble's place waits."""
    world = pc.World(width, height, **options)
    world.fill(pc.Rect(0, 10, width, 2), "bedrock")
    world.fill(pc.Rect(0, 12, width, height - 12), "water")
    world.spawn(block(4, 5), (width // 2, height - 2.5), material="metal")
    world.step(5)
    assert waiting(world) == 20
    return world


@pytest.mark.parametrize("size", [1, 16, 60])
def test_what_a_deep_body_displaces_reaches_the_surface_in_one_tick(size):
    world = pc.World(300, 400, physics=None)
    world.fill(pc.Rect(0, 100, 300, 300), "water")
    world.spawn(block(size, size), (150, 360), angle=0.3)
    world.step()
    assert cells_of(world, "water").sum() == 300 * 300
    assert not cells_of(world, "water")[: 98 - size * size // 300].any(), "it lies level"


def test_displaced_water_finds_a_surface_that_is_not_above_it():
    world = pc.World(200, 100, physics=None)
    world.fill(pc.Rect(0, 20, 200, 80), "water")
    world.fill(pc.Rect(0, 18, 190, 2), "bedrock")
    world.spawn(block(10, 10), (20, 80))
    world.step()
    assert cells_of(world, "water").sum() == 200 * 80


@pytest.mark.parametrize(
    ("opening", "left"),
    [(pc.Rect(3, 40, 2, 3), 14), (pc.Rect(96, 11, 1, 1), 19), (pc.Rect(64, 10, 1, 2), 0)],
)
def test_waiting_matter_takes_room_as_soon_as_it_appears(opening, left):
    world = cistern()
    world.emit(pc.Rect(0, 2, 40, 1), "sand", rate=60)
    world.step(40)
    assert waiting(world) == 20
    world.erase(opening)
    world.step()
    assert waiting(world) == left


def meddle(world, rng):
    """Opens, walls off and floods parts of the cistern, and moves things about in it."""
    x, y = rng.integers((0, 12), (60, 44))
    match rng.integers(7):
        case 0:
            world.erase(pc.Rect(x, y, 2, 2))
        case 1:
            world.fill(pc.Rect(x, 12, 1, 36), "bedrock")
        case 2:
            world.fill(pc.Rect(0, y, 64, 1), "water")
        case 3:
            world.spawn(block(4, 3), (x + 2, y + 2), material=rng.choice(["wood", "metal"]))
        case 4 if world.bodies:
            world.bodies[-1].position = (x + 2, y + 2)
        case 5:
            world.fill(pc.Rect(x, y, 5, 5), "bedrock")
    world.step(2)
    return world.checksum()


@pytest.mark.parametrize("seed", range(4))
def test_a_copy_that_remembers_no_search_goes_on_as_the_original(seed):
    world = cistern(64, 48)
    for turn in range(60):
        twin = copy.deepcopy(world)
        first, second = (meddle(w, np.random.default_rng((seed, turn))) for w in (world, twin))
        assert first == second, turn
        twin.close()


@pytest.mark.parity
def test_the_twin_pours_alike():
    worlds = [pc.World(110, 190, physics=None, backend=name) for name in ("native", "reference")]
    for world in worlds:
        world.fill(pc.Rect(0, 20, 100, 170), "water")
        world.fill(pc.Rect(100, 19, 10, 171), "bedrock")
        world.fill(pc.Rect(20, 20, 3, 1), "air")
        world.spawn(block(16, 16), (50, 175), angle=0.4)
        world.step()
    assert worlds[0].checksum() == worlds[1].checksum()


@pytest.mark.parity
def test_remembering_searches_changes_no_result():
    worlds = cistern(64, 48), cistern(64, 48, backend="reference")
    for turn in range(30):
        native, reference = (meddle(world, np.random.default_rng(turn)) for world in worlds)
        assert native == reference, turn
