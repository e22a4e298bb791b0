import copy
import math
import pickle
import secrets

import numpy as np
import pytest

import pixelcore as pc
from pixelcore.runtime.history import data_log

VALUES = {
    "gold": 3,
    "name": "Zoë'); DROP TABLE \0 \ud800",
    "list": ["array", [1.5, None], {"": True}],
}


def looped():
    values = []
    values.append(values)
    return values


def test_every_way_of_keeping_a_world_holds_its_own_copy(tmp_path):
    world = pc.World(32, 32)
    checksum = world.checksum()
    world.data.update(copy.deepcopy(VALUES))
    world.save(tmp_path / "own.pxw")
    world.save_copy(tmp_path / "slot.pxw")
    restored = pc.World(32, 32)
    restored.data["old"] = 1
    snapshot = world.snapshot()
    twins = [world.copy(), pickle.loads(pickle.dumps(world)), restored]
    twins += pc.World.open(tmp_path / "own.pxw"), pc.World.open_copy(tmp_path / "slot.pxw")
    world.data["list"].clear()
    restored.restore(snapshot)
    assert [twin.data for twin in twins] == [VALUES] * 5
    assert world.checksum() == checksum
    world.data = {}
    world.save()
    assert pc.World.open(tmp_path / "own.pxw").data == {}
    restored.reset()
    assert restored.data == {}


def test_an_autosave_and_closing_hold_it(tmp_path):
    path = tmp_path / "endless.pxw"
    with pc.World.infinite(path=path, window=(128, 128), autosave=300) as world:
        world.erase(world.window)
        world.data["at"] = (np.int64(4), np.float32(0.5))
        world.step(300)
        assert pc.World.open_copy(path).data == {"at": [4, 0.5]}
        world.data["at"] = 9
    assert pc.World.open_copy(path).data == {"at": 9}


@pytest.mark.parametrize("seed", range(6))
def test_a_rewind_brings_back_what_it_held_when_that_tick_was_stepped(seed):
    world, rng = pc.World(32, 32, history=40), np.random.default_rng(seed)
    world.spawn(np.ones((4, 4), bool), (16, 4), spin=3)
    values, held = world.data, {}
    for _ in range(150):
        if rng.random() < 0.4:
            values["score"] = [int(rng.integers(3))]
        now = copy.deepcopy(values)
        if rng.random() < 0.1:
            world.fill(pc.Rect(3, 3, 1, 1), "sand")
        if rng.random() < 0.7:
            ticks = int(rng.integers(1, 4))
            held |= dict.fromkeys(range(world.tick, world.tick + ticks), now)
            world.step(ticks)
            assert values == now
            continue
        if world.tick == world.history[-1]:
            held[world.tick] = now
        if (tick := int(rng.choice(world.history))) != world.tick:
            world.seek(tick)
            assert values == held[tick]


def test_changing_it_leaves_the_recorded_future_alone():
    world = pc.World(32, 32, history=40)
    world.step(10)
    world.rewind(5)
    world.data = {"seen": True}
    assert world.history == range(11)
    assert world.copy().data == {"seen": True}


@pytest.mark.parametrize(
    "value",
    [{1, 2}, b"x", math.nan, -math.inf, np.zeros(2), {1: 2}, [{"a": object()}], 10**5000, looped()],
    ids=range(9),
)
def test_what_json_cannot_hold_is_refused_by_its_key_before_anything_is_written(value, tmp_path):
    world = pc.World(32, 32, history=10)
    world.data["fine"] = 1
    world.save(tmp_path / "own.pxw")
    saved = (tmp_path / "own.pxw").read_bytes()
    with pytest.raises(pc.PixelcoreError, match="loot"):
        world.data = {"loot": value}
    assert world.data == {"fine": 1}
    world.data["loot"] = value
    slot = tmp_path / "slot.pxw"
    for call in (world.save, world.copy, world.snapshot, world.step, lambda: world.save_copy(slot)):
        with pytest.raises(pc.PixelcoreError, match="loot"):
            call()
    assert (world.tick, slot.exists(), (tmp_path / "own.pxw").read_bytes()) == (0, False, saved)


def test_it_must_be_a_dict_with_string_keys():
    for wrong in ([], None, {3: "three"}):
        with pytest.raises(TypeError, match="data"):
            pc.World(8, 8).data = wrong


def test_only_history_keeps_it_small():
    large = {"small": 1, "map": "x" * 300_000}
    pc.World(8, 8).data = large
    with pytest.raises(ValueError, match=r"data\['map'\].*limit.*history"):
        pc.World(8, 8, history=5).data = large


def test_history_shortens_rather_than_outgrow_its_memory(monkeypatch):
    monkeypatch.setattr(data_log, "DATA_LOG_BYTES", 20_000)
    world = pc.World(8, 8, history=100)
    for tick in range(50):
        world.data = {"tick": tick, "noise": secrets.token_hex(1000)}
        world.step()
    first = world.history[0]
    assert 30 < first < 48
    with pytest.raises(ValueError, match="data"):
        world.seek(first - 1)
    world.seek(first)
    assert world.data["tick"] == first
