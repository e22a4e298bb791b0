"""What the viewer and the command line see of a world, beyond what users do. It changes nothing."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.api.world import World
from pixelcore.core.checks import Point
from pixelcore.core.grid.air import ATMOSPHERE
from pixelcore.core.grid.planes import TILE
from pixelcore.core.regions import Rect
from pixelcore.rendering.canvas import Canvas


class CellReading(NamedTuple):
    material: str
    celsius: float


class Inspector:
    """Places are in world coordinates."""

    def __init__(self, world: World) -> None:
        self._session = world._session
        with self._session as sim:
            self.is_endless, self.has_history = sim.settings.streamed, bool(sim.settings.history)

    def new_canvas(self) -> Canvas:
        with self._session as sim:
            return Canvas(sim.painter)

    def redraw(self, canvas: Canvas, view: Rect) -> list[tuple[int, int, int, int]]:
        """Brings a canvas up to date in `view`, and gives the parts of it that changed."""
        with self._session as sim:
            left, top = map(int, sim.grid.in_window((view.x, view.y)))
            return canvas.update((left, top, left + int(view.width), top + int(view.height)))

    def cell(self, point: Point) -> CellReading | None:
        with self._session as sim:
            grid = sim.grid
            x, y = map(math.floor, grid.in_window(point))
            if not (0 <= x < grid.width and 0 <= y < grid.height):
                return None
            material = grid.materials[grid.planes.window("material").item(y, x)]
            return CellReading(material.name, float(grid.temperature((y, x))))

    def heat(self, view: Rect, every: int) -> NDArray[np.int32]:
        """Of one cell in `every` each way, in the kernels' units above room temperature."""
        with self._session as sim:
            grid = sim.grid
            x, y = map(int, grid.in_window((view.x, view.y)))
            part = np.s_[y : y + int(view.height) : every, x : x + int(view.width) : every]
            bias = grid.rules.materials["heat_bias"].take(grid.planes.window("material")[part])
            heat: NDArray[np.int32] = bias + grid.planes.window("heat")[part]
            return heat

    def pressure(self, view: Rect) -> NDArray[np.floating]:
        """Of the gas in each cell, in atmospheres above the open air's."""
        with self._session as sim:
            x, y = map(int, sim.grid.in_window((view.x, view.y)))
            return sim.air.pressures(x, y, int(view.width), int(view.height)) / ATMOSPHERE

    def awake_tiles(self) -> NDArray[np.intp]:
        """The x and y of each one's corner."""
        with self._session as sim:
            tiles = np.argwhere(sim.air.awake_tiles())[:, ::-1]
            corners: NDArray[np.intp] = tiles * TILE + (sim.grid.left, sim.grid.top)
            return corners

    def joint_ends(self) -> NDArray[np.float64]:
        """Both ends of each joint whose bodies are loaded."""
        with self._session as sim:
            joints = sim.joints
            ends = [
                joints.points_of(joint) for joint in joints.table.ids if joints.is_loaded(joint)
            ]
            return np.array(ends, np.float64).reshape(-1, 2, 2)

    def ground_edges(self) -> NDArray[np.float64]:
        """Both ends of each edge of the ground that physics has."""
        with self._session as sim:
            edges = sim.bodies.ground_edges()
            edges += sim.grid.left, sim.grid.top
            return edges
