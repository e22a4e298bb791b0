"""Runs the automaton's kernels, and passes what leaves the grid between them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.events import EventQueue, Happening
from pixelcore.core.grid.grains import Grains
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.planes import TILE, Mark


class Automaton:
    """It has no state of its own: all that lasts is in the grid and the grains."""

    def __init__(
        self,
        grid: Grid,
        grains: Grains,
        events: EventQueue,
        after_change: Callable[[NDArray[np.int32]], None],
        push_bodies: Callable[[float, float, float], None],
    ) -> None:
        self._grid, self._grains, self._events = grid, grains, events
        self._kernels = grid.kernels.automaton
        self._after_change, self._push_bodies = after_change, push_bodies
        self._watched = grid.planes.tiles

    def move(self, tick: int) -> None:
        if self._kernels.awake(self._grid.cells):
            self._grains.throw(self._kernels.move(self._grid.cells, tick))

    def fly(self, tick: int) -> None:
        grains = self._grains
        if len(grains.flying):
            grains.flying, stranded = self._kernels.fly(self._grid.cells, tick, grains.flying)
            grains.hold(stranded)
        if len(grains.reserve) and (
            grains.reserve_grew or (self._watched & Mark.FOR_RESERVE).any()
        ):
            self._settle(tick)

    def _settle(self, tick: int) -> None:
        grains = self._grains
        grains.reserve, searched = self._kernels.settle(self._grid.cells, tick, grains.reserve)
        grains.reserve_grew = False
        left, top, right, bottom = searched
        self._watched = self._grid.planes.tiles[
            max(top - 1, 0) // TILE : (bottom + 1) // TILE + 1,
            max(left - 1, 0) // TILE : (right + 1) // TILE + 1,
        ]
        self._watched &= Mark.ALL ^ Mark.FOR_RESERVE

    def react(self, tick: int) -> None:
        cells = self._grid.cells
        if not self._kernels.awake(cells):
            return
        self._after_change(self._kernels.react(cells, tick))
        if tick % 2:
            return
        cuts, fuses = self._kernels.burn(cells, tick)
        self._after_change(cuts)
        if len(fuses):
            blasts, cuts = self._kernels.detonate(cells, tick, fuses)
            self._after_change(cuts)
            for x, y, radius in blasts:
                self.explode(tick, x + 0.5, y + 0.5, radius)

    def explode(self, tick: int, x: float, y: float, radius: float) -> None:
        grid = self._grid
        self._events.add(Happening("explosion", point=grid.in_world((x, y))))
        near = -radius <= x <= grid.width + radius and -radius <= y <= grid.height + radius
        if not near or not radius:
            return
        blast = int(x // 1), int(y // 1), max(round(radius), 1)
        reached, cuts = self._kernels.shatter(grid.cells, tick, *blast)
        self._after_change(cuts)
        self._push_bodies(x, y, radius)
        self._grains.throw(self._kernels.scatter(grid.cells, tick, *blast, reached))
