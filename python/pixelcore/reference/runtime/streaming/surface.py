"""Hills, lakes, soil and trees: the twin of cpp/streaming/surface.cpp.

Rows count downward. A constant named `A_PER_B` is how much of the noise A makes one unit of B.
"""

import numpy as np

from pixelcore.reference.core.dice import pick
from pixelcore.reference.runtime.streaming.noise import (
    FRACTION_BITS,
    ONE,
    ROUGH,
    Layer,
    Noise,
    Salt,
    Values,
    smooth,
)
from pixelcore.reference.runtime.streaming.stuff import Stuff, first_of

SEA_LEVEL, _SHORE, _SNOW_LINE = 96, 90, -80
_DRY = 600  # A climate above this is desert.

_RANGES = Layer(Salt.RANGES, across=10)
_HILLS = Layer(Salt.HILLS, across=8)
_KNOLLS = Layer(Salt.KNOLLS, across=6)
_BUMPS = Layer(Salt.BUMPS, across=4)
_CLIMATE = Layer(Salt.CLIMATE, across=11)

_MEAN_GROUND = 48
_RELIEF_PER_ROW = 128
_RANGES_WEIGHT, _HILLS_WEIGHT = 12, 3
# Mountains are more rugged than plains, which makes their knolls and bumps higher.
_PLAIN_RUGGEDNESS, _RUGGEDNESS_GAIN = 1024, 2
_KNOLLS_DAMPING, _BUMPS_DAMPING = 2048, 8192
_CALM_REACH = 512  # The relief fades over this many cells towards the origin.
_CALM_DAMPING = 4  # What is left there is the hills, this many times lower.

# Each slot of _TREE_SPACING columns may hold one tree.
_TREE_SPACING = 48
_CLEARING = 96  # No tree stands this near the origin, where users start.
_TREE_ROLLS, _TREE_CHANCE = range(8), 5
_TRUNK_PLACES, _TREE_HEIGHTS, _CROWN_RADII = range(18, 30), range(22, 42), range(10, 16)
_CROWN_REACH = 18  # Keeps the leaves inside their slot.
_CROWN_EDGE = 1024  # The squared distance from the middle of a crown to its edge.
_CROWN_FLATNESS = 2
_ROUGH_PER_CROWN = 5
# The leaves beyond a slanted line, down and to the right, are in shadow.
_SHADOW_SLANT, _SHADOW_START, _ROUGH_PER_SHADOW = 2, 3, 128
_FOOT_HEIGHT = 3  # A trunk is wider this near its root.

_LEVEL_REACH, _LEVEL_RISE = 2, 3  # Level ground rises less than 3 rows from 2 cells left to right.
_DEEPEST_SNOW, _ROWS_PER_SNOW = 7, 2
_SAND_DEPTH, _GRASS_DEPTH = 5, 3
_MOTTLE_PER_GRASS, _MOTTLE_PER_CLIMATE, _MOTTLE_PER_SHORE = 1000, 24, 200


def ground_at(noise: Noise, x: Values) -> Values:
    """The first row of earth. Near the origin it lies just below (0, 0), and above the sea."""
    ranges = noise.at(_RANGES, x)
    rugged = _PLAIN_RUGGEDNESS + np.maximum(-ranges, 0) * _RUGGEDNESS_GAIN
    hills = noise.at(_HILLS, x) * _HILLS_WEIGHT + noise.at(_KNOLLS, x) * rugged // _KNOLLS_DAMPING
    bumps = noise.at(_BUMPS, x) * rugged // _BUMPS_DAMPING
    away = smooth(np.minimum(abs(x) * (ONE // _CALM_REACH), ONE))
    relief = (ranges * _RANGES_WEIGHT + hills) * away >> FRACTION_BITS
    return _MEAN_GROUND + (relief + hills // _CALM_DAMPING + bumps) // _RELIEF_PER_ROW


def is_meadow(noise: Noise, x: Values, ground: Values) -> Values:
    """Whether a column is neither shore, snow nor desert."""
    return (ground < _SHORE) & (ground >= _SNOW_LINE) & (noise.at(_CLIMATE, x) <= _DRY)


def sky(noise: Noise, x: Values, y: Values) -> Values:
    """What lies above the ground: the sea, the trees of the meadows, or air."""
    slot = x // _TREE_SPACING
    draw = noise.draw(Salt.TREES, slot, 0)
    trunk = slot * _TREE_SPACING + pick(draw, _TRUNK_PLACES, byte=0)
    root = ground_at(noise, trunk)
    grows = pick(draw, _TREE_ROLLS, byte=1) < _TREE_CHANCE
    grows &= is_meadow(noise, trunk, root) & (abs(trunk) > _CLEARING)
    tall, radius = pick(draw, _TREE_HEIGHTS, byte=2), pick(draw, _CROWN_RADII, byte=3)
    dx, dy = x - trunk, y - (root - tall)
    rough = noise.at(ROUGH, x, y)
    spread = (dx * dx + _CROWN_FLATNESS * dy * dy) * _CROWN_EDGE // (radius * radius)
    leaves = grows & (spread + rough // _ROUGH_PER_CROWN < _CROWN_EDGE) & (abs(dx) < _CROWN_REACH)
    shadowed = _SHADOW_SLANT * dy + dx + rough // _ROUGH_PER_SHADOW > _SHADOW_START
    wood = grows & (dy > 0) & (abs(dx) <= 1 + (y > root - _FOOT_HEIGHT))
    return first_of(
        [
            (y >= SEA_LEVEL, Stuff.WATER),
            (leaves, np.where(shadowed, Stuff.VINE, Stuff.GRASS)),
            (wood, Stuff.WOOD),
        ],
        Stuff.AIR,
    )


def soil(noise: Noise, x: Values, ground: Values, depth: Values, mottle: Values) -> Values:
    """The top of the earth. Powders lie only where it is level enough for them to stay."""
    rise = ground_at(noise, x + _LEVEL_REACH) - ground_at(noise, x - _LEVEL_REACH)
    level = abs(rise) < _LEVEL_RISE
    climate = noise.at(_CLIMATE, x)
    snowy = depth < np.minimum((_SNOW_LINE - ground) // _ROWS_PER_SNOW, _DEEPEST_SNOW)
    sandy = ((climate > _DRY) | (ground >= _SHORE)) & (depth < _SAND_DEPTH)
    under_desert = climate + mottle // _MOTTLE_PER_CLIMATE > _DRY
    under_shore = ground + mottle // _MOTTLE_PER_SHORE >= _SHORE
    return first_of(
        [
            (snowy, np.where(level, Stuff.SNOW, Stuff.ICE)),
            (sandy, np.where(level, Stuff.SAND, Stuff.SANDSTONE)),
            (depth < _GRASS_DEPTH + mottle // _MOTTLE_PER_GRASS, Stuff.GRASS),
            (under_desert | under_shore, Stuff.SANDSTONE),
        ],
        Stuff.DIRT,
    )
