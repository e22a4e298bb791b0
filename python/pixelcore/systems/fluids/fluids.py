"""The field of a world with dynamic fluids, and its turn in the tick."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Point
from pixelcore.core.context import Context
from pixelcore.core.grid.field import Records
from pixelcore.core.grid.moves import Move, Parcel
from pixelcore.core.part import Part
from pixelcore.core.state import State
from pixelcore.systems.automaton.automaton import Automaton
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.fluids import state as stored
from pixelcore.systems.fluids.movers import NO_DRIFTS, NO_MOVERS, drifts_of, movers_of
from pixelcore.systems.fluids.state import NO_FRACTIONS, NO_TILES


class Fluids(Part):
    """With simple fluids it does nothing and holds nothing."""

    name = "fluids"
    form, parcel_form = stored.FORM, stored.PARCEL_FORM

    def __init__(self, context: Context, automaton: Automaton, bodies: Bodies) -> None:
        self._grid, self._grains = context.grid, context.grains
        self._automaton, self._bodies = automaton, bodies
        self.dynamic = context.settings.fluids == "dynamic"
        self.tiles, self.fractions, self.drifts = NO_TILES, NO_FRACTIONS, NO_DRIFTS

    def push(self, x: int, y: int, mask: NDArray[np.bool_], by: Point) -> None:
        """The field takes the push where it can. Other loose matter but gas becomes particles."""
        grid, grains = self._grid, self._grains
        grains.flying, self.tiles = grid.kernels.fluids.push(
            grid.cells, x, y, mask, by, grains.flying, self.tiles, self.dynamic
        )

    def move(self, tick: int) -> None:
        """One tick of liquids. `Air` calls it, with walls in place of the gas that is trapped."""
        grid, grains, bodies = self._grid, self._grains, self._bodies
        kernels = grid.kernels.fluids
        moving = bodies.maybe_awake if bodies.simulated else bodies.gather("awake").any()
        busy = len(self.tiles) or len(grains.flying) or moving
        if not (busy or len(self.drifts) or grid.kernels.automaton.awake(grid.cells)):
            return
        movers = NO_MOVERS
        # The simple rules level pools on odd ticks, so the field looks just before they would.
        if tick % 2:
            stirring = movers = movers_of(bodies, grid) if moving else NO_MOVERS
            if len(movers):
                stirring = movers[(movers["vx"] | movers["vy"] | movers["spin"]) != 0]
            self.tiles = kernels.wake_uneven(
                grid.cells, self.tiles, stirring, bodies.owners, grains.flying
            )
        if not len(self.tiles):
            self._set_drifts(NO_DRIFTS)
            self._move_simply(tick)
            return
        movers = movers if len(movers) else movers_of(bodies, grid)
        activity, self.fractions, thrown, skin, currents = kernels.step(
            grid.cells, tick, self.tiles, self.fractions, movers, bodies.owners, grains.flying
        )
        grains.throw(thrown)
        drifts = drifts_of(bodies.gather("id"), currents, self.drifts) if len(movers) else NO_DRIFTS
        self._set_drifts(drifts)
        # The simple rules see a wall in place of the surface, so that they work only inside it.
        kernels.review(grid.cells, self.tiles)
        walls = kernels.Walls(grid.cells, skin)
        try:
            self._move_simply(tick)
        finally:
            walls.remove()
        kernels.review(grid.cells, self.tiles)
        self.tiles = kernels.age(grid.cells, self.tiles, activity)

    def _move_simply(self, tick: int) -> None:
        self._automaton.move(tick)
        if tick % 2:
            self._grid.kernels.fluids.renew_marks(self._grid.cells)

    def _set_drifts(self, drifts: Records) -> None:
        if drifts is not self.drifts:
            self.drifts = drifts
            self._bodies.impose_drifts(drifts["id"], drifts["motion"])

    def restore(self, state: State) -> None:
        if self.dynamic:
            self.tiles, self.fractions = state["tiles"].copy(), state["fractions"].copy()
            self._set_drifts(state["drifts"].copy())

    def check(self, state: State, tree: State) -> None:
        height, width = tree[self._grid.name]["material"].shape
        stored.check(self.name, state, width, height)

    def leave(self, move: Move) -> list[Parcel]:
        if not len(self.tiles) + len(self.fractions):
            return []
        self.tiles, self.fractions, parcels = stored.parted(self.tiles, self.fractions, move)
        return parcels

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        if self.dynamic and returning:
            self.tiles, self.fractions = stored.joined(self.tiles, self.fractions, move, returning)

    def check_parcel(self, where: str, parcel: Parcel) -> None:
        stored.check_parcel(where, parcel)
