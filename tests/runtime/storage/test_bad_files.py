import contextlib
import sqlite3
import tracemalloc

import numpy as np
import pytest

import pixelcore as pc


def run_sql(path, *statement):
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.execute(*statement)


def folder(path):
    return {file.name: file.read_bytes() for file in path.parent.iterdir()}


def assert_refused(path, cause):
    before = folder(path)
    with pytest.raises(OSError, match=cause) as caught:
        pc.World.open(path)
    assert isinstance(caught.value, pc.PixelcoreError)
    assert path.name in str(caught.value)
    assert folder(path) == before


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "world.pxw"
    with pc.World.infinite(path=path, window=(128, 128)) as world:
        world.focus(0, 200)
    return path


@pytest.mark.parametrize("kept", [0.02, 0.3, 0.5, 0.9, 0.9999])
def test_a_truncated_file(saved, kept):
    data = saved.read_bytes()
    saved.write_bytes(data[: int(len(data) * kept)])
    assert_refused(saved, "truncated")


def test_an_empty_file(saved):
    saved.write_bytes(b"")
    assert_refused(saved, "empty")


@pytest.mark.parametrize("kind", ["text", "database", "database with a log", "newer"])
def test_a_foreign_or_newer_file_is_neither_opened_nor_written_over(saved, kind):
    if kind == "newer":
        run_sql(saved, "PRAGMA user_version = 3")
    else:
        saved.write_bytes(b"Dear diary, " * 99 if kind == "text" else b"")
    if "log" in kind:
        run_sql(saved, "PRAGMA journal_mode = WAL")
    if "database" in kind:
        run_sql(saved, "CREATE TABLE recipes (name)")
    cause = "newer pixelcore, in format version 3" if kind == "newer" else "not a pixelcore world"
    assert_refused(saved, cause)
    before = folder(saved)
    with pytest.raises(OSError, match=cause):
        pc.World(8, 8).save(saved)
    assert folder(saved) == before


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("DELETE FROM chunks WHERE x = 0 AND y = 128", "chunk 0,128 is missing"),
        ("DELETE FROM chunks WHERE x = 0 AND y = 0", "chunks outside the window"),
        ("UPDATE chunks SET digest = digest - 1 WHERE y = 128", "fails its checksum"),
        ("UPDATE chunks SET x = -64 - x WHERE y = 128", "fails its checksum"),
        ("UPDATE chunks SET data = substr(data, 1, 150) WHERE y = 128", "cannot be unpacked"),
        ("UPDATE chunks SET data = NULL", "holds no data"),
        ("UPDATE chunks SET x = 'left' WHERE y = 0", "garbled"),
        ("DELETE FROM records WHERE name = 'state/outside'", "state/outside"),
        ("CREATE TRIGGER t AFTER UPDATE ON chunks BEGIN DELETE FROM records; END", "tables"),
    ],
)
def test_a_damaged_file(saved, statement, cause):
    run_sql(saved, statement)
    assert_refused(saved, f"damaged.*{cause}")


def test_a_damaged_file_can_be_saved_over(saved):
    saved.write_bytes(saved.read_bytes()[:5000])
    pc.World(8, 8).save(saved)
    assert pc.World.open(saved).window.width == 8


def test_damage_outside_the_window_stops_the_focus_and_changes_nothing(saved):
    run_sql(saved, "UPDATE chunks SET data = substr(data, 1, 150) WHERE y = 0")
    world = pc.World.open(saved)
    before = world.checksum()
    with pytest.raises(OSError, match=r"world\.pxw is damaged: chunk -64,0"):
        world.focus(0, 0)
    assert world.checksum() == before


@pytest.mark.parametrize("row", [128, 0])
def test_a_huge_size_is_refused_before_memory_is_taken(saved, row):
    claim = (800 * 2**20).to_bytes(4, "little") + bytes(9000)
    run_sql(saved, "UPDATE chunks SET data = ? WHERE y = ?", (claim, row))
    tracemalloc.start()
    try:
        with pytest.raises(OSError, match="claims a size of 838,860,800"):
            pc.World.open(saved).focus(0, 0)
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


def test_missing_files_and_folders(tmp_path):
    lost = tmp_path / "nowhere" / "a.pxw"
    for call in (pc.World.open, pc.World(8, 8).save, lambda path: pc.World.infinite(path=path)):
        with pytest.raises(FileNotFoundError, match=r"the folder .*nowhere does not exist"):
            call(lost)
        with pytest.raises(OSError, match="is a folder"):
            call(tmp_path)
        with pytest.raises(pc.PixelcoreError, match="too long"):
            call(tmp_path / ("x" * 300))
    with pytest.raises(FileNotFoundError, match="it does not exist"):
        pc.World.open(tmp_path / "a.pxw")
    assert not list(tmp_path.iterdir())


def test_a_new_world_never_takes_an_existing_path(saved):
    before = folder(saved)
    with pytest.raises(FileExistsError, match=r"World\.open"):
        pc.World.infinite(path=saved)
    assert folder(saved) == before


def test_a_second_writer_is_refused_until_the_first_lets_go(saved):
    first = pc.World.open(saved)
    first.save()
    assert_refused(saved, "another world or program has it open for writing")
    with pytest.raises(OSError, match="open for writing"):
        pc.World(8, 8).save(saved)
    first.close()
    pc.World.open(saved)
    assert pc.World.open(saved).checksum() == first.checksum()


def test_flipped_bytes_give_an_error_or_the_same_world(saved):
    def visit():
        world = pc.World.open(saved)
        world.focus(0, 0)
        return world.checksum()

    expected, sound = visit(), saved.read_bytes()
    rng, refused = np.random.default_rng(0), 0
    for turn in range(250):
        data = bytearray(sound)
        # Half of the hits go to the starts of pages, where SQLite keeps its structure.
        page, offset = rng.integers(len(data) // 4096), rng.integers(4096 if turn % 2 else 110)
        data[page * 4096 + offset] ^= 1 << rng.integers(8)
        saved.write_bytes(data)
        try:
            assert visit() == expected
        except pc.PixelcoreError:
            refused += 1
        assert saved.read_bytes() == data
    assert refused > 50
