"""What bodies must look like in a file, before physics or a kernel sees them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import MAX_COORDINATE
from pixelcore.core.forms import array, check, number, optional, require, whole
from pixelcore.core.grid.planes import AIR
from pixelcore.core.state import State
from pixelcore.runtime.storage.hand_shapes import LOAD
from pixelcore.systems.bodies.table import LARGEST_BODY, PIXEL, ROW, words
from pixelcore.systems.physics.port import BodyKind

_FARTHEST = 4 * MAX_COORDINATE
_PARCEL = {
    "motion": (number(-_FARTHEST, _FARTHEST),) * 7,
    "pixels": array(PIXEL, 2),
    "payload": optional(LOAD),
    **dict.fromkeys(("inert", "pickable", "persist", "unsplit", "asleep"), bool),
}
_RANGES = {
    "width": (1, LARGEST_BODY),
    "height": (1, LARGEST_BODY),
    "center": (-LARGEST_BODY, LARGEST_BODY),
    "mass": (1e-4, 1e9),
    "inertia": (1e-5, 1e15),
    "lift": (-(2**60), 2**60),
    "box": (1 - 2**24, 2**24 - 1),
    "wear": (0, 2**30),
    "kind": (0, max(BodyKind)),
    "awake": (0, 1),
    "buried": (0, 1),
}


def check_table(state: State, shown_cells: int, next_id: int) -> None:
    """`state` has the right keys and types already."""
    ids = state["id"]
    for name in state.keys() & set(ROW.names or ()):
        require(f"bodies.{name}", state[name].shape == (len(ids), *ROW[name].shape))
    require(
        "bodies.id", (np.diff(ids, prepend=0) > 0).all() and ((ids > 0) & (ids < next_id)).all()
    )
    for name, (low, high) in _RANGES.items():
        require(f"bodies.{name}", ((state[name] >= low) & (state[name] <= high)).all())
    for name in ("motion", "shown"):
        _check_poses(f"bodies.{name}", state[name])
    areas = state["width"].astype(np.int64) * state["height"]
    pixels, owners = state["pixels"], state["owners"]
    require("bodies.pixels", len(pixels) == areas.sum())
    _check_pixels("bodies.pixels", pixels, areas.cumsum() - areas)
    require("bodies.owners", len(owners) == shown_cells)
    require("bodies.owners", ((owners >= 1) & (owners <= len(pixels))).all())
    check("bodies.payloads", state["payloads"], [(whole(1, next_id), LOAD)])
    require("bodies.payloads", {body for body, _ in state["payloads"]} <= set(ids.tolist()))


def check_parcel(where: str, parcel: State) -> None:
    contents = parcel["contents"]
    check(where, contents, _PARCEL)
    pixels = contents["pixels"]
    require(where, min(pixels.shape) >= 1 and max(pixels.shape) <= LARGEST_BODY)
    _check_poses(where, np.array([contents["motion"]], np.float64))
    _check_pixels(where, pixels.reshape(-1), np.zeros(1, np.int64))


def _check_poses(where: str, poses: NDArray[np.float64]) -> None:
    require(where, (abs(poses) <= _FARTHEST).all())
    require(where, (abs(np.hypot(poses[:, 2], poses[:, 3]) - 1) < 5e-5).all())


def _check_pixels(where: str, pixels: NDArray[Any], starts: NDArray[np.int64]) -> None:
    """Every body has a pixel, and where there is none, all is zero."""
    solid = pixels["material"] != AIR
    require(where, not words(pixels)[~solid].any())
    require(where, not len(starts) or np.logical_or.reduceat(solid, starts).all())
