"""`focus` gives the chunks that came in, and each of them as new exactly once."""

import pickle
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import pixelcore as pc
from pixelcore.core.grid.moves import corners
from released.make_data import STOPS
from runtime.history.scenes import flat


def small(**options):
    return pc.World.infinite(flat, window=(192, 128), **options)


def given(world, x, y):
    return {(chunk.rect.x, chunk.rect.y): chunk.new for chunk in world.focus(x, y)}


def whole_window(world, *, new):
    return dict.fromkeys(corners(world.window), new)


def test_the_first_call_gives_the_window_and_changes_no_checksum():
    world = small()
    before = world.checksum()
    chunks = world.focus(0, 0)
    assert chunks == [pc.Arrival(pc.Rect(*at, 64, 64), True) for at in corners(world.window)]
    assert (world.focus(5, 0), world.checksum()) == ([], before)
    assert pc.World(64, 64).focus(0, 0) == []


def reopened(world, path):
    world.save(path)
    world.close()
    return pc.World.open(path, generator=flat)


def from_a_slot(world, path):
    world.save_copy(path)
    return pc.World.open_copy(path, generator=flat)


TWINS = (reopened, from_a_slot, lambda w, _: w.copy(), lambda w, _: pickle.loads(pickle.dumps(w)))


@pytest.mark.parametrize("seed", range(4))
def test_a_chunk_is_new_once_and_is_loaded_when_it_is_given(tmp_path, seed):
    world, rng, seen, loaded = small(), np.random.default_rng(seed), set(), set()
    for turn in range(12):
        world = TWINS[(seed + turn) % 4](world, tmp_path / f"{turn}.pxw")
        for point in rng.uniform(-150, 150, (2, 2)):
            chunks = given(world, *point)
            loaded, before = set(corners(world.window)), loaded
            assert chunks == {corner: corner not in seen for corner in loaded - before}
            seen |= loaded


def test_a_rewind_to_before_the_first_call_takes_it_back():
    world = small(history=50)
    world.step(5)
    before, snapshot = world.moment, world.snapshot()
    world.focus(0, 0)
    after = world.moment
    world.step(5)
    for target, is_owed in [(5, False), (before, True), (after, False), (4, True), (8, False)]:
        world.seek(target)
        assert given(world, 0, 0) == (whole_window(world, new=True) if is_owed else {})
        assert world.history[-1] == 10
    world.restore(snapshot)
    assert given(world, 0, 0) == whole_window(world, new=True)


def test_a_first_call_in_a_dropped_future_was_never_made():
    world = small(history=50)
    world.step(5)
    world.focus(0, 0)
    world.seek(2)
    world.fill(pc.Rect(0, 0, 2, 2), "wax")
    world.step(9)
    world.rewind(1)
    assert given(world, 0, 0) == whole_window(world, new=True)


def test_what_a_save_of_version_1_had_loaded_is_not_new(tmp_path):
    old = Path(__file__).parents[2] / "released" / "0.1" / "endless.pxw"
    path = shutil.copy(old, tmp_path)
    with closing(sqlite3.connect(path)) as db:
        stored = set(db.execute("SELECT x, y FROM chunks"))
    with pc.World.open(path) as world:
        window = world.window
        middle = window.x + window.width / 2, window.y + window.height / 2
        assert given(world, *middle) == whole_window(world, new=False)
        for stop in STOPS:
            chunks = given(world, *stop)
            assert chunks == {corner: corner not in stored for corner in chunks}
            stored |= chunks.keys()
        assert given(world, 10**6, 0) == whole_window(world, new=True)
