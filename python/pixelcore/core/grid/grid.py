"""The cells of the window, and where in the world the window is."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import MAX_COORDINATE, Point
from pixelcore.core.forms import Array, Form, Maybe, Record, whole
from pixelcore.core.grid.logs import ChangeLog, WriteLog
from pixelcore.core.grid.planes import AIR, FLUID, PLANES, TILE, Mark, Plane, Planes
from pixelcore.core.grid.tally import Tally
from pixelcore.core.kernels import Kernels, chosen_vectors
from pixelcore.core.materials.material import ROOM_TEMPERATURE
from pixelcore.core.materials.rules import HEAT_PER_DEGREE
from pixelcore.core.part import Census, Part
from pixelcore.core.regions import Rect
from pixelcore.core.settings import Settings
from pixelcore.core.state import State

SEED = whole(0, 2**64 - 1)
_EDGE = Form(lambda at: type(at) is int and abs(at) <= MAX_COORDINATE and at % TILE == 0)
# All of the grid's state but its planes, which a file holds in chunks.
PLACE = Record(left=_EDGE.by_default(0), top=_EDGE.by_default(0), seed=SEED.by_default(0))


class Grid(Part):
    """Systems count cells from the window's corner; users, from the world's origin."""

    name = "grid"
    form = PLACE.extended(**{plane.name: Array(plane.dtype, 2) for plane in PLANES})

    def __init__(self, settings: Settings) -> None:
        self.width, self.height = settings.width, settings.height
        self.materials = settings.materials
        windy = settings.fluids == "dynamic"
        self.rules = self.materials._rules_in_wind if windy else self.materials._rules
        self.kernels = Kernels(settings.backend)
        # The seed of the dice. That of an endless world's landscape is a setting, and not state.
        self.seed = settings.seed
        self._threads, self._vectors = settings.thread_count, chosen_vectors()
        self.planes = Planes(self.width, self.height, self.rules.materials["rank"][0])
        self.changes, self.writes = ChangeLog(self.planes), WriteLog(self.planes)
        self._tally: Tally | None = None
        self.added_planes: dict[str, Plane] = {}
        self.place(0, 0)

    def place(self, left: int, top: int) -> None:
        """Says where the window's corner is, in whole tiles. It moves no cell."""
        self.left, self.top = left, top
        self.window = Rect(left, top, self.width, self.height)
        self.cells = self.kernels.grid.Cells(
            self.planes, self.rules, self.seed, left, top, self._threads, self._vectors
        )

    def reseed(self, seed: int) -> None:
        """No tile need wake, since one sleeps only if no roll of the dice could change it."""
        self.seed = seed
        self.place(self.left, self.top)

    def add_plane(self, plane: Plane) -> None:
        """It takes no memory until `writable` is asked for it, and no room in a file while zero."""
        self.added_planes[plane.name] = plane
        self.form = _with_plane(self.form, plane.name, np.dtype(plane.dtype))

    def writable(self, name: str) -> NDArray[Any]:
        """An added plane without its border. Whoever writes to it must mark what they wrote."""
        if self.added_planes[name] not in self.planes.in_use:
            self.planes.allocate(self.added_planes[name])
            self.place(self.left, self.top)
        return self.planes.window(name)

    def write(self, part: Any, block: Mapping[str, NDArray[Any] | None]) -> None:
        """Sets every plane in a part of the window. One that `block` lacks becomes zero."""
        for name in self.added_planes:
            if block.get(name) is not None:
                self.writable(name)
        for plane in self.planes.in_use:
            cells = block.get(plane.name)
            self.planes.window(plane.name)[part] = 0 if cells is None else cells

    def read(self, part: Any = ...) -> dict[str, NDArray[Any]]:
        """Views of a part of the window, in every plane but the added ones that are zero there."""
        views = {plane.name: self.planes.window(plane.name)[part] for plane in self.planes.in_use}
        return {n: cells for n, cells in views.items() if n not in self.added_planes or cells.any()}

    def in_world(self, point: Point) -> Point:
        return point[0] + self.left, point[1] + self.top

    def in_window(self, point: Point) -> Point:
        return point[0] - self.left, point[1] - self.top

    def temperature(self, part: Any = ...) -> NDArray[np.float32]:
        """Of the window, or of the part of it that an index picks."""
        bias = self.rules.materials["heat_bias"].astype(np.float32)
        heat = bias[self.planes.window("material")[part]] + self.planes.window("heat")[part]
        celsius: NDArray[np.float32] = heat / HEAT_PER_DEGREE + ROOM_TEMPERATURE
        return celsius

    def count(self, census: Census) -> None:
        self._tally = self._tally or Tally(self.planes.tiles.size, len(self.materials))
        changes = self.changes.counts(...).ravel()
        census.matter += self._tally.totals(changes, self._count_tiles)

    def _count_tiles(self, tiles: NDArray[np.int64]) -> NDArray[np.uint16]:
        counts: NDArray[np.uint16] = self.kernels.queries.count_tiles(self.cells, tiles)
        return counts

    def capture(self) -> State:
        place = {"left": self.left, "top": self.top, "seed": self.seed}
        return place | dict.fromkeys(self.added_planes) | self.read()

    def blank(self, seed: int) -> State:
        """The plain state of a new grid. One number stands for all the cells of a plane."""
        return {"seed": seed} | {plane.name: self.of_air(plane) for plane in PLANES}

    def of_air(self, plane: Plane) -> Any:
        """What a plane holds for an empty cell."""
        return {"rank": self.rules.materials["rank"][AIR], "motion": FLUID}.get(plane.name, 0)

    def restore(self, state: State) -> None:
        self.write(..., state)
        self.planes.tiles[:] = Mark.ALL
        self.seed = state["seed"]
        self.place(state["left"], state["top"])

    def upgrade(self, tree: State, version: int) -> None:
        tree[self.name] = tree[self.name] | {"seed": tree.pop("seed")}


@lru_cache(maxsize=64)
def _with_plane(form: Record, name: str, dtype: np.dtype[Any]) -> Record:
    """Every world adds the same planes, so all of them share the forms."""
    return form.extended(**{name: Maybe(Array(dtype, 2))})
