import multiprocessing
import resource
import signal
import sqlite3
import time
from contextlib import contextmanager

import numpy as np
import pytest

import pixelcore as pc
from runtime.storage import saver


def save_for_ever(path, started):
    world = pc.World.open(path, threads=1)
    while True:
        started.send(world.tick)
        saver.advance(world)
        world.save()


def test_a_killed_process_leaves_a_completed_save(tmp_path):
    path, rng = tmp_path / "a.pxw", np.random.default_rng(0)
    saver.begin(path).close()
    # This one is never interrupted, and shows what each save must hold.
    witness, mid_save = saver.begin(None), 0
    context = multiprocessing.get_context("fork")
    for turn in range(100):
        listen, tell = context.Pipe(duplex=False)
        child = context.Process(target=save_for_ever, args=(path, tell))
        child.start()
        try:
            tell.close()
            last_completed = max(listen.recv() for _ in range(rng.integers(1, 3)))
            journal, patience = tmp_path / "a.pxw-journal", time.monotonic() + 1
            while turn % 2 and not journal.exists() and time.monotonic() < patience:
                time.sleep(0)
            time.sleep(rng.uniform(0, 0.002 if turn % 2 else 0.015))
        finally:
            child.kill()
            child.join()
        assert child.exitcode == -signal.SIGKILL
        mid_save += journal.exists()
        world = pc.World.open(path)
        assert world.tick >= last_completed
        while witness.tick < world.tick:
            saver.advance(witness)
            witness.snapshot()
        assert world.checksum() == witness.checksum()
        world.close()
    assert mid_save > 0
    with pc.World.open(path) as world:
        for x in range(0, 700, 150):
            world.focus(x, 20)
            witness.focus(x, 20)
            assert world.checksum() == witness.checksum()


@contextmanager
def file_size_limit(size):
    """Python ignores SIGXFSZ, so a write past the limit fails as one to a full disk does."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def noisy(world, seed):
    window = world.window
    ids = np.random.default_rng(seed).integers(0, 9, (window.height, window.width))
    world.write(ids, (window.x, window.y))
    return world


def last_save(path, tmp_path):
    copy = tmp_path / "copy.pxw"
    copy.write_bytes(path.read_bytes())
    checksum = pc.World.open(copy).checksum()
    copy.unlink()
    return checksum


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("room", [1000, 30_000, 150_000])
@pytest.mark.parametrize("name", ["a.pxw", "b.pxw"])
def test_a_failed_write_keeps_the_world_and_the_last_save(tmp_path, streamed, room, name):
    path = tmp_path / "a.pxw"
    world = pc.World.infinite(window=(512, 256)) if streamed else pc.World(512, 256)
    world.save(path)
    saved = world.checksum()
    world.focus(200, 0)
    edited = noisy(world, 0).checksum()
    with file_size_limit(room), pytest.raises(OSError, match=f"cannot write .*{name}: the disk"):
        world.save(tmp_path / name)
    assert (world.checksum(), world.path) == (edited, path)
    assert [file.name for file in tmp_path.glob("*.pxw")] == ["a.pxw"]
    assert last_save(path, tmp_path) == saved
    world.save(tmp_path / name)
    assert last_save(tmp_path / name, tmp_path) == edited


def test_a_full_disk_is_named_and_keeps_the_world_open(tmp_path):
    world = noisy(pc.World.infinite(path=tmp_path / "a.pxw", window=(256, 256)), 0)
    connection = world._session.backing.archive.file._db
    connection.execute("PRAGMA max_page_count = 1")
    with pytest.raises(OSError, match="the disk is full"):
        world.close()
    world.step()
    connection.execute("PRAGMA max_page_count = 100000")
    world.close()
    assert pc.World.open(tmp_path / "a.pxw").checksum() == world.checksum()


def test_a_full_temporary_folder_stops_the_focus_and_loses_nothing():
    world, left_behind = pc.World.infinite(window=(512, 512)), {}
    with file_size_limit(100_000), pytest.raises(OSError, match="temporary file"):
        for x in range(512, 50_000, 512):
            left_behind[x - 512] = noisy(world, x).read()
            before = world.checksum()
            world.focus(x, 0)
    assert world.checksum() == before
    for x, ids in left_behind.items():
        world.focus(x, 0)
        assert np.array_equal(world.read(), ids)


def test_the_journal_of_a_deleted_file_is_not_played_into_a_new_one(tmp_path):
    path, journal = tmp_path / "a.pxw", tmp_path / "a.pxw-journal"
    noisy(pc.World(256, 256), 1).save(path)
    db = sqlite3.connect(path)
    db.execute("PRAGMA cache_size = 1")
    db.execute("DELETE FROM chunks")
    unfinished = journal.read_bytes()
    db.close()
    path.unlink()
    journal.write_bytes(unfinished)
    world = noisy(pc.World(256, 256), 2)
    world.save(path)
    assert pc.World.open(path).checksum() == world.checksum()


def test_a_failed_autosave_raises_between_ticks_and_loses_no_event(tmp_path):
    world = pc.World.infinite(path=tmp_path / "a.pxw", window=(128, 128), autosave=300)
    world.explode(0, 50, 9)
    with file_size_limit(1000), pytest.raises(OSError, match="cannot write"):
        world.step(400)
    assert world.tick == 300
    assert world.step(300)[0].kind == "explosion"
    assert last_save(tmp_path / "a.pxw", tmp_path) == world.checksum()
