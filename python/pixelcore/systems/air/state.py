"""The air in files, and in the chunks that leave the window."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.forms import Array, Record, require, require_within
from pixelcore.core.grid import air
from pixelcore.core.grid.air import POCKET, RUN, Layer
from pixelcore.core.grid.field import BLOCKS, Records
from pixelcore.core.grid.moves import CHUNK, Move, Parcel
from pixelcore.core.grid.planes import TILE
from pixelcore.core.state import State

WIND_TILE = np.dtype(
    [(name, np.int16) for name in ("column", "row", "timer")]
    + [("blocks", np.int16, (len(Layer), BLOCKS, BLOCKS))]
)
# On a body, in the next tick: the force in x and y, and the torque.
PUSH = np.dtype([("id", np.int64), ("force", np.float64, 3)])
NO_PUSHES: Records = np.zeros(0, PUSH)
PARCEL_FORM = Record(tiles=Array(WIND_TILE), pockets=Array(POCKET), runs=Array(RUN))
FORM = PARCEL_FORM.extended(pushes=Array(PUSH))
NOTHING: State = {name: form.default for name, form in PARCEL_FORM.fields.items()}
_STRONGEST_PUSH = 1e18


def check(where: str, state: State, width: int, height: int) -> None:
    tiles, pockets, runs = state["tiles"], state["pockets"], state["runs"]
    most = pockets["volume"].astype(np.int64) * air.MOST_GAS
    for values, low, high in (
        (tiles["column"], 0, (width - 1) // TILE),
        (tiles["row"], 0, (height - 1) // TILE),
        (tiles["timer"], 1, air.LIVELY),
        (tiles["blocks"][:, : Layer.PRESSURE], -air.TOP_SPEED, air.TOP_SPEED),
        (tiles["blocks"], -air.MOST_PRESSURE, air.MOST_PRESSURE),
        (pockets["volume"], 1, air.LARGEST_POCKET),
        (pockets["lasting"], 0, pockets["volume"]),
        *((pockets[name], 0, most) for name in ("air", "vapour", "demand")),
        (runs["y"], 0, height - 1),
        (runs["left"], 0, width - 1),
        (runs["right"], runs["left"] + 1, width),
        (runs["pocket"], 0, len(pockets) - 1),
    ):
        require_within(where, values, low, high)
    starts = runs["y"].astype(np.int64) * (width + 1)
    require(where, ((starts + runs["left"])[1:] > (starts + runs["right"])[:-1]).all())
    volumes = np.bincount(runs["pocket"], runs["right"] - runs["left"], len(pockets))
    require(where, (volumes == pockets["volume"]).all())
    if "pushes" in state:
        require(where, (abs(state["pushes"]["force"]) <= _STRONGEST_PUSH).all())
        require(where, (np.diff(state["pushes"]["id"]) > 0).all())


def check_parcel(where: str, parcel: Parcel) -> None:
    left, top, right, bottom = parcel.box
    require(where, not (len(parcel.contents["tiles"]) and (left % TILE or top % TILE)))
    check(where, parcel.contents, right - left, bottom - top)


def parted(state: State, move: Move) -> tuple[list[Parcel], list[Parcel]]:
    """One parcel of what stays, if any, and one for each pocket and chunk's wind that leaves."""
    x, y, leaving = int(move.old.x), int(move.old.y), []
    tiles, pockets, runs = state["tiles"], state["pockets"], state["runs"]
    corners = np.column_stack((tiles["column"], tiles["row"])).astype(int) * TILE // CHUNK * CHUNK
    tile_stays = _fit(np.hstack((corners, corners + CHUNK)), move)
    for left, top in np.unique(corners[~tile_stays], axis=0).tolist():
        own = NOTHING | {"tiles": tiles[(corners == (left, top)).all(axis=1)]}
        box = x + left, y + top, x + left + CHUNK, y + top + CHUNK
        leaving.append(Parcel(box, 0, _shifted(own, -left, -top)))
    by_pocket = runs[np.argsort(runs["pocket"], kind="stable")]
    starts = by_pocket["pocket"].searchsorted(np.arange(len(pockets) + 1))
    boxes = _boxes(by_pocket, starts)
    stays = _fit(boxes, move)
    for n in np.flatnonzero(~stays).tolist():
        own_runs, (left, top, right, bottom) = (
            by_pocket[starts[n] : starts[n + 1]],
            boxes[n].tolist(),
        )
        own_runs["pocket"] = 0
        own = NOTHING | {"pockets": pockets[n : n + 1], "runs": own_runs}
        box = x + left, y + top, x + right, y + bottom
        leaving.append(Parcel(box, 0, _shifted(own, -left, -top)))
    if not (tile_stays.any() or stays.any()):
        return [], leaving
    runs = runs[stays[runs["pocket"]]]
    runs["pocket"] = (stays.cumsum() - 1)[runs["pocket"]]
    staying = {"tiles": tiles[tile_stays], "pockets": pockets[stays], "runs": runs}
    return [Parcel((x, y, x + int(move.old.width), y + int(move.old.height)), 0, staying)], leaving


def joined(parcels: list[Parcel], move: Move) -> State:
    """Of two pockets that claim one cell, the first is kept."""
    pieces, count = [NOTHING], 0
    # The runs so far, as places along the window's rows. Each takes in the cell after it.
    firsts = lasts = np.zeros(0, np.int64)
    for (left, top, *_), _, contents in parcels:
        piece = _shifted(contents, left - int(move.new.x), top - int(move.new.y))
        if len(runs := piece["runs"]):
            rows = runs["y"].astype(np.int64) * (int(move.new.width) + 1)
            first, last = rows + runs["left"], rows + runs["right"]
            if (firsts.searchsorted(last, "right") > lasts.searchsorted(first)).any():
                continue
            firsts, lasts = np.sort(np.append(firsts, first)), np.sort(np.append(lasts, last))
            runs["pocket"] += count
            count += len(piece["pockets"])
        pieces.append(piece)
    state = {name: np.concatenate([piece[name] for piece in pieces]) for name in NOTHING}
    return state | {"runs": state["runs"][np.lexsort((state["runs"]["left"], state["runs"]["y"]))]}


def _boxes(by_pocket: Records, starts: NDArray[np.intp]) -> NDArray[np.int64]:
    """The box of each pocket takes in its walls, since gas at the window's edge is open."""
    left = np.minimum.reduceat(by_pocket["left"], starts[:-1])
    right = np.maximum.reduceat(by_pocket["right"], starts[:-1])
    top, last_row = by_pocket["y"][starts[:-1]], by_pocket["y"][starts[1:] - 1]
    return np.asarray(np.column_stack((left, top, right, last_row)) + np.array((-1, -1, 1, 2)))


def _fit(boxes: NDArray[np.int64], move: Move) -> NDArray[np.bool_]:
    """Which boxes of the old window lie in the new one."""
    old, new = move.old, move.new
    low = np.array((new.x - old.x, new.y - old.y))
    high = low + np.array((new.width, new.height))
    return np.asarray(((boxes[:, :2] >= low) & (boxes[:, 2:] <= high)).all(axis=1))


def _shifted(state: State, dx: int, dy: int) -> State:
    tiles, runs = state["tiles"].copy(), state["runs"].copy()
    tiles["column"] += dx // TILE
    tiles["row"] += dy // TILE
    for name, by in (("left", dx), ("right", dx), ("y", dy)):
        runs[name] += by
    return state | {"tiles": tiles, "runs": runs}
