"""A keyframe may fall on any tick, and the world runs on from it as if it had never stopped."""

import pytest

import pixelcore as pc
from pixelcore.runtime.history import timeline
from promises.features import FEATURES
from promises.test_pairs import play
from runtime.history.scenes import commotion, run_on


@pytest.fixture
def at_every_tick(monkeypatch):
    monkeypatch.setattr(timeline, "KEYFRAME_SECONDS", 0)
    monkeypatch.setattr(timeline, "WORK_PER_KEYFRAME", 0)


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


@pytest.mark.parametrize("fluids", ["simple", "dynamic"])
def test_a_commotion_runs_on_from_any_tick_and_across_a_rebuild(at_every_tick, fluids):
    results = []
    for manner, history in ((plodding, 0), (stuttering, 30)):
        world = pc.World(192, 128, history=history, fluids=fluids)
        world.step(240)
        results.append(run_on(manner(commotion(world)), 70))
    assert results[0] == results[1]
