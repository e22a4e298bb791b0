"""The air of a world with dynamic fluids, and its turn in the tick."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.context import Context
from pixelcore.core.grid.air import pressure_of
from pixelcore.core.grid.field import PACE, Records
from pixelcore.core.grid.moves import Move, Parcel
from pixelcore.core.grid.planes import Mark
from pixelcore.core.hooks import Blast
from pixelcore.core.part import Part
from pixelcore.core.stages import Stage, Work
from pixelcore.core.state import State
from pixelcore.systems.air import state as stored
from pixelcore.systems.air.loads import pushes_of
from pixelcore.systems.air.state import NO_PUSHES, NOTHING
from pixelcore.systems.air.wind import Wind
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.fluids.fluids import Fluids
from pixelcore.systems.fluids.movers import NO_MOVERS, movers_of

# One unit of the wind's pressure is this many of a pocket's.
_WIND_PRESSURE = 32
_MOST_ROUNDS = 8  # Of balancing pools against pockets, in a tick.


class Air(Part):
    """With simple fluids it does nothing and holds nothing, not even `wind`."""

    name = "air"
    form, parcel_form = stored.FORM, stored.PARCEL_FORM

    def __init__(self, context: Context, fluids: Fluids, bodies: Bodies) -> None:
        self._grid, self._fluids, self._bodies = context.grid, fluids, bodies
        self.dynamic, self._pushes = fluids.dynamic, NO_PUSHES
        if self.dynamic:
            self.wind = Wind(context.grid, context.grains)
            grid, endless = context.grid, context.settings.streamed
            self._sealed = grid.kernels.air.Sealed(
                grid.cells, grid.materials._airborne, grid.changes.tally, endless
            )
            self._in_tick, self._loads_known = False, False
            self._staying: list[Parcel] = []
            context.hooks.blast.add(self._after_blast)
            context.hooks.cells_changed.add(self._after_change)

    def work(self) -> Work:
        if not self.dynamic:
            return {}
        return {Stage.HANDS: self._begin, Stage.MOTION: self._move, Stage.READBACK: self._end}

    def pressures(self, x: int, y: int, width: int, height: int) -> NDArray[np.float32]:
        """For each cell of a part of the window, in the units of a pocket's pressure."""
        if not self.dynamic:
            return np.zeros((height, width), np.float32)
        cells = self.wind.pressures(x, y, width, height) * np.float32(_WIND_PRESSURE)
        pockets, runs = self._sealed.pockets, self._sealed.runs
        pressures = pressure_of(pockets, pockets["volume"])
        first, end = runs["y"].searchsorted((y, y + height))
        for row, left, right, pocket in runs[first:end].tolist():
            cells[row - y, max(left - x, 0) : max(right - x, 0)] += pressures[pocket]
        return cells

    def awake_tiles(self) -> NDArray[np.bool_]:
        """For each tile, whether its cells or its wind are awake."""
        awake: NDArray[np.bool_] = self._grid.planes.tiles & Mark.AWAKE != 0
        return awake | (self.wind.timers > 0) if self.dynamic else awake

    def _begin(self, _: int) -> None:
        self._in_tick = True

    def _end(self, _: int) -> None:
        """The pockets catch up now, or the next edit would count this tick's changes as its own."""
        self._in_tick = False
        self._follow(edited=False)

    def _after_change(self, _: int, __: NDArray[np.int32]) -> None:
        if not self._in_tick:
            self._follow(edited=True)

    def _follow(self, *, edited: bool) -> None:
        if self._sealed.follow(self._grid.cells, edited):
            self._loads_known = False

    def _after_blast(self, _: int, blast: Blast) -> None:
        self.wind.blast(blast)
        self._sealed.blast(self._grid.cells, *blast)
        self._loads_known = False

    def _move(self, tick: int) -> None:
        grid, bodies, wind, sealed = self._grid, self._bodies, self.wind, self._sealed
        self._in_tick = True
        moving = bodies.loaded and bodies.gather("awake").any()
        movers = movers_of(bodies, grid) if moving else NO_MOVERS
        changed = sealed.follow(grid.cells, edited=False)
        # Each round moves a surface by one row, and a falling bell crosses several in a tick.
        fastest = int(abs(movers["vy"]).max()) // PACE if moving and len(sealed) else -1
        for _ in range(min(fastest + 2, _MOST_ROUNDS)):
            changed |= sealed.balance(grid.cells)
        was_blowing = wind.blowing
        wind.blow(tick, movers, bodies.owners)
        stirred = wind.blowing or was_blowing
        if not (bodies.loaded and (stirred or len(sealed) or len(self._pushes))):
            self._set_pushes(NO_PUSHES)
        elif stirred or moving or changed or not self._loads_known:
            self._push_bodies(movers if moving else movers_of(bodies, grid))
        self._loads_known = not (stirred or moving)
        if not len(film := sealed.film):
            self._fluids.move(tick)
            return
        # The rules of liquids see a wall in place of the gas that a pool must not push aside.
        walls = grid.kernels.fluids.Walls(grid.cells, film)
        try:
            self._fluids.move(tick)
        finally:
            walls.remove()

    def _push_bodies(self, movers: Records) -> None:
        grid, bodies, sealed = self._grid, self._bodies, self._sealed
        loads = grid.kernels.air.measure_loads(
            grid.cells, grid.materials._airborne, *self.wind.arrays, sealed, movers, bodies.owners
        )
        pushes, startled = pushes_of(bodies, loads, self._pushes)
        self._set_pushes(pushes)
        if startled:
            bodies.wake(startled)

    def _set_pushes(self, pushes: Records) -> None:
        if pushes is not self._pushes:
            self._pushes = pushes
            self._bodies.impose_forces(pushes["id"], pushes["force"])

    def capture(self) -> State:
        if not self.dynamic:
            return NOTHING | {"pushes": NO_PUSHES}
        sealed = {"pockets": self._sealed.pockets, "runs": self._sealed.runs}
        return sealed | {"tiles": self.wind.awake_tiles(), "pushes": self._pushes}

    def restore(self, state: State) -> None:
        if self.dynamic:
            self._load(state)
            self._set_pushes(state["pushes"].copy())

    def check(self, state: State, tree: State) -> None:
        height, width = tree[self._grid.name]["material"].shape
        stored.check(self.name, state, width, height)

    def leave(self, move: Move) -> list[Parcel]:
        if not self.dynamic:
            return []
        self._staying, leaving = stored.parted(self.capture(), move)
        self._load(NOTHING)
        return leaving

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        if self.dynamic:
            self._load(stored.joined(self._staying + returning, move))
            self._staying = []
            self._follow(edited=False)

    def check_parcel(self, where: str, parcel: Parcel) -> None:
        stored.check_parcel(where, parcel)

    def _load(self, state: State) -> None:
        self.wind.load(state["tiles"])
        self.wind.look_afresh()
        self._sealed.load(self._grid.cells, state["pockets"], state["runs"])
        self._in_tick = self._loads_known = False
