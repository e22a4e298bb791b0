"""What an edit costs in a world at rest, at a usual size and at ten times the area.

An edit can leave its work to the ticks that follow, so each row is over 30 frames, and the first of
them holds the call. The dearest edits are here, and those whose cost grows with the world.
"""

from functools import partial

import numpy as np
import pytest
from workloads import CRATE

import pixelcore as pc
from pixelcore.runtime.schedule import CHECKPOINT_TICKS

SIZES = {"640×384": (640, 384), "2048×1200": (2048, 1200)}
FRAMES = 30
SURFACE = 64


def deep(world):
    """Fifty cells under the surface, so the way there is the same at both sizes."""
    return world.window.width / 2, SURFACE + 50


def crates(world):
    """100 in the small world and 1,000 in the large, on shelves where they touch no other."""
    width = int(world.window.width)
    count, across = round(width * world.window.height / 2457.6), width // 12
    for row in range(-(-count // across)):
        world.erase(pc.Rect(0, SURFACE + 4 + 12 * row, width, 10))
    return [
        world.spawn(CRATE[:8, :8], (6 + n % across * 12, SURFACE + 10 + n // across * 12))
        for n in range(count)
    ]


def remove_all(world):
    bodies = crates(world)
    return lambda: [body.remove() for body in bodies]


# The ground of each edit, and what prepares the world and gives the call.
EDITS = {
    "`fill` 32² with sand": ("stone", lambda w: partial(w.fill, pc.Rect(300, 20, 32, 32), "sand")),
    "`fill` all with sand": ("stone", lambda w: partial(w.fill, w.window, "sand")),
    "`stamp` a 32² image, by nearest colour": (
        "stone",
        lambda w: partial(w.stamp, np.full((32, 32, 4), 255, np.uint8), (300, 20)),
    ),
    "`explode` in dirt, radius 24": ("dirt", lambda w: partial(w.explode, *deep(w), 24)),
    "`explode` in a pool as wide as the world": (
        "water",
        lambda w: partial(w.explode, *deep(w), 24),
    ),
    "`spawn` a crate in that pool": ("water", lambda w: partial(w.spawn, CRATE, deep(w))),
    "`remove` all of 100 crates, or of 1,000": ("bedrock", remove_all),
}


def frames_of_an_edit(ground, prepare, size):
    world = pc.World(*size, seed=1, threads=1)
    world.fill(pc.Rect(0, SURFACE, *size), ground)
    waiting = [prepare(world)]
    # The rebuild of physics at a checkpoint is no part of the edit, so all comes before one.
    while world.tick < CHECKPOINT_TICKS - 2 * FRAMES:
        world.step(10)
        if not (world.stats.awake_tiles or world.stats.awake_bodies):
            break

    def frame():
        if waiting:
            waiting.pop()()
        world.step()

    return frame


@pytest.mark.parametrize("work", EDITS)
def test_an_edit_and_the_ticks_after_it(table, work):
    sides = {side: partial(frames_of_an_edit, *EDITS[work], size) for side, size in SIZES.items()}
    table.time(work, sides, calls=FRAMES, turn=FRAMES)
