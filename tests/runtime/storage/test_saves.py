import os
import sqlite3
from contextlib import closing

import numpy as np
import pytest

import pixelcore as pc
from pixelcore.cli import main


def rows(path):
    with closing(sqlite3.connect(path)) as db:
        return {(x, y): data for x, y, data in db.execute("SELECT x, y, data FROM chunks")}


@pytest.mark.parametrize("size", [(1, 1), (63, 65), (200, 130)])
def test_a_world_of_any_size_opens_as_it_was_saved(tmp_path, size):
    world = pc.World(*size, seed=-5, physics=None)
    world.write(np.random.default_rng(0).integers(0, len(world.materials), size[::-1]))
    world.heat(pc.Circle(20, 20, 15), 700)
    world.emit(pc.Rect(0, 0, 9, 9), "sand", rate=33.3)
    world.step(3)
    path = tmp_path / "my wörld?#%20.pxw"
    world.save(path)
    opened = pc.World.open(path)
    assert (opened.checksum(), opened.path) == (world.checksum(), path)
    assert [file.name for file in tmp_path.iterdir()] == [path.name]
    opened.step(10)
    world.step(10)
    assert opened.checksum() == world.checksum()


def test_a_later_save_writes_only_the_chunks_that_changed(tmp_path):
    world, path = pc.World(256, 256), tmp_path / "a.pxw"
    world.fill(world.window, "stone")
    world.save(path)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE chunks SET data = x'00'")
    world.fill(pc.Rect(70, 140, 4, 4), "wood")
    world.restore(world.snapshot())
    world.save()
    assert [corner for corner, data in rows(path).items() if data != b"\0"] == [(64, 128)]


def test_saves_in_a_row_miss_no_change(tmp_path):
    world, path = pc.World(200, 150, history=100), tmp_path / "a.pxw"
    rng = np.random.default_rng(2)
    for turn in range(25):
        spot = pc.Circle(*rng.uniform((0, 0), (200, 150)), 12)
        world.fill(spot, str(rng.choice(["wood", "sand", "water", "lava", "stone", "air"])))
        world.heat(pc.Circle(*rng.uniform((0, 0), (200, 150)), 12), 500)
        world.step(9)
        world.rewind(turn % 3 * 4)
        world.save(path)
        assert pc.World.open(path).checksum() == world.checksum()


def test_save_as_leaves_the_old_file_and_takes_the_new(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    world = pc.World(64, 64)
    with pytest.raises(ValueError, match="give save a path"):
        world.save()
    world.save("a.pxw")
    first = world.checksum()
    world.fill(pc.Rect(0, 0, 5, 5), "wood")
    world.save("b.pxw")
    monkeypatch.chdir(tmp_path.parent)
    world.fill(pc.Rect(9, 0, 5, 5), "ice")
    world.save()
    assert pc.World.open(tmp_path / "a.pxw").checksum() == first
    assert pc.World.open(tmp_path / "b.pxw").checksum() == world.checksum()
    assert world.copy().path is None


def test_a_save_does_not_silently_undo_anothers(tmp_path):
    path = tmp_path / "a.pxw"
    pc.World(64, 64).save(path)
    first, second = pc.World.open(path), pc.World.open(path)
    first.fill(pc.Rect(0, 0, 5, 5), "wood")
    first.save()
    with pytest.raises(OSError, match="another world or program has saved"):
        second.save()
    assert pc.World.open(path).checksum() == first.checksum()
    second.save(path)
    assert pc.World.open(path).checksum() == second.checksum()


@pytest.mark.parametrize("streamed", [False, True])
def test_a_deleted_file_is_saved_afresh(tmp_path, streamed):
    world = pc.World.infinite(window=(128, 128)) if streamed else pc.World(99, 99)
    world.focus(500, 0)
    world.save(tmp_path / "a.pxw")
    (tmp_path / "a.pxw").unlink()
    world.save()
    world.close()
    assert pc.World.open(tmp_path / "a.pxw").checksum() == world.checksum()


def test_saving_through_a_link_keeps_the_link(tmp_path):
    (tmp_path / "link.pxw").symlink_to("real.pxw")
    pc.World(8, 8).save(tmp_path / "link.pxw")
    assert (tmp_path / "link.pxw").is_symlink()
    assert pc.World.open(tmp_path / "real.pxw").window.width == 8


def test_closing_saves_only_a_streamed_world(tmp_path):
    with pc.World(64, 64) as bounded:
        bounded.save(tmp_path / "a.pxw")
        bounded.step()
    with pc.World.infinite(path=tmp_path / "b.pxw", window=(128, 128)) as streamed:
        streamed.step()
    streamed.close()
    assert pc.World.open(tmp_path / "a.pxw").tick == 0
    assert pc.World.open(tmp_path / "b.pxw").checksum() == streamed.checksum()
    for change in (streamed.step, streamed.save, streamed.copy, lambda: streamed.focus(999, 0)):
        with pytest.raises(ValueError, match="closed"):
            change()


def test_info_describes_a_file_that_is_in_use(tmp_path, capsys):
    materials = pc.Materials.default().add("goo", like="water")
    path = tmp_path / "a.pxw"
    with pc.World.infinite(path=path, window=(128, 128), seed=9, materials=materials) as world:
        world.step(7)
        world.focus(128, 0)
        world.save()
        assert main(["info", os.fspath(path)]) == 0
    printed = capsys.readouterr().out
    for fact in ("version 2", "streamed", "128x128 at (64, -64)", "4 outside", "with goo"):
        assert fact in printed
    assert main(["info", os.fspath(tmp_path / "b.pxw")]) == 1
    assert "does not exist" in capsys.readouterr().err


def test_a_read_only_world_can_be_played_and_saved_elsewhere(tmp_path, monkeypatch):
    with pc.World.infinite(path=tmp_path / "a.pxw", window=(128, 128)) as world:
        world.fill(pc.Rect(0, 0, 3, 3), "wax")
        world.focus(500, 0)
    before = (tmp_path / "a.pxw").read_bytes()
    # Permissions would not stop a test that runs as root.
    monkeypatch.setattr(os, "access", lambda path, _: path.name != "a.pxw")
    with pc.World.open(tmp_path / "a.pxw") as first, pc.World.open(tmp_path / "a.pxw") as second:
        first.focus(0, 0)
        assert (first.path, first.count("wax")) == (None, 9)
        second.save(tmp_path / "b.pxw")
    assert (tmp_path / "a.pxw").read_bytes() == before
    elsewhere = pc.World.open(tmp_path / "b.pxw")
    elsewhere.focus(0, 0)
    assert elsewhere.checksum() == first.checksum()
