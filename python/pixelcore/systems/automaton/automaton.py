"""Runs the automaton's kernels, and passes what leaves the grid between them."""

from typing import TYPE_CHECKING

import numpy as np

from pixelcore.core.context import Context
from pixelcore.core.events import Happening
from pixelcore.core.grid.moves import Move, Parcel
from pixelcore.core.hooks import Blast
from pixelcore.core.part import Part
from pixelcore.core.stages import Stage, Work
from pixelcore.systems.automaton.recipes import Recipes

if TYPE_CHECKING:
    from pixelcore._native.automaton import FullPools


class Automaton(Part):
    """It has no state of its own: all that lasts is in the grid and the grains."""

    name = "automaton"

    def __init__(self, context: Context) -> None:
        self._grid, self._grains, self._events = context.grid, context.grains, context.events
        self._kernels, self._hooks = context.grid.kernels.automaton, context.hooks
        book = context.grid.rules.book
        self._recipes = Recipes(context, book) if book else None
        self._simple_fluids = context.settings.fluids == "simple"
        # Where the reserve has searched in vain. It only saves time, and so is not state.
        self._full_pools: FullPools | None = None
        # Which tiles lie deep in a pool, for the pressure pass to skip. It is not state either.
        self._depths = np.zeros(context.grid.planes.tiles.shape, np.uint8)

    def work(self) -> Work:
        work: Work = {Stage.PARTICLES: self.fly, Stage.CHEMISTRY: self.react}
        # Dynamic fluids call `move` themselves, with walls in place of their surfaces.
        return work | {Stage.MOTION: self.move} if self._simple_fluids else work

    def move(self, tick: int) -> None:
        if self._kernels.awake(self._grid.cells):
            self._grains.throw(self._kernels.move(self._grid.cells, tick, self._depths))

    def fly(self, tick: int) -> None:
        grains = self._grains
        if len(grains.flying):
            grains.flying, stranded = self._kernels.fly(self._grid.cells, tick, grains.flying)
            grains.hold(stranded)
        if len(grains.reserve):
            self._settle(tick)
        else:
            self._full_pools = None

    def _settle(self, tick: int) -> None:
        grains = self._grains
        full = self._full_pools = self._full_pools or self._kernels.FullPools()
        changes = self._grid.changes.counts(...)
        grains.reserve = self._kernels.settle(
            self._grid.cells, tick, grains.reserve, full, changes, grains.reserve_grew
        )
        grains.reserve_grew = False

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        self._full_pools = None
        self._depths.fill(0)

    def react(self, tick: int) -> None:
        cells, hooks = self._grid.cells, self._hooks
        if not self._kernels.awake(cells):
            return
        bodies, recipes = hooks.body_cells(tick), self._recipes
        findings = recipes.find(tick, bodies) if recipes else None
        cuts, traded = self._kernels.react(cells, bodies, tick)
        if len(traded):
            hooks.traded(tick, traded)
        for listener in hooks.cells_changed.listeners:
            listener(tick, cuts)
        if recipes and findings:
            for blast in recipes.apply(tick, findings):
                self.explode(tick, *blast)
        if tick % 2:
            return
        cuts, fuses = self._kernels.burn(cells, hooks.body_cells(tick), tick)
        for listener in hooks.cells_changed.listeners:
            listener(tick, cuts)
        if len(fuses):
            blasts, cuts = self._kernels.detonate(cells, hooks.body_cells(tick), tick, fuses)
            hooks.cells_changed(tick, cuts)
            for x, y, radius in blasts:
                self.explode(tick, x + 0.5, y + 0.5, radius)

    def explode(self, tick: int, x: float, y: float, radius: float) -> None:
        grid = self._grid
        self._events.add(Happening("explosion", point=grid.in_world((x, y)), radius=float(radius)))
        if not (blast := self._kernels.aim(grid.cells, x, y, radius)):
            return
        reached, cuts = self._kernels.shatter(grid.cells, tick, *blast)
        self._hooks.cells_changed(tick, cuts)
        self._hooks.blast(tick, Blast(x, y, radius))
        self._grains.throw(self._kernels.scatter(grid.cells, tick, *blast, reached))
