"""Many features at once keep the promises, and a future that is undone leaves no trace.

`make test-crowds` tries more seeds, for longer, and says how many calls that made.
"""

import os
import zlib
from functools import partial

import numpy as np
import pytest

from pixelcore.runtime.history import pacing
from promises.calls import counted_calls
from promises.features import FEATURES
from promises.meddling import meddling
from promises.scene import Scene
from thread_rig import threads_for_any_size
from validator import validated

# A range of seeds such as "1-20" makes the run a long one.
LONG_RUN = os.environ.get("CROWD_SEEDS")
FIRST, LAST = map(int, (LONG_RUN or "1-2").split("-"))
# The long run passes tick 300, where physics is rebuilt.
BEATS = 80 if LONG_RUN else 12
TICKS_PER_BEAT = 4
THOROUGH_EVERY = 11
# Only the twin has history, so that the original shows what a world without any does.
NAMES = [name for name in FEATURES if name != "rewinds"]
# A stray future has no box of its own to check, and must keep the world that it began in.
STRAY_NAMES = [name for name in NAMES if name not in ("hollow", "saves")]
WATCHED = "splash", "ignited", "loosened"


def run_beat(scene, features, checksums):
    """Notes each tick's checksum as a rewind should find it, and gives the events."""
    for feature in features:
        next(feature, None)
    events = []
    for _ in range(TICKS_PER_BEAT):
        checksums[scene.world.tick] = scene.world.checksum()
        events += scene.world.step()
    return [(event.kind, event.tick, event.point) for event in events if event.kind not in WATCHED]


def looks(world):
    """What a program sees. Much of it is kept from call to call, and could go stale in a rewind."""
    window = world.window
    ends = np.linspace((window.x, window.y + 128), (window.x + 128, window.y + 128), 9)
    hits = world.raycasts((window.x + 64, window.y), ends)
    arrays = world.render(), world.temperature(), world.flow(), world.charged(), hits.point
    return world.census(), dict(world.data), [zlib.crc32(array.tobytes()) for array in arrays]


def stray(scene, rng):
    """Plays other features in the scene's world, and gives the checksums of that future."""
    world, checksums = scene.world, {}
    checksums[world.tick] = world.checksum()
    world.step()
    side = scene.aside(rng)
    names = [*rng.choice(STRAY_NAMES, 3, replace=False), "streaming"]
    features = [*(FEATURES[name](side) for name in names), meddling(side, dresses=False)]
    for feature in features:
        next(feature)
    for _ in range(rng.integers(2, 5)):
        run_beat(side, features, checksums)
        looks(world)
        if side.chance(0.15):
            world.save() if world.path else world.snapshot()
    return checksums


def hold_rewind(scene, rng, past):
    """Goes back in short hops, through a stray future and into the past, and then returns."""
    world, present = scene.world, scene.world.moment
    checksums = past | stray(scene, rng)
    last = max(present.tick - rng.choice([0, 0, 6, 20]), world.history[0] + 1)
    while world.tick > last:
        world.rewind(min(rng.integers(1, 4), world.tick - last))
        assert world.checksum() == checksums[world.tick], f"the rewind to tick {world.tick}"
    world.seek(present)


def restore(scene, rng):
    snapshot = scene.world.snapshot()
    if not scene.endless and rng.random() < 0.5:
        scene.world.reset(seed=rng.integers(99))
    stray(scene, rng)
    scene.world.restore(snapshot)


def play(seed, folder, interlude, **options):
    """Gives checksums, events and looks. `interlude` is told whether physics must start afresh."""
    folder.mkdir()
    scene = Scene(seed, folder, partial(validated, every=THOROUGH_EVERY), **options)
    names = dict.fromkeys(scene.rng.choice(NAMES, scene.rng.integers(3, 9)))
    scene.options["physics"] = {4: "box2d2", 8: None}.get(seed % 9, "box2d3")
    if seed % 3:
        names["streaming"] = None
    features = [FEATURES[name](scene) for name in names]
    # A box that is put somewhere else does not promise to keep its load.
    if "hollow" not in names:
        features.append(meddling(scene))
    for feature in features:
        next(feature)
    scene.build()
    checksums, seen = {}, []
    try:
        for _ in range(BEATS):
            seen.append((run_beat(scene, features, checksums), looks(scene.world)))
            interlude(scene, checksums, afresh=scene.chance(0.08))
    finally:
        scene.world.close()
    return checksums, seen


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_a_crowd_of_features_keeps_the_promises(seed, tmp_path, monkeypatch, record_property):
    rng, calls = np.random.default_rng([seed, 1]), counted_calls(monkeypatch)
    # Keyframes follow the clock, so a small world would otherwise have few.
    monkeypatch.setattr(pacing, "KEYFRAME_SECONDS", rng.choice([0, 0.003, 0.01]))
    monkeypatch.setattr(pacing, "WORK_PER_KEYFRAME", 0)

    def stay(scene, _, *, afresh):
        if afresh:
            scene.world.snapshot()

    def wander(scene, past, *, afresh):
        if afresh:
            rng.choice([Scene.reopen, Scene.copy, partial(restore, rng=rng)])(scene)
        if rng.random() < 0.2:
            hold_rewind(scene, rng, past)

    original = play(seed, tmp_path / "original", stay)
    with threads_for_any_size():
        twin = play(seed, tmp_path / "twin", wander, history=60, threads=1 + (seed % 8 == 0))
    assert twin[0] == original[0]
    for beat, (seen, expected) in enumerate(zip(twin[1], original[1], strict=True)):
        assert seen == expected, f"beat {beat}"
    record_property("calls", dict(calls))
