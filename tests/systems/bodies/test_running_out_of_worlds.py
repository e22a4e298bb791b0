"""Box2D 3 has room for 128 worlds, and a call that finds none left changes nothing."""

from contextlib import suppress

import pytest

import pixelcore as pc
from body_rig import block


@pytest.fixture
def crowd():
    """Gives a function that takes all the room that is left."""
    others = []

    def take_all():
        with suppress(pc.PixelcoreError):
            while True:
                others.append(pc.World(8, 8))
                others[-1].spawn(block(3, 3), (4, 4))
        return others

    yield take_all
    for other in others:
        other.close()


def bridge(**options):
    world = pc.World(100, 100, **options)
    world.fill(pc.Rect(0, 80, 100, 20), "sand")
    world.add_hand((50, 78)).siphon("cells")
    world.fill(pc.Rect(0, 20, 100, 3), "wax")
    world.erase(pc.Rect(20, 20, 1, 3))
    return world


@pytest.mark.parametrize("ticks", [1, 50])
def test_a_step_is_refused_whole_when_terrain_has_broken_loose(crowd, ticks):
    world, others = bridge(), crowd()
    world.erase(pc.Rect(60, 20, 1, 3))
    before = world.checksum()
    with pytest.raises(ValueError, match="too many worlds"):
        world.step(ticks)
    assert world.checksum() == before
    others[0].close()
    world.step(ticks)
    assert world.bodies[0].position[1] > 21.5


def test_a_step_is_refused_whole_when_terrain_would_break_loose_in_it(crowd):
    world, calm, twin = bridge(history=99), bridge(), bridge()
    twin.step(50)
    crowd()
    world.heat(pc.Rect(60, 20, 4, 3), 900)
    before = world.checksum()
    with pytest.raises(ValueError, match="too many worlds"):
        world.step(50)
    assert (world.checksum(), world.history) == (before, range(1))
    calm.step(50)
    assert calm.checksum() == twin.checksum()


def test_a_seek_always_finds_room_for_its_bodies(crowd):
    world = pc.World(50, 50, history=99)
    world.step(5)
    world.spawn(block(4, 4), (20, 10))
    world.step(5)
    later = world.checksum()
    world.seek(2)
    crowd()
    world.seek(10)
    assert world.checksum() == later
