"""Keeps the plane of charge: a cell is charged while conductors join it to a battery.

It is worked out at the end of each tick. Relays, heaters and reactions go by it in the next one.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.context import Context
from pixelcore.core.forms import ListOf, Maybe, whole
from pixelcore.core.grid.moves import Move, Parcel
from pixelcore.core.grid.planes import Plane
from pixelcore.core.materials.circuitry import Charge, compile_circuitry
from pixelcore.core.part import Part
from pixelcore.core.stages import Stage, Work
from pixelcore.core.state import State
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.bodies.columns import LARGEST_BODY, Column

if TYPE_CHECKING:
    from pixelcore._native.machines import MachineTiles, Network

PLANE = Plane("charge", np.uint8, limits=(Charge.NONE, max(Charge)))
# The places in a body's own grid of the charged pixels that control a relay.
CONTROLS = Column("charged_controls", Maybe(ListOf(whole(0, LARGEST_BODY**2 - 1), tuple)))


class Circuits(Part):
    """All its state is in the plane and the column."""

    name = "circuits"

    def __init__(self, context: Context, bodies: Bodies, tiles: "MachineTiles") -> None:
        self._grid, self._bodies = context.grid, bodies
        self._grid.add_plane(PLANE)
        self._controls = bodies.add_column(CONTROLS)
        self._network: Network | None = None
        if any(material.battery for material in self._grid.materials):
            tables = compile_circuitry(self._grid.materials)
            self._network = self._grid.kernels.machines.Network(tiles, *tables)
            self._conducts = tables.roles.astype(np.bool_)

    def charged(self, part: Any) -> NDArray[np.bool_] | bool:
        """For a slice of the window. A wire that an edit has just replaced does not count."""
        planes = self._grid.planes
        if not self._network or PLANE not in planes.in_use:
            return False
        conducts = self._conducts[planes.window("material")[part]]
        charged: NDArray[np.bool_] = conducts & (planes.window(PLANE.name)[part] != Charge.NONE)
        return charged

    def work(self) -> Work:
        return {Stage.READBACK: self._update} if self._network else {}

    def restore(self, state: State) -> None:
        self._start_afresh()

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        self._start_afresh()

    def _update(self, tick: int) -> None:
        grid, network, arrays = self._grid, self._network, self._bodies.arrays
        assert network
        if not hasattr(grid.planes, PLANE.name):
            if not self._controls and not network.finds_battery(grid.cells, arrays):
                return
            grid.writable(PLANE.name)
        for body, pixels in network.update(grid.cells, arrays, self._controls).items():
            self._bodies[body][CONTROLS.name] = tuple(pixels) or None

    def _start_afresh(self) -> None:
        if self._network:
            self._network.forget()
        elif PLANE in self._grid.planes.in_use:
            # The file was saved with other materials, and nothing would ever take its charge away.
            self._grid.writable(PLANE.name)[:] = Charge.NONE
