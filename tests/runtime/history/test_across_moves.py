"""Rewinds and snapshots bring back the window, and all that lay outside it."""

import multiprocessing
import os
import pickle
import signal
from itertools import count

import numpy as np
import pytest

import pixelcore as pc
from pixelcore.runtime.history import pacing, record, timeline
from pixelcore.runtime.history.frames import Frames
from runtime.history.scenes import CRATE, commotion, flat
from validator import validated

TOUR = [(x, y) for y in (-64, 64) for x in (-192, 0, 192)]
MATERIALS = pc.Materials.default().add_reaction(
    ["clay", "water"], ["clay", "water"], chance=0.5, set_memory=["first+1", 0]
)


def small(generator=flat, **options):
    return pc.World.infinite(generator, window=(192, 128), **{"history": 400} | options)


def furnished(world):
    """It has something of every part that stays behind when the window moves."""
    commotion(world)
    world.fill(pc.Rect(40, 36, 30, 4), "clay")
    picture = np.random.default_rng(0).integers(0, 256, (20, 30, 3), np.uint8)
    world.stamp(picture, (-96, -50), material="bedrock", keep_colors=True)
    first, second = (world.spawn(CRATE, (x, -30), velocity=(40, 0)) for x in (20, 36))
    world.join(first, second, pc.Hinge((28, -30)))
    world.join(first, None, pc.Rope((20, -30), (20, -60)))
    world.add_pile((-40, 40), {"wood": 30})
    return world


def walk(world, rng, ticks):
    """Places treasure in new chunks. Gives each tick's checksum as `seek` should find it."""
    sums, x, y = {}, 0, 0
    for _ in range(ticks):
        if rng.random() < 0.25:
            x, y = rng.uniform(-200, 200), rng.uniform(-70, 70)
        for chunk in world.focus(x, y):
            if chunk.new:
                world.fill(pc.Rect(chunk.rect.x + 9, chunk.rect.y + 9, 2, 2), "gold")
        sums[world.tick] = world.checksum()
        world.step()
    return sums | {world.tick: world.checksum()}


def everything(world):
    """What a tour of a copy finds, which checksums alone would take on trust."""
    twin = world.copy()
    return [(twin.focus(*stop), twin.checksum()) for stop in TOUR]


@pytest.fixture(params=[0, 1e9], ids=["many keyframes", "one keyframe and stills"])
def keyframes(request, monkeypatch):
    monkeypatch.setattr(pacing, "KEYFRAME_SECONDS", request.param)
    monkeypatch.setattr(pacing, "WORK_PER_KEYFRAME", 0)
    if request.param:
        monkeypatch.setattr(Frames, "any_tick_will_do", lambda _: False)
        monkeypatch.setattr(timeline, "STILLS_SHARE", 1e9)


@pytest.mark.parametrize("fluids", ["simple", "dynamic"])
def test_every_tick_comes_back_and_the_world_goes_on_as_if_it_had_never_left(keyframes, fluids):
    world = furnished(small(fluids=fluids, materials=MATERIALS))
    plain = furnished(small(fluids=fluids, materials=MATERIALS, history=0))
    sums = walk(world, np.random.default_rng(1), 30)
    held = range(world.tick - 1, world.tick - 12, -1)
    for tick in [*held, *np.random.default_rng(2).choice(list(sums), 8).tolist(), world.tick - 20]:
        world.seek(tick)
        assert world.checksum() == sums[tick]
    world.rewind(1)
    world.step()
    # The other world stops at the same place: before the inputs of that tick.
    walk(plain, np.random.default_rng(1), 10)
    assert walk(world, np.random.default_rng(3), 15) == walk(plain, np.random.default_rng(3), 15)
    assert everything(world) == everything(plain)


def test_replayed_moves_pass_the_validator():
    world = furnished(validated(small(materials=MATERIALS), every=50))
    sums = walk(world, np.random.default_rng(4), 8)
    world.rewind(8)
    world.seek(max(sums))
    assert world.checksum() == sums[world.tick]


def test_only_a_focus_that_moves_the_window_drops_the_future(keyframes):
    world = small()
    for x in range(0, 400, 10):
        world.focus(x, 0)
        world.step()
    while world.tick > 10:
        world.rewind(1)
        assert world.focus(10 * world.tick, 0) == []
    assert world.history == range(41)
    assert world.focus(-300, 0)
    assert world.history == range(11)


def test_a_chunk_is_new_again_once_its_giving_is_undone(keyframes):
    world = small()
    world.step()
    first = world.focus(500, 0)
    world.step()
    before, second = world.moment, world.focus(0, 0)
    world.step()
    assert all(chunk.new for chunk in first + second)
    assert not any(chunk.new for chunk in world.focus(500, 0))
    world.seek(before)
    assert world.focus(0, 0) == second
    world.seek(0)
    assert world.focus(500, 0) == first


def test_a_replay_never_asks_the_generator(keyframes):
    asked = count()

    def fickle(rect, materials, seed):
        return np.full((64, 64), materials[("stone", "wood", "brick")[next(asked) % 3]].id)

    world = small(fickle)
    sums = walk(world, np.random.default_rng(5), 20)
    calls = next(asked)
    for tick in (0, 20, 7, 13):
        world.seek(tick)
        assert world.checksum() == sums[tick]
    assert next(asked) == calls + 1


def test_moves_count_towards_the_limit_of_memory(monkeypatch):
    for module in (record, timeline):
        monkeypatch.setattr(module, "LOG_BYTES", 100_000)
    world, sums = pc.World.infinite(window=(128, 128), history=400), {}
    for tick in range(60):
        world.focus(128 * (tick % 7), 300)
        sums[tick] = world.checksum()
        world.step()
    assert 1 < len(world.history) < 30
    world.seek(world.history[0] + 1)
    assert world.checksum() == sums[world.tick]


@pytest.mark.parametrize("seed", range(3))
def test_saves_are_whole_whatever_rewinds_and_restores_pass_them(tmp_path, seed):
    path, rng = tmp_path / "a.pxw", np.random.default_rng(seed)
    world, found, snapshots = small(path=path, physics=None), {}, []
    for turn in range(10):
        walk(world, rng, 6)
        expected = everything(world)
        found[world.moment] = expected
        snapshots.append((world.snapshot(), expected))
        if rng.random() < 0.7:
            world.save(tmp_path / f"{turn}.pxw" if turn % 5 == 4 else None)
        if turn % 4 == 3:
            snapshot, expected = snapshots[rng.integers(len(snapshots))]
            world.restore(snapshot)
            found = {}
        else:
            moment = list(found)[rng.integers(len(found))]
            world.seek(moment)
            expected, found = found[moment], {m: found[m] for m in found if m <= moment}
        if rng.random() < 0.7:
            world.save()
            assert everything(pc.World.open_copy(world.path, generator=flat)) == expected
        assert everything(pickle.loads(pickle.dumps(world))) == expected


def rewind_past_an_autosave_and_die(path, ticks_after):
    world = small(path=path, autosave=300)
    world.step(290)
    walk(world, np.random.default_rng(6), 20)
    world.seek(289)
    walk(world, np.random.default_rng(7), ticks_after)
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.parametrize(("ticks_after", "start", "seed"), [(8, 290, 6), (14, 289, 7)])
def test_a_killed_process_leaves_the_last_autosave_of_either_past(
    tmp_path, ticks_after, start, seed
):
    arguments = tmp_path / "a.pxw", ticks_after
    child = multiprocessing.get_context("fork").Process(
        target=rewind_past_an_autosave_and_die, args=arguments
    )
    child.start()
    child.join()
    assert child.exitcode == -signal.SIGKILL
    witness = small(history=0)
    witness.step(start)
    walk(witness, np.random.default_rng(seed), 300 - start)
    assert everything(pc.World.open(tmp_path / "a.pxw", generator=flat)) == everything(witness)


def test_snapshots_reach_past_moves_in_any_order_with_no_history():
    world, rng, taken = furnished(small(history=0)), np.random.default_rng(8), []
    for _ in range(4):
        walk(world, rng, 8)
        taken.append((world.snapshot(), everything(world)))
    for index in (1, 3, 0, 2, 0):
        world.restore(taken[index][0])
        assert everything(world) == taken[index][1]
        walk(world, rng, 4)


def test_another_world_takes_a_snapshot_only_if_the_same_lies_outside(tmp_path):
    world, other = small(), small(path=tmp_path / "a.pxw")
    early = world.snapshot()
    world.focus(900, 0)
    other.focus(-900, 0)
    other.save()
    with pytest.raises(ValueError, match="only the world that took"):
        other.restore(early)
    other.restore(world.snapshot())
    other.close()
    assert everything(pc.World.open(other.path, generator=flat)) == everything(world)


def test_what_is_kept_of_the_outside_does_not_grow_with_keyframes_or_visits(monkeypatch):
    monkeypatch.setattr(pacing, "KEYFRAME_SECONDS", 0)
    monkeypatch.setattr(pacing, "WORK_PER_KEYFRAME", 0)
    world = small(history=30)
    early, expected = world.snapshot(), everything(world)

    def chunks_kept():
        return sum(len(link.differences) for link in world._session.backing.bookmarks._links)

    for tick in range(150):
        world.focus(192 * (tick % 10), 0)
        world.step()
    for tick in (121, 150, 130, 145):
        world.seek(tick)
    # Each move brings in 6 chunks, and the snapshot needs at most the 60 that there are.
    assert chunks_kept() <= 6 * 35 + 60
    world.restore(early)
    assert everything(world) == expected
    del early
    assert chunks_kept() == 0
