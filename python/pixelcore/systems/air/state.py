"""The air in files, and in the chunks that leave the window."""

import numpy as np

from pixelcore.core.forms import Array, Record, require
from pixelcore.core.grid import air
from pixelcore.core.grid.air import POCKET, RUN, Layer
from pixelcore.core.grid.field import BLOCKS, Records
from pixelcore.core.grid.moves import CHUNK, Move, Parcel, fits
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
        require(where, ((values >= low) & (values <= high)).all())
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
    """A parcel for the wind of each chunk and for each pocket: those that stay, and the others."""
    x, y, parcels = int(move.old.x), int(move.old.y), []
    tiles, pockets, runs = state["tiles"], state["pockets"], state["runs"]
    corners = np.column_stack((tiles["column"], tiles["row"])).astype(int) * TILE // CHUNK * CHUNK
    for left, top in np.unique(corners, axis=0).tolist():
        own = NOTHING | {"tiles": tiles[(corners == (left, top)).all(axis=1)]}
        box = x + left, y + top, x + left + CHUNK, y + top + CHUNK
        parcels.append(Parcel(box, 0, _shifted(own, -left, -top)))
    by_pocket = runs[np.argsort(runs["pocket"], kind="stable")]
    ends = np.cumsum(np.bincount(runs["pocket"], minlength=len(pockets)))
    for n, own_runs in enumerate(np.split(by_pocket, ends)[:-1]):
        own_runs["pocket"] = 0
        left, top = int(own_runs["left"].min()), int(own_runs["y"][0])
        right, bottom = int(own_runs["right"].max()), int(own_runs["y"][-1]) + 1
        own = NOTHING | {"pockets": pockets[n : n + 1], "runs": own_runs}
        # The box takes in its walls, since gas at the window's edge is open.
        box = x + left - 1, y + top - 1, x + right + 1, y + bottom + 1
        parcels.append(Parcel(box, 0, _shifted(own, 1 - left, 1 - top)))
    stays = [fits(parcel.box, move.new) for parcel in parcels]
    pairs = list(zip(parcels, stays, strict=True))
    return [each for each, kept in pairs if kept], [each for each, kept in pairs if not kept]


def joined(parcels: list[Parcel], move: Move) -> State:
    """Of two pockets that claim one cell, the first is kept."""
    pieces, count = [NOTHING], 0
    taken = np.zeros((int(move.new.height), int(move.new.width) + 1), np.bool_)
    for (left, top, *_), _, contents in parcels:
        piece = _shifted(contents, left - int(move.new.x), top - int(move.new.y))
        rows = [taken[y, start : end + 1] for y, start, end, _ in piece["runs"].tolist()]
        if any(map(np.ndarray.any, rows)):
            continue
        for row in rows:
            row[:] = True
        piece["runs"]["pocket"] += count
        count += len(piece["pockets"])
        pieces.append(piece)
    state = {name: np.concatenate([piece[name] for piece in pieces]) for name in NOTHING}
    return state | {"runs": state["runs"][np.lexsort((state["runs"]["left"], state["runs"]["y"]))]}


def _shifted(state: State, dx: int, dy: int) -> State:
    tiles, runs = state["tiles"].copy(), state["runs"].copy()
    tiles["column"] += dx // TILE
    tiles["row"] += dy // TILE
    for name, by in (("left", dx), ("right", dx), ("y", dy)):
        runs[name] += by
    return state | {"tiles": tiles, "runs": runs}
