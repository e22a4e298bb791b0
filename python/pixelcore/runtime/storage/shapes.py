"""What the state in a file must look like before any subsystem or kernel sees it.

Checksums catch accidents; these catch a file that some other program wrote. A part with no entry
here is compared with that of a new world, and then trusted to its own `restore`.
"""

from typing import Any

import numpy as np

from pixelcore.core.checks import MAX_COORDINATE
from pixelcore.core.forms import COUNT, FINITE, array, check, like, number, optional, require, whole
from pixelcore.core.grid.grains import GRAIN, SUBCELLS
from pixelcore.core.grid.moves import CHUNK
from pixelcore.core.grid.planes import BODY, TILE
from pixelcore.core.state import State
from pixelcore.runtime.storage import body_shapes, hand_shapes
from pixelcore.runtime.storage.blobs import DIGESTS

_CELL = whole(-4 * MAX_COORDINATE, 4 * MAX_COORDINATE)
_GRAINS = {"flying": array(GRAIN, 1), "reserve": array(GRAIN, 1)}
_PARCEL = {"part": str, "box": (_CELL,) * 4, "id": COUNT, "contents": dict}
_SOURCE = {
    "id": COUNT,
    "x": _CELL,
    "y": _CELL,
    "mask": array(np.bool_, 2),
    "material": str,
    "rate": number(0, 1e9),
    "ticks": COUNT,
}
_EVENT = (str, optional([COUNT]), optional((FINITE, FINITE)), optional(FINITE), optional(str))
OUTSIDE = {
    "moves": COUNT,
    "digest": whole(0, DIGESTS),
    "waiting": list,
    "away": lambda away: isinstance(away, dict) and all(map(array(np.int64, 1), away.values())),
}
_PARTS: dict[str, Any] = {
    "tick": COUNT,
    "grains": _GRAINS,
    "events": {"waiting": [_EVENT]},
    "emitters": {"sources": [_SOURCE]},
    "outside": OUTSIDE,
    **hand_shapes.PARTS,
}


def check_window(value: Any) -> None:
    edge = whole(-MAX_COORDINATE, MAX_COORDINATE)
    check("grid", value, {"left": edge, "top": edge})
    require("grid", value["left"] % TILE == 0 and value["top"] % TILE == 0)


def check_state(state: State, fresh: State) -> None:
    for name, example in fresh.items():
        counter = isinstance(example, dict) and example.keys() == {"next"}
        expected = {"next": whole(1, 2**53)} if counter else like(example)
        check(name, state[name], _PARTS.get(name, expected))
    height, width = state["grid"]["material"].shape
    _check_grains("grains", state["grains"], width, height)
    shown_cells = np.count_nonzero(state["grid"]["rank"] == BODY)
    body_shapes.check_table(state["bodies"], int(shown_cells), state["body_ids"]["next"])
    check_parcels("outside", state["outside"]["waiting"])
    hand_shapes.check_ties(state)


def check_parcels(where: str, parcels: Any) -> None:
    check(where, parcels, [_PARCEL])
    for parcel in parcels:
        if parcel["part"] == "grains":
            left, top, right, bottom = parcel["box"]
            require(where, right - left == bottom - top == CHUNK)
            check(where, parcel["contents"], _GRAINS)
            _check_grains(where, parcel["contents"], CHUNK, CHUNK)
        elif parcel["part"] == "bodies":
            body_shapes.check_parcel(where, parcel)


def _check_grains(where: str, grains: State, width: int, height: int) -> None:
    for each in grains.values():
        for axis, cells in (("x", width), ("y", height)):
            require(where, ((each[axis] >= 0) & (each[axis] < cells * SUBCELLS)).all())
