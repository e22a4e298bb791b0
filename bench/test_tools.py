"""What a game's calls cost. The size of the world should make no difference."""

from itertools import count

import numpy as np
import pytest

import pixelcore as pc

SIZES = {"256²": 256, "4096²": 4096}
SPOT = pc.Rect(100, 100, 16, 16)
STARTS = np.column_stack((np.linspace(20, 220, 200), np.full(200, 50)))
ENDS = STARTS + np.array((10, 60))


def digging(world):
    """Each call bites into new rock."""
    bites = (pc.Circle(8 + n % 20 * 12, 104 + n // 20 * 12, 5) for n in count())
    return lambda: world.dig(next(bites))


CALLS = {
    "`temperature` of 16²": lambda w: lambda: w.temperature(SPOT),
    "`census` of 16²": lambda w: lambda: w.census(SPOT),
    "`count` of a whole world at rest": lambda w: lambda: w.count("stone"),
    "`dig`, radius 5": digging,
    "`spray` of 10": lambda w: lambda: w.spray((50, 50), "water", 10, velocity=(90, 0), spread=1),
    "`raycast` over 50 cells": lambda w: lambda: w.raycast((20, 50), (30, 110)),
    "`raycasts`, 200 of those": lambda w: lambda: w.raycasts(STARTS, ENDS),
}


@pytest.mark.parametrize("work", CALLS)
def test_a_call(table, work):
    def in_world_of(side):
        world = pc.World(side, side, threads=1, collapse=False)
        world.fill(pc.Rect(0, 100, 256, 156), "stone")
        world.step(2)
        world.census()
        return CALLS[work](world)

    table.time(
        work, {name: lambda s=side: in_world_of(s) for name, side in SIZES.items()}, rounds=1
    )
