"""Ground for the scenes to stand on."""

from collections.abc import Sequence

import numpy as np

from pixelcore.api.world import World
from pixelcore.core.regions import Rect

SIZE = 352, 224


def land(world: World, skyline: Sequence[tuple[int, int]], **layers: int) -> None:
    """Fills all below a rounded line through `skyline` with layers of these depths, then stone."""
    ids = world.read()
    y, x = np.indices(ids.shape)
    corners = np.interp(np.arange(-4, ids.shape[1] + 4), *np.transpose(skyline))
    depth = y - np.convolve(corners.round(), np.ones(9), "valid") // 9
    ripple = abs(x % 46 - 23) / 23 + abs(x % 17 - 8) / 16 + abs(x % 5 - 2) / 8
    for material, thickness in layers.items():
        ids[depth >= 0] = world.materials[material].id
        depth -= thickness * (0.7 + 0.4 * ripple)
    ids[depth >= 0] = world.materials["stone"].id
    world.write(ids)


def flood(world: World, left: int, right: int, level: int, material: str) -> None:
    """Fills the air between two columns, from a level down to the first thing in the way."""
    ids = world.read()
    basin = ids[level:, left:right]
    basin[np.logical_and.accumulate(basin == 0)] = world.materials[material].id
    world.write(ids)


def pine(world: World, x: int, height: int) -> None:
    """Plants a tree on the ground at a column."""
    foot = int((world.read()[:, x] != 0).argmax()) + 2
    world.fill(Rect(x - 1, foot - height + 4, 3, height), "wood")
    for row in range(height - 10):
        reach = row // 5 + row % 7 * 2 // 3
        world.fill(Rect(x - reach, foot - height + row, 2 * reach + 1, 1), "grass")
