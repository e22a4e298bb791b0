"""Puts heaps of floating bodies to sleep.

Physics lets a heap sleep only when all of it is still. But liquid moves in whole cells, so in a
large heap some chink is always filling or emptying, and jolting a body.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from pixelcore.systems.bodies.columns import LIFT_PER_KG
from pixelcore.systems.bodies.table import Table
from pixelcore.systems.physics.port import BodyKind

LULL_TICKS = 150  # How often heaps are looked at.
# For this long, liquid finds its place in a lulled heap, and only a great change wakes it.
GRACE_TICKS = 60
_GREAT_CHANGE = 0.75  # In weights of the body.
_LEAST_CALM = 120  # Ticks, on average over the bodies of a heap that are in the liquid.
_FASTEST = 20.0  # Cells a second.


def lull_heaps(table: Table, joined: Iterable[tuple[int, int]]) -> bool:
    """Gives whether it lulled any. Physics must then be built afresh.

    It spares a heap that has a body of the `joined` pairs, since a machine may be driving that.
    """
    rows = table.rows
    awake = (rows["awake"] != 0) & (rows["kind"] == BodyKind.DYNAMIC)
    unseen, lulled = awake.copy(), False
    for start in np.flatnonzero(awake & (rows["calm"] >= _LEAST_CALM)).tolist():
        if not unseen[start]:
            continue
        heap = _heap_of(table, start, unseen)
        if _is_settled(rows[heap]) and not np.isin(rows["id"][heap], list(joined)).any():
            rows["awake"][heap], rows["motion"][heap, 4:] = False, 0
            rows["lulled"][heap] = rows["lift"][heap] + 1
            lulled = True
    return lulled


def startled(rows: NDArray[np.void], sleepers: NDArray[np.int64]) -> NDArray[np.int64]:
    """Of the rows of some sleepers whose lift has changed, those that must wake."""
    if not len(sleepers):
        return sleepers
    chosen = rows[sleepers]
    change = abs(chosen["lift"] - chosen["lulled"]) / (chosen["mass"] * LIFT_PER_KG)
    woken: NDArray[np.int64] = sleepers[(chosen["lulled"] == 0) | (change > _GREAT_CHANGE)]
    return woken


def _heap_of(table: Table, start: int, unseen: NDArray[np.bool_]) -> list[int]:
    """The rows that a chain of touching boxes joins to one. It takes them out of `unseen`."""
    heap, unseen[start] = [start], False
    for row in heap:
        near = table.rows_near(table.rows["box"][row].tolist(), 1)
        heap += near[unseen[near]].tolist()
        unseen[near] = False
    return heap


def _is_settled(heap: NDArray[np.void]) -> bool:
    wet = heap[heap["lift"] > 0]
    if len(heap) == 1 or not len(wet) or wet["calm"].mean() < _LEAST_CALM:
        return False
    # What rises or sinks slowly through a thick liquid is calm too, but its weight is not matched.
    heavy, lift = heap["mass"] * LIFT_PER_KG, heap["lift"]
    is_afloat = (lift < heavy).any() and (lift > heavy).any()
    return bool(is_afloat and abs(heap["motion"][:, 4:6]).max() < _FASTEST)
