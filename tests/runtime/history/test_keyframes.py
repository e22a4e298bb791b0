"""A keyframe may fall on any tick, and the world runs on from it as if it had never stopped."""

import numpy as np
import pytest

import pixelcore as pc
from pixelcore.runtime.history import pacing, record, timeline
from pixelcore.runtime.history.cells import CellPacker
from promises.features import FEATURES
from promises.test_pairs import play
from runtime.history.scenes import commotion, run_on, stir


@pytest.fixture
def at_every_tick(monkeypatch):
    monkeypatch.setattr(pacing, "KEYFRAME_SECONDS", 0)
    monkeypatch.setattr(pacing, "WORK_PER_KEYFRAME", 0)


def stuttering(world):
    """Before each step it goes into a future that it undoes, and so starts from a keyframe."""
    step = world.step

    def stutter(ticks=1):
        events = []
        for _ in range(ticks):
            present = world.moment
            world.explode(world.window.x + 60, world.window.y + 50, 12)
            step(2)
            world.seek(present)
            world.fill(pc.Rect(0, 0, 0, 0), "air")
            events += step()
        return events

    world.step = stutter
    return world


def plodding(world):
    """It has the inputs that `stuttering` keeps."""
    step = world.step

    def plod(ticks=1):
        return [e for _ in range(ticks) for e in world.fill(pc.Rect(0, 0, 0, 0), "air") or step()]

    world.step = plod
    return world


@pytest.mark.parametrize("feature", FEATURES)
def test_each_feature_runs_on_from_any_tick(at_every_tick, feature, tmp_path):
    pair = feature, "burning" if feature == "turned" else "turned"
    expected = play(pair, 0, tmp_path / "plain", [], plodding)
    assert play(pair, 0, tmp_path / "rewound", [], stuttering, history=60) == expected


@pytest.mark.parametrize("feature", FEATURES)
def test_a_keyframe_misses_no_cell_that_a_feature_writes(at_every_tick, feature, tmp_path):
    """It packs only the marked tiles. A restore marks them all, so here nothing is rewound."""

    def checked(world):
        frames = world._session.timeline._frames
        take = frames.take

        def take_and_compare():
            frame, afresh = take(), CellPacker(frames._sim.grid, frames._shelf).pack()
            assert (frame.cells.chunks == afresh.chunks).all()
            return frame

        frames.take = take_and_compare
        return world

    pair = feature, "floating" if feature == "streaming" else "streaming"
    play(pair, 1, tmp_path / "world", [], checked, history=60)


@pytest.mark.parametrize("fluids", ["simple", "dynamic"])
def test_a_commotion_runs_on_from_any_tick_and_across_a_rebuild(at_every_tick, fluids):
    results = []
    for manner, history in ((plodding, 0), (stuttering, 30)):
        world = pc.World(192, 128, history=history, fluids=fluids)
        world.step(240)
        results.append(run_on(manner(commotion(world)), 70))
    assert results[0] == results[1]


@pytest.fixture
def replayed(monkeypatch):
    """Each tick counts as a millisecond of work, and each that is replayed is listed."""
    ticks, after_tick, replay_tick = [], timeline.Timeline.after_tick, timeline.replay_tick
    monkeypatch.setattr(timeline.Timeline, "after_tick", lambda self, _: after_tick(self, 0.001))
    monkeypatch.setattr(timeline, "replay_tick", lambda sim: ticks.append(replay_tick(sim)))
    monkeypatch.setattr(pacing, "WORK_PER_KEYFRAME", 0)
    monkeypatch.setattr("pixelcore.runtime.session.perf_counter", lambda: 0.0)
    return ticks


@pytest.mark.parametrize(("most_keyframes", "stride"), [(512, 3), (16, 1), (16, 2)])
def test_no_call_of_a_held_rewind_replays_much(replayed, monkeypatch, most_keyframes, stride):
    """With few keyframes, the older ones have been thinned, and must be made again in good time."""
    monkeypatch.setattr(record, "MAX_KEYFRAMES", most_keyframes)
    world, sums = pc.World(64, 48, history=400), {}
    world.spawn(np.ones((8, 8), bool), (20, 10), material="rubber")
    for tick in range(400):
        stir(world)
        sums[tick] = world.checksum()
        world.step()
    while world.tick > 100:
        replayed.clear()
        world.rewind(stride)
        assert world.checksum() == sums[world.tick]
        assert len(replayed) <= 24
    replayed.clear()
    run_on(world, 30)
    assert not replayed
    stir(world)
    assert world.checksum() == sums[130]


def test_the_memory_of_physics_counts_towards_the_limit_and_is_given_back(
    at_every_tick, monkeypatch
):
    monkeypatch.setattr(record, "KEYFRAME_BYTES", 3 * 2**20)
    world = commotion(pc.World(192, 128, history=100))
    run_on(world, 60)
    with world._session as sim:
        assert 2**19 < sim.bodies.held_bytes() < 3 * 2**20
        world.restore(world.snapshot())
        assert sim.bodies.held_bytes() < 2**19


def test_a_heap_that_physics_shares_between_threads_runs_on_from_any_tick(at_every_tick):
    results = []
    for manner, options in ((plodding, {"threads": 1}), (stuttering, {"threads": 2, "history": 9})):
        world = pc.World(256, 200, **options)
        for row, column in np.ndindex(16, 30):
            at = 6 + 8 * column + row % 2 * 3, 196 - 7 * row
            world.spawn(np.ones((6, 6), bool), at, velocity=(0, 10 * row))
        manner(world).step(12)
        results.append(world.checksum())
    assert world._session.timeline._frames.any_tick_will_do()
    assert results[0] == results[1]
