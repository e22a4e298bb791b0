"""`save_copy` and `open_copy`."""

import sqlite3
from contextlib import closing

import pytest

import pixelcore as pc
from body_rig import block
from runtime.storage.test_crashes import file_size_limit, noisy


def travelled(**options):
    """It has wax in a chunk of its file, in its temporary store, in memory and in the window."""
    world = pc.World.infinite(window=(128, 128), seed=3, **options)
    world.spawn(block(5, 5), (0, -40))
    for x in (0, 500, 1000, 1500):
        world.focus(x, 0)
        world.fill(pc.Rect(x, 0, 3, 3), "wax")
        if x == 500 and world.path:
            world.save()
    return world


def all_wax(world):
    return sum((world.focus(x, 0), world.count("wax"))[1] for x in (0, 500, 1000, 1500))


@pytest.mark.parametrize("own", [None, "own.pxw"])
def test_a_slot_holds_the_whole_world_and_playing_on_leaves_it_alone(tmp_path, own):
    slot = tmp_path / "slot.pxw"
    world = travelled(path=own and tmp_path / own)
    world.save_copy(slot)
    saved = slot.read_bytes()
    assert world.path == (own and tmp_path / own)
    with pc.World.open_copy(slot, autosave=300) as loaded:
        assert (loaded.path, loaded.checksum()) == (None, world.checksum())
        assert all_wax(loaded) == 36
        loaded.erase(loaded.window)
        loaded.step(300)
    world.close()
    assert slot.read_bytes() == saved
    assert not own or all_wax(pc.World.open(tmp_path / own)) == 36


def test_an_opened_copy_outlives_its_file_and_can_refill_the_slot(tmp_path):
    slot = tmp_path / "slot.pxw"
    travelled().save_copy(slot)
    loaded = pc.World.open_copy(slot)
    pc.World(8, 8).save_copy(slot)
    loaded.save_copy(slot)
    assert all_wax(loaded) == all_wax(pc.World.open_copy(slot)) == 36


def test_a_copy_of_a_bounded_world_does_not_hide_changes_from_its_next_save(tmp_path):
    world = pc.World(100, 100)
    world.save(tmp_path / "own.pxw")
    noisy(world, 0).save_copy(tmp_path / "slot.pxw")
    world.save()
    for name in ("own.pxw", "slot.pxw"):
        assert pc.World.open_copy(tmp_path / name).checksum() == world.checksum()


def test_a_world_that_is_in_use_can_be_copied_but_not_written_over(tmp_path):
    with travelled(path=tmp_path / "own.pxw") as world:
        assert all_wax(pc.World.open_copy(world.path)) == 18
        with pytest.raises(ValueError, match="own file"):
            world.save_copy(world.path)
        with pytest.raises(OSError, match="open for writing"):
            pc.World(8, 8).save_copy(world.path)


def test_a_slot_is_written_whole_or_not_at_all(tmp_path):
    world, slot = travelled(), tmp_path / "slot.pxw"
    world.save_copy(slot)
    saved = slot.read_bytes()
    with file_size_limit(20_000), pytest.raises(OSError, match=r"slot\.pxw: the disk"):
        noisy(world, 1).save_copy(slot)
    assert (list(tmp_path.iterdir()), slot.read_bytes()) == ([slot], saved)


def test_damage_outside_the_window_is_found_when_a_slot_is_opened(tmp_path):
    travelled().save_copy(tmp_path / "slot.pxw")
    with closing(sqlite3.connect(tmp_path / "slot.pxw")) as db, db:
        db.execute("UPDATE chunks SET data = substr(data, 1, 150) WHERE x = 0")
    with pytest.raises(OSError, match=r"slot\.pxw is damaged"):
        pc.World.open_copy(tmp_path / "slot.pxw")
