"""What the tests of characters share."""

import math

import numpy as np
import pytest

import pixelcore as pc

FLOOR = 110
SIZES = [(8, 14), (3, 5), (13, 24)]
each_size = pytest.mark.parametrize("size", SIZES, ids=str)


def level(width=240, **options):
    world = pc.World(width, FLOOR + 10, **{"threads": 1} | options)
    world.fill(pc.Rect(0, FLOOR, width, 10), "bedrock")
    return world


def standing(world, x, size=(8, 14), floor=FLOOR, **options):
    return world.add_character((x, floor - size[1] / 2), size, **options)


def hills(world, heights):
    """`heights` has the cells of ground above the floor, for each column."""
    ids = world.read()
    ids[np.arange(len(ids))[:, None] >= FLOOR - np.asarray(heights)] = world.materials["bedrock"].id
    world.write(ids)


def feet(character):
    return character.rect.y + character.rect.height


def front(character):
    return character.rect.x + character.rect.width


def overlapped(world, character, material):
    """How many cells of a material its box overlaps at all."""
    left, top = math.floor(character.rect.x + 1e-9), math.floor(character.rect.y + 1e-9)
    right, bottom = math.ceil(front(character) - 1e-9), math.ceil(feet(character) - 1e-9)
    ids = world.read(pc.Rect(left, top, right - left, bottom - top))
    return np.count_nonzero(ids == world.materials[material].id)


def track(world, ticks, look):
    """What `look` gives after each tick."""
    seen = []
    for _ in range(ticks):
        world.step()
        seen.append(look())
    return np.array(seen)
