"""Matter outside the grid: particles in flight, and the reserve that waits for a free cell."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.forms import Array, Record, require, require_within
from pixelcore.core.grid.moves import CHUNK, Corner, Move, Parcel, holds
from pixelcore.core.part import Census, Part
from pixelcore.core.regions import Rect
from pixelcore.core.state import State

SUBCELLS = 256
GRAIN = np.dtype(
    [
        ("x", np.int32),
        ("y", np.int32),
        ("vx", np.int16),
        ("vy", np.int16),
        ("heat", np.int16),
        ("material", np.uint8),
        ("look", np.uint8),
    ]
)
GrainArray = NDArray[np.void]
NO_GRAINS: GrainArray = np.zeros(0, GRAIN)


class Grains(Part):
    """Both arrays are replaced, never changed in place. Their order is part of the state."""

    name = "grains"
    form = parcel_form = Record(flying=Array(GRAIN), reserve=Array(GRAIN))

    def __init__(self) -> None:
        self.flying = NO_GRAINS
        self.reserve = NO_GRAINS
        # Whether the reserve holds a grain that has not looked for room yet.
        self.reserve_grew = False

    def throw(self, grains: GrainArray) -> None:
        if len(grains):
            self.flying = joined(self.flying, grains)

    def hold(self, grains: GrainArray) -> None:
        """Each grain returns at the nearest free cell that it can reach without crossing a wall."""
        if len(grains):
            self.reserve = joined(self.reserve, grains)
            self.reserve_grew = True

    def take(self, x: int, y: int, mask: NDArray[np.bool_]) -> tuple[GrainArray, GrainArray]:
        """Removes and gives the particles and the reserve that are over a mask."""
        self.flying, flying = _parted(self.flying, x, y, mask)
        self.reserve, reserve = _parted(self.reserve, x, y, mask)
        return flying, reserve

    def take_chosen(
        self, x: int, y: int, mask: NDArray[np.bool_], chosen: NDArray[np.bool_]
    ) -> GrainArray:
        """As `take`, but only the materials that are `chosen`."""
        self.flying, flying = _parted(self.flying, x, y, mask, chosen)
        self.reserve, reserve = _parted(self.reserve, x, y, mask, chosen)
        return joined(flying, reserve)

    def count(self, census: Census) -> None:
        materials = joined(self.flying, self.reserve)["material"]
        census.matter += np.bincount(materials, minlength=len(census.matter))

    def restore(self, state: State) -> None:
        self.flying, self.reserve = state["flying"].copy(), state["reserve"].copy()
        self.reserve_grew = True

    def check(self, state: State, tree: State) -> None:
        height, width = tree["grid"]["material"].shape
        _check_inside(self.name, state, width, height)

    def leave(self, move: Move) -> list[Parcel]:
        """The grains over each chunk that leaves make one parcel."""
        parcels: dict[Corner, State] = {}
        self.flying, self.reserve = (
            _staying(grains, name, move.old, move.new, parcels)
            for name, grains in self.capture().items()
        )
        return [Parcel((x, y, x + CHUNK, y + CHUNK), 0, held) for (x, y), held in parcels.items()]

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        self.reserve_grew = True
        for parcel in returning:
            dx, dy = parcel.box[0] - move.new.x, parcel.box[1] - move.new.y
            self.throw(shifted(parcel.contents["flying"], dx, dy))
            self.hold(shifted(parcel.contents["reserve"], dx, dy))

    def check_parcel(self, where: str, parcel: Parcel) -> None:
        left, top, right, bottom = parcel.box
        require(where, right - left == bottom - top == CHUNK)
        _check_inside(where, parcel.contents, CHUNK, CHUNK)


def _check_inside(where: str, state: State, width: int, height: int) -> None:
    for grains in state.values():
        for axis, cells in (("x", width), ("y", height)):
            require_within(where, grains[axis], 0, cells * SUBCELLS - 1)


def joined(first: GrainArray, second: GrainArray) -> GrainArray:
    # Joining as bytes skips NumPy's slow matching of record fields.
    return np.concatenate((first.view(np.uint8), second.view(np.uint8))).view(GRAIN)


def _parted(
    grains: GrainArray,
    x: int,
    y: int,
    mask: NDArray[np.bool_],
    chosen: NDArray[np.bool_] | None = None,
) -> tuple[GrainArray, GrainArray]:
    """Those outside a mask, and those inside."""
    if not len(grains):
        return grains, grains
    columns, rows = grains["x"] // SUBCELLS - x, grains["y"] // SUBCELLS - y
    inside = (columns >= 0) & (rows >= 0) & (columns < mask.shape[1]) & (rows < mask.shape[0])
    inside[inside] = mask[rows[inside], columns[inside]]
    if chosen is not None:
        inside &= chosen[grains["material"]]
    return grains[~inside], grains[inside]


def _staying(
    grains: GrainArray, name: str, old: Rect, new: Rect, parcels: dict[Corner, State]
) -> GrainArray:
    """The grains in the new window, counted from its corner. The others are put into `parcels`."""
    if not len(grains):
        return grains
    columns, rows = (grains[axis] // (SUBCELLS * CHUNK) for axis in "xy")
    chunks = rows.astype(np.int64) << 32 | columns
    stays = np.ones(len(grains), np.bool_)
    for chunk in np.unique(chunks).tolist():
        x, y = (chunk & 0xFFFFFFFF) * CHUNK, (chunk >> 32) * CHUNK
        if not holds(new, corner := (int(old.x) + x, int(old.y) + y)):
            leaves = chunks == chunk
            stays &= ~leaves
            contents = parcels.setdefault(corner, {"flying": NO_GRAINS, "reserve": NO_GRAINS})
            contents[name] = shifted(grains[leaves], -x, -y)
    return shifted(grains[stays], old.x - new.x, old.y - new.y) if stays.any() else NO_GRAINS


def shifted(grains: GrainArray, dx: float, dy: float) -> GrainArray:
    moved = grains.copy()
    moved["x"] += int(dx) * SUBCELLS
    moved["y"] += int(dy) * SUBCELLS
    return moved
