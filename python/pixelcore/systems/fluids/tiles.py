"""Which tiles the field has, and for how long.

A tile's `timer` counts down while it is awake, and starts again whenever it or a neighbour is
lively. At zero the simple rules take over. The timer then counts up from below zero, and until it
is back there the tile's pool does not wake for being uneven. So the simple rules get their turn at
what is too fine for the field, such as a crooked pipe one cell wide.

In such a place the field can also churn for ever and move nothing, as it can under a dripping tap.
So a tile is lively only while it has `vigour`. That runs down too, and comes from a push, a brisk
flow or a fall of its level, in the tile or by way of its lively neighbours. `volume` is what it
held when its level last changed.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.field import FIELD_TILE, PACE, Records
from pixelcore.core.grid.planes import TILE

AWAKE_TICKS, EXCUSED_TICKS, FULL_VIGOUR = 90, 120, 480
# A tile is lively if its liquid has this mean speed, or its level has changed by 1.5 cells. The
# mean is over this many blocks at least, so that an eddy at a shore cannot keep a pool awake.
_LIVELY_SPEED, _BRISK_SPEED, _LEAST_BLOCKS = PACE // 24, PACE // 2, 24
_LIVELY_VOLUME = 3 * TILE // 2
_UNMEASURED = -1
_KEYS_PER_ROW = 1 << 12
_AROUND = np.array([(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)])

NO_TILES: Records = np.zeros(0, FIELD_TILE)
Places = NDArray[np.integer]  # Rows of a column and a row of tiles.


def places_of(tiles: Records) -> Places:
    return np.column_stack((tiles["column"], tiles["row"]))


def keys_of(places: Places) -> NDArray[np.int32]:
    """Numbers that rise in reading order."""
    keys: NDArray[np.int32] = places[:, 1].astype(np.int32) * _KEYS_PER_ROW + places[:, 0]
    return keys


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
    chosen = present.searchsorted(wanted)
    if not len(present) or (present.take(chosen, mode="clip") != wanted).any():
        keys = np.union1d(present, wanted)
        chosen = keys.searchsorted(wanted)
        before, tiles = tiles, np.zeros(len(keys), FIELD_TILE)
        tiles["row"], tiles["column"] = np.divmod(keys, _KEYS_PER_ROW)
        tiles["volume"] = _UNMEASURED
        _bytes(tiles)[keys.searchsorted(present)] = _bytes(before)
    tiles["timer"][chosen] = AWAKE_TICKS
    shared = np.broadcast_to(np.int16(vigour), len(places)).repeat(len(_AROUND))
    np.maximum.at(tiles["vigour"], chosen, shared)
    return tiles


def aged(tiles: Records, activity: Records, shape: tuple[int, ...]) -> Records:
    """After a tick in which the kernel measured this activity."""
    timer, vigour, volume = tiles["timer"], tiles["vigour"], tiles["volume"]
    awake = timer > 0
    np.copyto(volume, activity["volume"], where=awake & (volume == _UNMEASURED))
    speed = activity["speed"] // activity["blocks"].clip(_LEAST_BLOCKS)
    gain = awake * (activity["volume"] - volume)
    changed = abs(gain) >= _LIVELY_VOLUME
    volume[changed] = activity["volume"][changed]
    vigour -= vigour > 0
    vigour[(gain <= -_LIVELY_VOLUME) | (speed >= _BRISK_SPEED)] = FULL_VIGOUR
    lively = (changed | (speed >= _LIVELY_SPEED)) & (vigour > 0)
    timer -= np.sign(timer)
    tiles = woken(tiles, places_of(tiles)[lively], shape, vigour[lively])
    if tiles["timer"].all():
        return tiles
    spent = tiles["timer"] == 0
    tired = spent & (tiles["volume"] != _UNMEASURED)
    for name in ("u", "v", "pressure", "vigour"):
        tiles[name][tired] = 0
    tiles["timer"][tired], tiles["volume"][tired] = -EXCUSED_TICKS, _UNMEASURED
    return kept(tiles, tired | ~spent)


def kept(tiles: Records, chosen: NDArray[np.bool_]) -> Records:
    return tiles if chosen.all() else _bytes(tiles)[chosen].reshape(-1).view(FIELD_TILE)


def _bytes(tiles: Records) -> NDArray[np.uint8]:
    # As bytes, records are copied without NumPy's slow matching of their fields.
    return tiles.view(np.uint8).reshape(len(tiles), FIELD_TILE.itemsize)
