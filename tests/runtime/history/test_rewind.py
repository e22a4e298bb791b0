import numpy as np
import pytest

import pixelcore as pc
from pixelcore.runtime.history import pacing, record, timeline
from pixelcore.runtime.history.frames import Frames


def sandbox(history=200):
    world = pc.World(64, 48, seed=3, history=history)
    world.fill(pc.Rect(0, 44, 64, 4), "stone")
    world.emit(pc.Rect(4, 0, 56, 20), "sand", rate=120)
    return world


def play(world, ticks):
    """Edits now and then, and gives each tick's checksum as `seek` should find it."""
    sums = {}
    for _ in range(ticks):
        if world.tick % 7 == 3:
            world.fill(pc.Circle(world.tick * 5 % 64, 30, 3), "water")
            world.heat(pc.Circle(world.tick * 5 % 64, 30, 2), 80)
        sums[world.tick] = world.checksum()
        world.step()
    sums[world.tick] = world.checksum()
    return sums


@pytest.fixture
def stills(monkeypatch):
    """They are for physics that has no snapshots."""
    monkeypatch.setattr(Frames, "any_tick_will_do", lambda _: False)


@pytest.fixture(params=["many keyframes", "one keyframe"])
def keyframes(request, monkeypatch):
    if request.param == "one keyframe":
        request.getfixturevalue("stills")
    seconds = 0 if request.param == "many keyframes" else 1e9
    monkeypatch.setattr(pacing, "KEYFRAME_SECONDS", seconds)
    monkeypatch.setattr(pacing, "WORK_PER_KEYFRAME", 0)
    monkeypatch.setattr(timeline, "STILLS_SHARE", 1e9)


def test_seek_reaches_every_tick_in_any_order(keyframes):
    world = sandbox()
    sums = play(world, 60)
    for tick in np.random.default_rng(0).permutation(61).tolist():
        world.seek(tick)
        assert (world.tick, world.checksum()) == (tick, sums[tick])


def test_short_rewinds_pass_through_every_tick_and_the_world_runs_on(keyframes):
    world = sandbox()
    sums = play(world, 60)
    for tick in range(59, 19, -1):
        world.rewind(1)
        assert world.checksum() == sums[tick]
    assert play(world, 40) == {tick: sums[tick] for tick in range(20, 61)}


def test_history_changes_no_checksum(keyframes):
    assert play(sandbox(history=0), 40) == play(sandbox(history=10), 40)


def test_history_is_as_long_as_asked(keyframes):
    world = sandbox(history=20)
    sums = play(world, 50)
    assert world.history == range(30, 51)
    with pytest.raises(ValueError, match=r"tick 29.*30 to 50.*history=20"):
        world.rewind(21)
    with pytest.raises(ValueError, match=r"tick 51.*use step"):
        world.seek(51)
    assert world.checksum() == sums[50]
    world.rewind(20)
    assert (world.checksum(), world.history) == (sums[30], range(30, 51))


def test_without_history_the_error_says_how_to_get_some():
    world = sandbox(history=0)
    world.step(5)
    world.rewind(0)
    world.seek(5)
    with pytest.raises(pc.PixelcoreError, match="history=0"):
        world.rewind(1)


def test_an_input_drops_the_future_and_a_refused_one_does_not(keyframes):
    world = sandbox()
    play(world, 30)
    world.rewind(10)
    with pytest.raises(KeyError):
        world.fill(pc.Rect(0, 0, 4, 4), "no such thing")
    assert world.history[-1] == 30
    world.fill(pc.Rect(0, 0, 4, 4), "wood")
    assert world.history[-1] == 20
    sums = play(world, 20)
    world.seek(5)
    world.seek(35)
    assert world.checksum() == sums[35]


def test_stepping_keeps_the_future_until_it_passes_over_an_input(keyframes):
    world, untouched = sandbox(), sandbox()
    world.step(10)
    world.fill(pc.Rect(0, 30, 9, 9), "wood")
    world.step(10)
    world.seek(2)
    world.step(8)
    assert world.history[-1] == 20
    world.step()
    untouched.step(11)
    assert (world.history[-1], world.checksum()) == (11, untouched.checksum())


def test_a_moment_undoes_one_stroke_of_several_in_a_tick(keyframes):
    world = sandbox()
    world.step(5)
    world.fill(pc.Rect(0, 30, 4, 4), "wood")
    before, first = world.moment, world.checksum()
    world.fill(pc.Rect(9, 30, 4, 4), "metal")
    after, second = world.moment, world.checksum()
    world.seek(before)
    assert world.checksum() == first
    world.seek(after)
    assert world.checksum() == second
    world.seek(before)
    world.fill(pc.Rect(9, 30, 4, 4), "ice")
    for stale in (after, sandbox().moment):
        with pytest.raises(ValueError, match="no longer recorded"):
            world.seek(stale)


def test_changing_an_array_afterwards_does_not_change_the_past():
    world = sandbox()
    world.step()
    ids = np.ones((4, 4), np.uint8)
    world.write(ids, (0, 30))
    ids[:] = 3
    world.step()
    expected = world.checksum()
    world.seek(0)
    world.seek(2)
    assert world.checksum() == expected


def test_a_flood_of_big_edits_shortens_history_and_leaves_it_exact(monkeypatch):
    for module in (record, timeline):
        monkeypatch.setattr(module, "LOG_BYTES", 40_000)
    world, rng, sums = sandbox(), np.random.default_rng(1), {}
    for tick in range(60):
        world.write(rng.integers(0, 4, (48, 64)))
        sums[tick] = world.checksum()
        world.step()
    assert world._session.timeline._record.log_bytes <= 40_000
    assert 5 < len(world.history) < 30
    with pytest.raises(ValueError, match="older edits were dropped"):
        world.seek(0)
    world.seek(world.history[0] + 1)
    assert world.checksum() == sums[world.tick]


def test_thinning_keyframes_costs_no_reach(monkeypatch):
    monkeypatch.setattr(pacing, "KEYFRAME_SECONDS", 0)
    monkeypatch.setattr(pacing, "WORK_PER_KEYFRAME", 0)
    monkeypatch.setattr(record, "KEYFRAME_BYTES", 20_000)
    world = sandbox()
    sums = play(world, 80)
    assert len(world._session.timeline._record.keyframes) < 20
    for tick in (0, 41, 80):
        world.seek(tick)
        assert world.checksum() == sums[tick]


def test_a_world_with_big_planes_rewinds(keyframes):
    world = pc.World(700, 301, history=10)
    world.emit(pc.Rect(0, 0, 700, 301), "sand", rate=6000)
    sums = play(world, 6)
    for tick in (5, 4, 0, 6):
        world.seek(tick)
        assert world.checksum() == sums[tick]


def test_stills_stay_within_their_budget(stills, monkeypatch):
    monkeypatch.setattr("pixelcore.runtime.history.stills.STILL_BYTES", 300_000)
    monkeypatch.setattr(pacing, "KEYFRAME_SECONDS", 1e9)
    world = pc.World(400, 300, history=99)
    world.emit(world.window, "sand", rate=20_000)
    sums = play(world, 30)
    monkeypatch.setattr(timeline, "STILLS_SHARE", 1e9)
    world.rewind(1)
    world.rewind(1)
    assert 1 < len(world._session.timeline._stills.by_tick) < 15
    while world.tick > 10:
        world.rewind(2)
        assert world.checksum() == sums[world.tick]


def test_a_lone_short_rewind_does_no_work_that_a_long_one_would_not(stills, monkeypatch):
    monkeypatch.setattr(pacing, "KEYFRAME_SECONDS", 1e9)
    monkeypatch.setattr(timeline, "STILLS_SHARE", 1e9)
    world = sandbox()
    play(world, 40)
    kept = []
    for _ in range(2):
        world.rewind(1)
        kept.append(len(world._session.timeline._stills.by_tick))
    assert kept == [0, 38]


def test_stills_are_not_kept_where_they_cost_more_than_running_on(stills, monkeypatch):
    monkeypatch.setattr(pacing, "KEYFRAME_SECONDS", 1e9)
    world = pc.World(1536, 1024, history=600)
    world.step(200)
    for _ in range(2):
        world.rewind(1)
    assert len(world._session.timeline._stills.by_tick) < 50


@pytest.mark.parametrize("edit_first", [False, True])
def test_running_on_from_a_still_gives_no_watched_event_again(stills, monkeypatch, edit_first):
    monkeypatch.setattr(pacing, "KEYFRAME_SECONDS", 1e9)
    monkeypatch.setattr(timeline, "STILLS_SHARE", 1e9)
    world = pc.World(96, 96, history=99)
    world.watch("splash")
    world.fill(pc.Rect(0, 70, 96, 26), "water")
    world.spawn(np.ones((6, 6), bool), (40, 30), material="metal")
    assert "splash" in [event.kind for event in world.step(60)]
    for _ in range(4):
        world.rewind(1)
    assert world._session.timeline._showing_still
    if edit_first:
        world.fill(pc.Rect(0, 0, 1, 1), "stone")
    assert "splash" not in [event.kind for event in world.step()]
