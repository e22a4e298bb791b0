"""Strata, tunnels, caverns and ore: the twin of cpp/streaming/landscape.cpp.

It is at rest because every pool lies in a basin that no tunnel may cut, and powders are buried well
away from any opening. A constant named `A_PER_B` is how much of the noise A makes one unit of B.
"""

from typing import NamedTuple

import numpy as np

from pixelcore.reference.core.dice import pick
from pixelcore.reference.runtime.streaming.caverns import WALL, cavern_at
from pixelcore.reference.runtime.streaming.noise import (
    ROUGH,
    Layer,
    Noise,
    Salt,
    Values,
)
from pixelcore.reference.runtime.streaming.stuff import Stuff, first_of
from pixelcore.reference.runtime.streaming.surface import SEA_LEVEL, is_meadow, soil

_LUMPS = Layer(Salt.LUMPS, across=5, down=5)
_BENDS = Layer(Salt.BENDS, across=6, down=6)
_TUNNELS = Layer(Salt.TUNNELS, across=8, down=7)
_SHAFTS = Layer(Salt.SHAFTS, across=8, down=8)
_GIRTH = Layer(Salt.WIDTH, across=8, down=8)
_DRIPS = Layer(Salt.DRIPS, across=2)
_FOLDS = Layer(Salt.FOLDS, across=9)

# Tunnels and shafts run where their noise is within these of zero.
_TUNNEL_WIDTH, _SHAFT_WIDTH = 130, 10
_GIRTH_PER_TUNNEL, _GIRTH_PER_SHAFT = 7, 9
_BENDS_PER_WALL, _LUMPS_PER_WALL, _ROUGH_PER_WALL = 4, 20, 48
# They close from this depth up, at a rate that grows as the ground lies further below a row.
_CLOSING_DEPTH, _CLOSING_ROW, _SLOWEST_CLOSING, _FASTEST_CLOSING = 90, 10, 2, 16
_SEAL = 40  # Nothing opens within this many rows of the sea, sand or snow, which could pour in.

_BENDS_PER_BULGE, _LUMPS_PER_BULGE, _ROUGH_PER_BULGE = 3, 6, 14
_DRIPS_PER_BULGE, _DRIP_CLEARANCE = 5, 12  # Stalactites end this many rows above a pool.
_BASIN_EDGE, _BASIN_LIP = 1700, 2  # A squared distance, and rows above the pool.

_SOIL_DEPTH, _LUMPS_PER_SOIL, _ROUGH_PER_SOIL = 26, 200, 600
_LUMPS_PER_MOTTLE = 2

# Deposits and ore lie at least this far from a tunnel, a cavern and the surface.
_BURIED_WALL, _BURIED_DISTANCE, _BURIED_DEPTH = 90, 2400, 50
_DEPOSIT_LUMPS, _ROUGH_PER_DEPOSIT = 1650, 6
_VEIN_RARITY, _ROUGH_PER_VEIN, _GIRTH_PER_VEIN = 40, 16, 12
_GOLD_ROW = 250
# Crystals line the deep tunnels.
_CRYSTAL_ROW, _CRYSTAL_WALL, _CRYSTAL_LUMPS, _ROUGH_PER_CRYSTAL = 300, 40, -1300, 2

_STRATUM_ROWS = 64
_BANDS = np.array([Stuff.SANDSTONE, Stuff.CLAY, Stuff.DIRT, Stuff.STONE])
_BAND_ROWS = range(6, 28)
_FOLDS_PER_ROW, _ROUGH_PER_ROW, _BENDS_PER_ROW = 24, 900, 200


class _Sample(NamedTuple):
    """The noise at each cell, from fine to coarse. Several features share each."""

    rough: Values
    lumps: Values
    bends: Values
    girth: Values


def earth(noise: Noise, x: Values, y: Values, ground: Values) -> Values:
    """What lies below the ground. Caverns cut through tunnels, and those through all the rest."""
    depth = y - ground
    at = _Sample(
        rough=noise.at(ROUGH, x, y),
        lumps=noise.at(_LUMPS, x, y),
        bends=noise.at(_BENDS, x, y),
        girth=noise.at(_GIRTH, x, y),
    )
    wall = _tunnel_wall(noise, x, y, ground, at)
    sealed = ((ground > SEA_LEVEL - _SEAL) | ~is_meadow(noise, x, ground)) & (depth < _SEAL)

    bulge = at.bends // _BENDS_PER_BULGE + at.lumps // _LUMPS_PER_BULGE
    cavern = cavern_at(noise, x, y, bulge + at.rough // _ROUGH_PER_BULGE)
    wet = cavern.liquid != Stuff.AIR
    pooled = wet & (y >= cavern.level)
    drips = np.maximum(noise.at(_DRIPS, x), 0) // _DRIPS_PER_BULGE
    stalactites = drips * (y < cavern.level - _DRIP_CLEARANCE)
    basin = wet & (cavern.distance < _BASIN_EDGE) & (y >= cavern.level - _BASIN_LIP)

    in_soil = depth < _SOIL_DEPTH + at.lumps // _LUMPS_PER_SOIL + at.rough // _ROUGH_PER_SOIL
    buried = (wall > _BURIED_WALL) & (cavern.distance > _BURIED_DISTANCE) & (depth > _BURIED_DEPTH)
    deposit = at.lumps + at.rough // _ROUGH_PER_DEPOSIT > _DEPOSIT_LUMPS
    vein = abs(at.bends) < at.rough // _ROUGH_PER_VEIN - at.girth // _GIRTH_PER_VEIN - _VEIN_RARITY
    crystal = at.lumps + at.rough // _ROUGH_PER_CRYSTAL < _CRYSTAL_LUMPS
    return first_of(
        [
            (pooled & (cavern.distance < WALL), cavern.liquid),
            (~pooled & (cavern.distance + stalactites < WALL), Stuff.AIR),
            (basin, np.where(cavern.liquid == Stuff.WATER, Stuff.CLAY, Stuff.STONE)),
            ((wall < 0) & ~sealed, Stuff.AIR),
            (in_soil, soil(noise, x, ground, depth, at.rough + at.lumps // _LUMPS_PER_MOTTLE)),
            (buried & deposit, np.where(at.girth > 0, Stuff.COAL, Stuff.GRAVEL)),
            (buried & vein, np.where((y > _GOLD_ROW) & (at.lumps > 0), Stuff.GOLD, Stuff.METAL)),
            (crystal & (wall < _CRYSTAL_WALL) & (y > _CRYSTAL_ROW), Stuff.GLASS),
        ],
        _rock(noise, x, y + at.rough // _ROUGH_PER_ROW + at.bends // _BENDS_PER_ROW),
    )


def _tunnel_wall(noise: Noise, x: Values, y: Values, ground: Values, at: _Sample) -> Values:
    """Below zero inside a tunnel or a shaft, and the higher the further from one."""
    bend = at.bends // _BENDS_PER_WALL
    tunnel = abs(noise.at(_TUNNELS, x, y) + bend) - _TUNNEL_WIDTH - at.girth // _GIRTH_PER_TUNNEL
    shaft = abs(noise.at(_SHAFTS, x, y) - bend) - _SHAFT_WIDTH + at.girth // _GIRTH_PER_SHAFT
    closing = np.clip(ground - _CLOSING_ROW, _SLOWEST_CLOSING, _FASTEST_CLOSING)
    cover = np.maximum(_CLOSING_DEPTH - (y - ground), 0) * closing
    fraying = at.lumps // _LUMPS_PER_WALL + at.rough // _ROUGH_PER_WALL
    return np.minimum(tunnel, shaft) + cover + fraying


def _rock(noise: Noise, x: Values, y: Values) -> Values:
    """Stone in folded strata, each of which may start with a band of softer rock."""
    folded = y + noise.at(_FOLDS, x) // _FOLDS_PER_ROW
    draw = noise.draw(Salt.STRATA, 0, folded // _STRATUM_ROWS)
    in_band = folded % _STRATUM_ROWS < pick(draw, _BAND_ROWS, byte=1)
    return np.where(in_band, _BANDS[draw % len(_BANDS)], Stuff.STONE)
