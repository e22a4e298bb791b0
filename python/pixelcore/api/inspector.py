"""What the viewer and the command line see of a world, beyond what users do. It changes nothing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.api.world import World
from pixelcore.core.grid.air import ATMOSPHERE
from pixelcore.core.grid.planes import BODY, TERRAIN, TILE
from pixelcore.core.regions import Rect
from pixelcore.rendering.canvas import Canvas
from pixelcore.systems.joints.ends import places_of_loaded
from pixelcore.systems.physics.joints import JointKind


class JointReadings(NamedTuple):
    """A row for each joint: its id, the x and y of both ends, and if it has a motor, or slides."""

    ids: NDArray[np.int64]
    ends: NDArray[np.float64]
    driven: NDArray[np.bool_]
    sliding: NDArray[np.bool_]


class Inspector:
    """Places are in world coordinates."""

    def __init__(self, world: World) -> None:
        self._session = world._session
        with self._session as sim:
            self.is_endless, self.history = sim.settings.streamed, sim.settings.history
            self.has_wind = sim.settings.fluids == "dynamic"

    def new_canvas(self) -> Canvas:
        with self._session as sim:
            return Canvas(sim.painter)

    def redraw(self, canvas: Canvas, view: Rect) -> list[tuple[int, int, int, int]]:
        """Brings a canvas up to date in `view`, and gives the parts of it that changed."""
        with self._session as sim:
            left, top = map(int, sim.grid.in_window((view.x, view.y)))
            return canvas.update((left, top, left + int(view.width), top + int(view.height)))

    def terrain(self, rect: Rect) -> NDArray[np.bool_]:
        """Which cells of a part of the window are solids that stand still."""
        return self._has_rank(rect, TERRAIN)

    def shows_bodies(self, rect: Rect) -> NDArray[np.bool_]:
        return self._has_rank(rect, BODY)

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

    def joints(self) -> JointReadings:
        """Those whose bodies are loaded."""
        with self._session as sim:
            links, ends = places_of_loaded(sim.joints.table.rows, sim.grid, sim.bodies)
            driven, sliding = links["has_motor"] != 0, links["kind"] == JointKind.SLIDER
            return JointReadings(links["id"], ends, driven, sliding)

    def ground_edges(self) -> NDArray[np.float64]:
        """Both ends of each edge of the ground that physics has."""
        with self._session as sim:
            edges = sim.bodies.ground_edges()
            edges += sim.grid.left, sim.grid.top
            return edges

    def _has_rank(self, rect: Rect, rank: int) -> NDArray[np.bool_]:
        with self._session as sim:
            x, y = map(int, sim.grid.in_window((rect.x, rect.y)))
            ranks = sim.grid.planes.window("rank")[
                y : y + int(rect.height), x : x + int(rect.width)
            ]
            found: NDArray[np.bool_] = ranks == rank
            return found
