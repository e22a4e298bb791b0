"""The cells of the window, and where in the world the window is."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.grid.planes import PLANE_NAMES, Mark, Planes
from pixelcore.core.kernels import Kernels, chosen_vectors
from pixelcore.core.materials import Materials
from pixelcore.core.materials.material import ROOM_TEMPERATURE
from pixelcore.core.materials.rules import HEAT_PER_DEGREE
from pixelcore.core.regions import Rect
from pixelcore.core.state import State


class Grid:
    """Subsystems count cells from the window's corner; users, from the world's origin."""

    def __init__(
        self, size: tuple[int, int], materials: Materials, seed: int, threads: int, kernels: Kernels
    ) -> None:
        self.width, self.height = size
        self.materials = materials
        self.rules = materials._rules
        self.kernels = kernels
        self._seed, self._threads, self._vectors = seed, threads, chosen_vectors()
        self.planes = Planes(*size, air_rank=self.rules.materials["rank"][0])
        self.place(0, 0)

    def place(self, left: int, top: int) -> None:
        """Says where the window's corner is, in whole tiles. It moves no cell."""
        self.left, self.top = left, top
        self.window = Rect(left, top, self.width, self.height)
        self.cells = self.kernels.grid.Cells(
            self.planes, self.rules, self._seed, left, top, self._threads, self._vectors
        )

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

    def awake_tiles(self) -> int:
        return int(np.count_nonzero(self.planes.tiles & Mark.AWAKE))

    def capture(self) -> State:
        planes = {name: self.planes.window(name) for name in PLANE_NAMES}
        return {"left": self.left, "top": self.top, **planes}

    def restore(self, state: State) -> None:
        for name in PLANE_NAMES:
            self.planes.window(name)[:] = state[name]
        self.planes.tiles[:] = Mark.ALL
        self.place(state["left"], state["top"])
