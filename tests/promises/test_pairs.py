"""Every two features keep the promises together. `make test-pairs` tries more seeds, for longer."""

import os
import zlib
from functools import partial
from itertools import combinations

import pytest

import pixelcore as pc
from promises.features import FEATURES
from promises.scene import Scene
from validator import validated

# A range of seeds such as "1-20" makes the run a long one.
LONG_RUN = os.environ.get("PAIR_SEEDS")
FIRST, LAST = map(int, (LONG_RUN or "0-0").split("-"))
BEATS = 30 if LONG_RUN else 8
TICKS_PER_BEAT = 5
THOROUGH_EVERY = 1 if LONG_RUN else 3


def play(pair, seed, folder, interludes, adopt=lambda world: world, **options):
    """Gives the checksum after each beat. Each interlude comes once, before a beat of its own."""
    folder.mkdir()
    scene = Scene([seed, zlib.crc32(" ".join(pair).encode())], folder, adopt, **options)
    features = [FEATURES[name](scene) for name in scene.rng.permutation(pair)]
    for feature in features:
        next(feature)
    scene.build()
    beats = scene.rng.choice(range(1, BEATS - 1), len(interludes), replace=False)
    due, checksums = dict(zip(beats, interludes, strict=True)), []
    try:
        for beat in range(BEATS):
            for feature in features:
                next(feature, None)
            if beat in due:
                due[beat](scene)
            scene.world.step(TICKS_PER_BEAT)
            checksums.append(scene.world.checksum())
    finally:
        scene.world.close()
    return checksums


def snapshot(scene):
    """Physics starts afresh at a snapshot, as it does at a copy or a save."""
    scene.world.snapshot()


def detour(scene):
    """It goes back over the last beat, forward again, and then into a future that it undoes."""
    world = scene.world
    world.snapshot()
    present = world.moment
    world.seek(max(world.history[0], world.tick - TICKS_PER_BEAT))
    world.seek(present)
    world.step(2)
    world.fill(pc.Line(-64, 30, 128, 50), "sand")
    world.step(2)
    world.seek(present)


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
@pytest.mark.parametrize("pair", list(combinations(FEATURES, 2)), ids="-".join)
def test_two_features_keep_the_promises(pair, seed, tmp_path):
    """The twin has no validator, so this also shows that the validator changes no result."""
    adopt = partial(validated, every=THOROUGH_EVERY)
    original = play(pair, seed, tmp_path / "original", [snapshot] * 3, adopt)
    twin = play(pair, seed, tmp_path / "twin", [Scene.copy, Scene.reopen, detour], history=60)
    assert twin == original
