"""Backups, forks and network drives."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

import pixelcore as pc
from pixelcore.runtime.storage.database import address_of
from runtime.test_processes import run_python


def is_refused_elsewhere(path):
    program = "import sys, pixelcore; pixelcore.World.open(sys.argv[1]).close()"
    result = subprocess.run([sys.executable, "-c", program, path], capture_output=True, text=True)
    return "open for writing" in result.stderr


def test_a_backup_lets_no_second_writer_in(tmp_path):
    with pc.World.infinite(path=tmp_path / "a.pxw", window=(128, 128)) as world:
        world.step(3)
        world.save()
        shutil.copy(world.path, tmp_path / "backup.pxw")
        assert is_refused_elsewhere(world.path)
        assert pc.World.open(tmp_path / "backup.pxw").checksum() == world.checksum()
    assert not is_refused_elsewhere(world.path)


def test_closing_leaves_only_the_file_and_a_new_one_may_replace_a_deleted_one(tmp_path):
    path = tmp_path / "a.pxw"
    first = pc.World.infinite(path=path, window=(128, 128))
    path.unlink()
    pc.World.infinite(path=path, window=(128, 128), seed=1).close()
    first.save(tmp_path / "b.pxw")
    first.close()
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.pxw", "b.pxw"]


@pytest.mark.parametrize("path", [None, "a.pxw"])
def test_a_forked_child_gets_a_clear_error_and_leaves_its_parent_whole(tmp_path, path):
    printed = run_python(
        f"""
        import os, sys
        import pixelcore as pc

        world = pc.World.infinite(window=(128, 128), path={path!r}, autosave=300, threads=1)
        fresh, bounded = pc.World.infinite(window=(128, 128)), pc.World(8, 8)
        bounded.save("b.pxw")
        for x in (0, 300, 600):
            world.focus(x, 0)
            world.fill(pc.Rect(x, 0, 3, 3), "wax")
        files = lambda: {{n: open(n, "rb").read() for n in os.listdir() if n.endswith("pxw")}}
        before = files()
        if not os.fork():
            world.fill(world.window, "brick")
            world.step(300)
            for x in (300, 600, 0):
                fresh.focus(x, 0)
            calls = lambda: world.focus(0, 0), world.copy, world.save, bounded.save
            for call in (*calls, lambda: world.save_copy("c.pxw")):
                try:
                    call()
                except pc.PixelcoreError as error:
                    print(error, flush=True)
            world.close()
            sys.exit()
        assert os.wait()[1] == 0 and files() == before
        for x in (0, 300, 600):
            world.focus(x, 0)
            assert (world.count("wax"), world.count("brick")) == (9, 0)
        if world.path:
            assert sum(name.endswith(".lock") for name in os.listdir()) == 1
        world.close()
        """,
        tmp_path,
    ).splitlines()
    assert ["forked" in line for line in printed] == [True, True, False, False, True]


def test_the_address_of_a_network_drive_has_no_host(tmp_path):
    assert address_of(PureWindowsPath(r"\\nas\saves\a b.pxw")) == "file:////nas/saves/a%20b.pxw"
    assert address_of(PureWindowsPath(r"C:\saves\a.pxw")) == "file:///C:/saves/a.pxw"
    # SQLite takes that form, where it refuses a host.
    with closing(sqlite3.connect(address_of(PurePosixPath(f"/{tmp_path}/a.db")), uri=True)) as db:
        db.execute("CREATE TABLE t (x)")
    assert (tmp_path / "a.db").exists()
