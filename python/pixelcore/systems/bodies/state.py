"""Bodies as plain data: their form, their checks, and their upgrade from version 1.

A parcel is a table of one body with the columns that travel, so one description serves both.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.forms import COUNT, NEXT_ID, Array, ById, ListOf, Maybe, Record, require
from pixelcore.core.grid.moves import Parcel
from pixelcore.core.grid.planes import AIR, BODY
from pixelcore.core.material_map import MaterialMap
from pixelcore.core.resources import upgraded_load
from pixelcore.core.state import State
from pixelcore.errors import BadValueError, DamageError
from pixelcore.systems.bodies.cargo import CARGO_FORM, check_cargo
from pixelcore.systems.bodies.columns import (
    COLUMNS,
    PIXEL,
    STORED_KERNEL_COLUMNS,
    Column,
    KernelColumn,
)
from pixelcore.systems.bodies.rest import REST
from pixelcore.systems.bodies.table import words


def _fields(kernel_columns: Iterable[KernelColumn], columns: Iterable[Column]) -> State:
    dense = {c.name: Maybe(Array(c.dtype, 1 + len(c.shape))) for c in kernel_columns}
    return dense | {c.name: ById(c.form) for c in columns} | {"pixels": Array(PIXEL)}


_COLUMNS = (*COLUMNS, REST)
TABLE_FORM = Record(
    **_fields(STORED_KERNEL_COLUMNS, _COLUMNS),
    owners=Array(np.uint32),
    next_id=NEXT_ID,
    unsettled=Array(np.int64),
)
PARCEL_FORM = Record(
    **_fields((c for c in STORED_KERNEL_COLUMNS if c.travels), (c for c in _COLUMNS if c.travels)),
    cargo=Maybe(CARGO_FORM),
    beside=ListOf(COUNT),
)


def check_table(state: State, grid: State) -> None:
    ids = _check_columns("bodies", state)
    require("bodies.id", (ids < state["next_id"]).all())
    owners = state["owners"]
    require("bodies.owners", len(owners) == np.count_nonzero(grid["rank"] == BODY))
    require("bodies.owners", ((owners >= 1) & (owners <= len(state["pixels"]))).all())


def check_parcel(where: str, parcel: Parcel) -> None:
    require(where, _check_columns(where, parcel.contents).tolist() == [parcel.id])
    if cargo := parcel.contents["cargo"]:
        check_cargo(where, cargo, parcel.box)


def require_solid(where: str, plain: State, materials: MaterialMap) -> None:
    """`plain` has the world's material ids already."""
    counts = np.bincount(plain["pixels"]["material"]) if "pixels" in plain else np.zeros(1)
    for material in (materials.present[id_] for id_ in np.flatnonzero(counts).tolist()):
        if material.id == AIR or material.state == "solid":
            continue
        if materials.saved[material.name].state != "solid":
            raise DamageError(f"{where} holds a body that is not solid")
        raise BadValueError(
            f"a body is made of {material.name}, which must stay a solid;"
            f" the given materials make it a {material.state}"
        )


def table_of_version_1(old: State) -> State:
    """It had an array for every column, no kind but the one in force, and the hand's payloads."""
    state, ids = dict(old), old["id"].tolist()
    for name, default in (("pickable", True), ("persist", True), ("unsplit", False)):
        flags = zip(ids, state.pop(name).astype(np.bool_).tolist(), strict=True)
        state[name] = [[body, flag] for body, flag in flags if flag != default]
    kinds = zip(ids, state.pop("kind").tolist(), strict=True)
    state["imposed_kind"] = [[body, kind] for body, kind in kinds if kind]
    state["payload"] = [[body, upgraded_load(load)] for body, load in state.pop("payloads")]
    return state


def parcel_of_version_1(parcel: Parcel) -> State:
    """It had a plain value for each of a few columns."""
    old, (height, width) = parcel.contents, parcel.contents["pixels"].shape
    return {
        "id": np.array([parcel.id], np.int64),
        "motion": np.array([old["motion"]], np.float64),
        "width": np.array([width], np.int32),
        "height": np.array([height], np.int32),
        "awake": np.array([not old["asleep"]], np.uint8),
        "inert": np.array([old["inert"]], np.uint8),
        "pixels": old["pixels"].reshape(-1),
        "payload": [] if old["payload"] is None else [[parcel.id, upgraded_load(old["payload"])]],
        **{name: [[parcel.id, old[name]]] for name in ("pickable", "persist", "unsplit")},
    }


def _check_columns(where: str, state: State) -> NDArray[np.int64]:
    """Gives the ids."""
    count = 0 if state["id"] is None else len(state["id"])
    dense = {
        c.name: _checked(where, c, state, count) for c in STORED_KERNEL_COLUMNS if c.name in state
    }
    ids = dense["id"]
    require(f"{where}.id", (np.diff(ids) > 0).all())
    for name, values in state.items():
        if isinstance(values, dict):
            require(f"{where}.{name}", np.isin(list(values), ids).all())
    for name in dense.keys() & {"motion", "shown"}:
        cos, sin = dense[name].T[2:4]
        require(f"{where}.{name}", (abs(np.hypot(cos, sin) - 1) < 5e-5).all())
    _check_pixels(f"{where}.pixels", state["pixels"], dense["width"] * dense["height"])
    return ids


def _checked(where: str, column: KernelColumn, state: State, count: int) -> NDArray[Any]:
    shape, values = (count, *column.shape), state[column.name]
    filled: NDArray[Any] = np.zeros(shape, column.dtype) if values is None else values
    assert column.limits
    low, high = column.limits
    within = filled.shape == shape and ((filled >= low) & (filled <= high)).all()
    require(f"{where}.{column.name}", within)
    return filled


def _check_pixels(where: str, pixels: NDArray[Any], areas: NDArray[np.int32]) -> None:
    """Every body has a pixel, and where there is none, all is zero."""
    ends = areas.cumsum(dtype=np.int64)
    require(where, len(pixels) == areas.sum(dtype=np.int64))
    solid = pixels["material"] != AIR
    require(where, not words(pixels)[~solid].any())
    require(where, not len(areas) or np.logical_or.reduceat(solid, ends - areas).all())
