"""A file of an older format changes only when it is saved, and then whole or not at all."""

import multiprocessing
import os
import shutil
import signal
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

import pixelcore as pc
from pixelcore.cli import main
from pixelcore.core.state import VERSION
from pixelcore.runtime.storage.database import Database
from released import make_data

OLD = Path(__file__).with_name("0.1")


def version_of(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize("name", ["bounded", "endless"])
def test_looking_at_an_old_file_leaves_it_as_it_is(name, tmp_path, capsys):
    path = Path(shutil.copy(OLD / f"{name}.pxw", tmp_path))
    assert main(["info", str(path)]) == 0
    assert "version 1," in capsys.readouterr().out
    world = pc.World.open(path)
    world.step(3)
    if name == "bounded":
        world.close()
    assert path.read_bytes() == (OLD / path.name).read_bytes()


@pytest.mark.parametrize("name", ["bounded", "endless"])
def test_a_save_brings_it_to_the_present_version(name, tmp_path):
    with pc.World.open(shutil.copy(OLD / f"{name}.pxw", tmp_path)) as world:
        world.save()
    assert version_of(world.path) == VERSION


def save_and_die(path, last_statement):
    world, statements, open_file = None, count(), Database.open

    def die_in_turn(_):
        if world and next(statements) == last_statement:
            os.kill(os.getpid(), signal.SIGKILL)

    def open_and_watch(path):
        file = open_file(path)
        # With no room in memory, half of a transaction reaches the file.
        file._db.execute("PRAGMA cache_size = 1")
        file._db.set_trace_callback(die_in_turn)
        return file

    Database.open = open_and_watch
    world = pc.World.open(path, threads=1)
    world.save()


@pytest.mark.parametrize("name", ["bounded", "endless"])
def test_an_upgrade_that_is_killed_at_any_statement_loses_nothing(name, tmp_path):
    path = shutil.copy(OLD / f"{name}.pxw", tmp_path)
    expected = make_data.tour(pc.World.open(path).copy())
    for last_statement in count():
        shutil.copy(OLD / f"{name}.pxw", path)
        child = multiprocessing.get_context("fork").Process(
            target=save_and_die, args=(path, last_statement)
        )
        child.start()
        child.join()
        version = version_of(path)
        assert make_data.tour(pc.World.open(path).copy()) == expected
        if child.exitcode == 0:
            break
        assert child.exitcode == -signal.SIGKILL
    assert last_statement > 20 and version == VERSION


def test_old_chunks_outside_the_window_follow_other_materials(tmp_path):
    path = shutil.copy(OLD / "endless.pxw", tmp_path)
    others = pc.Materials.default().add("slag", like="stone").add("goo", like="water")
    censuses = []
    for materials in (None, others):
        world = pc.World.open(path, materials=materials).copy()
        world.focus(0, 0)
        censuses.append(world.census())
    assert censuses[0] == censuses[1] and censuses[0]["goo"] == 256
