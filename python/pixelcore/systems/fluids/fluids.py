"""The field of a world with dynamic fluids, and its turn in the tick."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.context import Context
from pixelcore.core.grid.field import Records
from pixelcore.core.grid.moves import Move, Parcel
from pixelcore.core.grid.planes import Mark
from pixelcore.core.part import Part
from pixelcore.core.state import State
from pixelcore.systems.automaton.automaton import Automaton
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.fluids import state as stored
from pixelcore.systems.fluids.movers import NO_DRIFTS, NO_MOVERS, drifts_of, movers_of
from pixelcore.systems.fluids.state import NO_FRACTIONS
from pixelcore.systems.fluids.tiles import NO_TILES, aged, kept, keys_of, places_of, woken

# The field changes what the simple rules may do in its tiles, so they must look there again.
_REVIEWED = Mark.AWAKE
_WAKE_FALL, _WAKE_PRESSURE = 1 << 0, 1 << 2  # As in cpp/grid/cells.hpp.


class Fluids(Part):
    """With simple fluids it does nothing and holds nothing."""

    name = "fluids"
    form, parcel_form = stored.FORM, stored.PARCEL_FORM

    def __init__(self, context: Context, automaton: Automaton, bodies: Bodies) -> None:
        self._grid, self._grains = context.grid, context.grains
        self._automaton, self._bodies = automaton, bodies
        self.dynamic = context.settings.fluids == "dynamic"
        self.tiles, self.fractions, self.drifts = NO_TILES, NO_FRACTIONS, NO_DRIFTS

    def wake(self, places: NDArray[np.integer]) -> None:
        """Takes over some tiles, by their columns and rows, and those round them."""
        self.tiles = woken(self.tiles, places, self._grid.planes.tiles.shape)

    def move(self, tick: int) -> None:
        """The air calls it, while it holds the gas that liquid must not push aside."""
        grid, grains, bodies = self._grid, self._grains, self._bodies
        kernels = grid.kernels.fluids
        moving = bodies.maybe_awake if bodies.simulated else bodies.gather("awake").any()
        busy = len(self.tiles) or len(grains.flying) or moving
        if not (busy or len(self.drifts) or grid.kernels.automaton.awake(grid.cells)):
            return
        movers = NO_MOVERS
        # The simple rules level pools on odd ticks, so the field looks just before they would.
        if tick % 2 and moving:
            movers = movers_of(bodies, grid)
        if tick % 2:
            self._wake_uneven(movers[(movers["vx"] | movers["vy"] | movers["spin"]) != 0])
        if not len(self.tiles):
            self._set_drifts(NO_DRIFTS)
            self._move_simply(tick)
            return
        movers = movers if len(movers) else movers_of(bodies, grid)
        activity, self.fractions, thrown, skin, currents = kernels.step(
            grid.cells, tick, self.tiles, self.fractions, movers, bodies.owners, grains.flying
        )
        grains.throw(thrown)
        ids = bodies.gather("id")
        self._set_drifts(drifts_of(ids, currents, self.drifts) if len(ids) else NO_DRIFTS)
        with self._holding(skin):
            self._move_simply(tick)
        self.tiles = aged(self.tiles, activity, grid.planes.tiles.shape)

    def _move_simply(self, tick: int) -> None:
        """The pressure pass clears marks that `find_uneven` has not seen, so this renews them."""
        self._automaton.move(tick)
        if tick % 2:
            marks = self._grid.planes.tiles
            marks |= (marks & _WAKE_FALL) * _WAKE_PRESSURE

    def _wake_uneven(self, movers: Records) -> None:
        grid = self._grid
        waking, levelling = grid.kernels.fluids.find_uneven(
            grid.cells, self.tiles, movers, self._bodies.owners, self._grains.flying
        )
        if len(self.tiles) and (excused := self.tiles["timer"] < 0).any():
            needed = np.isin(keys_of(places_of(self.tiles)), keys_of(levelling))
            self.tiles = kept(self.tiles, needed | ~excused)
        self.wake(waking)

    @contextmanager
    def _holding(self, skin: NDArray[np.int32]) -> Iterator[None]:
        """Shows the simple rules a wall in place of the surface, so they work only inside it."""
        planes, tiles = self._grid.planes, (self.tiles["row"], self.tiles["column"])
        planes.tiles[tiles] |= _REVIEWED
        try:
            with planes.walled(skin):
                yield
        finally:
            planes.tiles[tiles] |= _REVIEWED

    def _set_drifts(self, drifts: Records) -> None:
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
