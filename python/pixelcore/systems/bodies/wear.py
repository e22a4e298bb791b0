"""When worn bodies get new colliders. Each costs Box2D new shapes, and a search for contacts."""

import numpy as np
from numpy.typing import NDArray

# A collider that is replaced more often than this lets a stack on it fall.
_RESHAPE_TICKS = 4
# Which of those ticks a body gets its new collider in, by its id. Most are odd, since the heat
# pass makes even ticks dearer already.
_RESHAPE_TURNS = np.array([1, 3, 0, 1, 3, 1, 3, 2])
# Until a body has lost this share of its grid, its collider waits four times as long.
_SLIGHT_WEAR = 1 / 16
# Of those, only this many of the most worn have their turn in one tick. The rest wait for the next.
_MOST_SLIGHTLY_WORN = 6


def due_for_reshaping(rows: NDArray[np.void], tick: int) -> list[int]:
    """The ids of the worn bodies whose turn it is, in order."""
    rounds, turn = divmod(tick, _RESHAPE_TICKS)
    group, place = np.divmod(rows["id"], len(_RESHAPE_TURNS))
    shares = rows["wear"] / (rows["width"] * rows["height"]) * (_RESHAPE_TURNS[place] == turn)
    due = shares >= _SLIGHT_WEAR
    (slight,) = ((shares > 0) & ~due & ((rounds + group) % 4 == 0)).nonzero()
    due[slight[np.argsort(-shares[slight], kind="stable")[:_MOST_SLIGHTLY_WORN]]] = True
    ids: list[int] = rows["id"][due].tolist()
    return ids
