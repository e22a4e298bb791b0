"""Which tiles the field has, and for how long: the twin of cpp/fluids/tiles.hpp."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.field import (
    AWAKE_TICKS,
    EXCUSED_TICKS,
    FIELD_TILE,
    FULL_VIGOUR,
    KEYS_PER_ROW,
    PACE,
    UNMEASURED,
    Places,
    Records,
    keys_of,
    places_of,
)
from pixelcore.core.grid.planes import TILE, Mark
from pixelcore.reference.core.cells import Cells
from pixelcore.reference.systems.fluids.waking import find_uneven

# A tile is lively if its liquid has this mean speed, or its level has changed by 1.5 cells. The
# mean is over this many blocks at least, so that an eddy at a shore cannot keep a pool awake.
_LIVELY_SPEED, _BRISK_SPEED, _LEAST_BLOCKS = PACE // 24, PACE // 2, 24
_LIVELY_VOLUME = 3 * TILE // 2
_AROUND = np.array([(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)])


def wake_uneven(
    cells: Cells, tiles: Records, movers: Records, owners: NDArray[np.uint32], grains: Records
) -> Records:
    """Wakes what `find_uneven` finds, and drops the excused tiles whose pools are level."""
    waking, levelling = find_uneven(cells, tiles, movers, owners, grains)
    needed = np.isin(keys_of(places_of(tiles)), keys_of(levelling))
    return woken(tiles[needed | (tiles["timer"] >= 0)], waking, cells.planes.tiles.shape)


def review(cells: Cells, tiles: Records) -> None:
    """The field changes what the simple rules may do in its tiles, so they must look again."""
    cells.planes.tiles[tiles["row"], tiles["column"]] |= Mark.AWAKE


def renew_marks(cells: Cells) -> None:
    """The twins look everywhere, and so clear no mark that would need renewing."""


def woken(
    tiles: Records, places: Places, shape: tuple[int, ...], vigour: Any = FULL_VIGOUR
) -> Records:
    """With these tiles and their neighbours awake. `shape` is that of the window's tiles."""
    if not len(places):
        return tiles
    near = places[:, None] + _AROUND
    # At the window's edge, a tile stands in for the neighbours that it lacks.
    wanted = keys_of(near.clip(0, (shape[1] - 1, shape[0] - 1)).reshape(-1, 2))
    present = keys_of(places_of(tiles))
    keys = np.union1d(present, wanted)
    before, tiles = tiles, np.zeros(len(keys), FIELD_TILE)
    tiles["row"], tiles["column"] = np.divmod(keys, KEYS_PER_ROW)
    tiles["volume"] = UNMEASURED
    tiles[keys.searchsorted(present)] = before
    chosen = keys.searchsorted(wanted)
    tiles["timer"][chosen] = AWAKE_TICKS
    shared = np.broadcast_to(np.int16(vigour), len(places)).repeat(len(_AROUND))
    np.maximum.at(tiles["vigour"], chosen, shared)
    return tiles


def age(cells: Cells, tiles: Records, activity: Records) -> Records:
    """After a tick in which the kernel measured this activity."""
    tiles, shape = tiles.copy(), cells.planes.tiles.shape
    timer, vigour, volume = tiles["timer"], tiles["vigour"], tiles["volume"]
    awake = timer > 0
    np.copyto(volume, activity["volume"], where=awake & (volume == UNMEASURED))
    speed = activity["speed"] // activity["blocks"].clip(_LEAST_BLOCKS)
    gain = awake * (activity["volume"] - volume)
    changed = abs(gain) >= _LIVELY_VOLUME
    volume[changed] = activity["volume"][changed]
    vigour -= vigour > 0
    vigour[(gain <= -_LIVELY_VOLUME) | (speed >= _BRISK_SPEED)] = FULL_VIGOUR
    lively = (changed | (speed >= _LIVELY_SPEED)) & (vigour > 0)
    timer -= np.sign(timer)
    tiles = woken(tiles, places_of(tiles)[lively], shape, vigour[lively])
    spent = tiles["timer"] == 0
    tired = spent & (tiles["volume"] != UNMEASURED)
    for name in ("u", "v", "pressure", "vigour"):
        tiles[name][tired] = 0
    tiles["timer"][tired], tiles["volume"][tired] = -EXCUSED_TICKS, UNMEASURED
    return np.compress(tired | ~spent, tiles)
