"""Records with good checksums and bad contents, as a careless program might write them."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import pixelcore as pc
from pixelcore.core.grid.grains import GRAIN
from pixelcore.errors import DamageError
from pixelcore.runtime.storage import blobs, trees
from runtime.history.scenes import CRATE, commotion, flat

ODD_VALUES = [None, True, -1, 0, 2**31, 2**70, 0.5, 1e300, float("nan"), "", "lava", [], {}, [[]]]
ODD_VALUES += [np.zeros(0), np.ones((2, 2), np.uint8)]

words = st.sampled_from(["list", "array", "material", "", '"\\\0', "é\ud800"])
leaves = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | words
    | arrays.arrays(
        st.sampled_from([np.dtype(code) for code in ("?", "u1", "i2", "f8")] + [GRAIN]),
        arrays.array_shapes(min_side=0, max_side=3),
    )
)


@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(
    st.recursive(
        leaves, lambda inner: st.lists(inner) | st.dictionaries(words, inner), max_leaves=12
    )
)
def test_any_tree_comes_back_unchanged(tree):
    again = trees.decode("a tree", trees.encode(tree))
    assert trees.encode(again) == trees.encode(tree)
    assert type(again) is type(tree)


@pytest.mark.parametrize(
    "text",
    [
        '["array","O",[1]]',
        '["array","u1",[1099511627776]]',
        '["array","u1",[-1]]',
        '["array",{"size":0,"fields":[["a","u1",[0],0]]},[2000000000]]',
        '["array",{"size":8,"fields":[["a","O",[],0]]},[1]]',
        '["array",{"size":8,"fields":[["a","u1",[],99]]},[1]]',
        '["array","b1",[8]]',
        '["pickle"]',
        "[" * 100_000,
        "9" * 10_000,
    ],
    ids=range(10),
)
def test_a_tree_holds_only_plain_data(text):
    with pytest.raises(DamageError, match="malformed"):
        trees.decode("a tree", len(text).to_bytes(4, "little") + text.encode() + b"\7" * 8)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """A file with something in every record, and with parcels both waiting and stored."""
    path = tmp_path_factory.mktemp("fuzz") / "sound.pxw"
    with pc.World.infinite(flat, path=path, window=(192, 128)) as world:
        commotion(world)
        world.spawn(np.ones((4, 40), bool), (-30, -55), payload={"gold": 3})
        world.spawn(CRATE, (70, -50), payload={"gold": 3})
        world.add_pile((90, 39), {"coal": 5})
        world.add_hand((70, -50)).grab()
        world.step()
        world.focus(64, 0)
        world.explode(60, 30, 7)
    return path.read_bytes()


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def with_odd_value(raw, rng):
    root = [trees.decode("", raw)]
    spots = list(places(root))
    holder, key = spots[rng.integers(len(spots))]
    value = holder[key]
    if isinstance(value, np.ndarray) and value.size and rng.random() < 0.8:
        data = value.reshape(-1).view(np.uint8)
        data[rng.integers(len(data), size=3)] = rng.choice([0, 1, 0x7F, 0x80, 0xFF], 3)
    elif isinstance(value, np.ndarray | list):
        holder[key] = value[1:]
    elif rng.random() < 0.1 and holder is not root:
        del holder[key]
    else:
        holder[key] = ODD_VALUES[rng.integers(len(ODD_VALUES))]
    return trees.encode(root[0])


def with_odd_bytes(raw, rng):
    data = np.frombuffer(raw, np.uint8).copy()
    data[rng.integers(len(data), size=2)] = rng.choice([0, 1, 2, 0x2D, 0x39, 0x80, 0xFF], 2)
    return data.tobytes()[: None if rng.random() < 0.9 else rng.integers(len(data))]


def tamper(path, rng):
    with closing(sqlite3.connect(path)) as db, db:

        def rewrite(table, where, name, change):
            old = blobs.Blob(*db.execute(f"SELECT digest, data FROM {table} {where}").fetchone())
            new = blobs.pack(name, change(blobs.unpack(name, old)))
            db.execute(f"UPDATE {table} SET digest = ?, data = ? {where}", new)
            return new.digest - old.digest

        def rewrite_record(name, change):
            rewrite("records", f"WHERE name = '{name}'", name, change)

        def odd(raw):
            return (with_odd_value if rng.random() < 0.85 else with_odd_bytes)(raw, rng)

        if rng.random() < 0.65:
            names = [name for (name,) in db.execute("SELECT name FROM records ORDER BY name")]
            rewrite_record(rng.choice(names + ["state/bodies"] * 8 + ["state/outside"] * 3), odd)
            return

        def odd_chunk(raw):
            planes, parcels = raw[: 64 * 64 * 6], raw[64 * 64 * 6 :]
            return planes + odd(parcels) if parcels else with_odd_bytes(planes, rng)

        def with_new_digest(raw):
            outside = trees.decode("", raw)
            return trees.encode(outside | {"digest": (outside["digest"] + change) % blobs.DIGESTS})

        x, y = rng.choice([-96, -96, -32, 32, 96]), rng.choice([-64, 0])
        change = rewrite("chunks", f"WHERE x = {x} AND y = {y}", f"chunk {x},{y}", odd_chunk)
        if x == -96:
            rewrite_record("state/outside", with_new_digest)


def test_a_tampered_file_is_refused_or_runs(sound, tmp_path):
    path, refused, ran = tmp_path / "a.pxw", 0, 0
    for seed in range(200):
        path.write_bytes(sound)
        tamper(path, np.random.default_rng(seed))
        try:
            world = pc.World.open(path, generator=flat)
            world.step(2)
            world.focus(0, 0)
        except pc.PixelcoreError as error:
            assert "a.pxw" in str(error), seed
            refused += 1
        else:
            world.step(3)
            world.render()
            world.erase(pc.Rect(-96, -64, 192, 60))
            world.census()
            assert world.copy().checksum() == world.checksum(), seed
            ran += 1
        world = None
    assert min(refused, ran) > 30
