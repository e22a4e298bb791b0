"""The bodies that physics has, and the making of their entries and colliders."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grid import Grid
from pixelcore.core.materials import Materials
from pixelcore.systems.bodies.seats import fit_lids
from pixelcore.systems.bodies.table import Table
from pixelcore.systems.physics.port import ENTRY, Collider, Physics

# Physics is spared a body whose centre is this far outside the window.
_FAR = 1024


class Roster:
    def __init__(self, grid: Grid, table: Table) -> None:
        self._grid, self._table = grid, table
        self._surfaces = _surfaces_of(grid.materials)
        self.sent: set[int] = set()
        # Each follows from a body's pixels, and is kept until the body is reshaped.
        self.colliders: dict[int, Collider] = {}
        self.imposed_groups: dict[int, int] = {}
        # Physics only compares groups, so which number a name gets changes nothing.
        self._group_numbers: dict[int | str, int] = {}

    def forget(self) -> None:
        """For when physics is cleared."""
        self.sent.clear()
        self._group_numbers.clear()

    def is_far(self, x: float, y: float) -> bool:
        width, height = self._grid.width, self._grid.height
        return abs(x - width / 2) >= width / 2 + _FAR or abs(y - height / 2) >= height / 2 + _FAR

    def send_all(self, physics: Physics) -> None:
        """A worn body gets the collider of its pixels, but keeps its mass for now."""
        table = self._table
        for row in np.flatnonzero(table.rows["wear"]).tolist():
            self.colliders.pop(table.ids[row], None)
        self.send(physics, list(range(len(table.ids))))

    def send(self, physics: Physics, rows: list[int]) -> None:
        grid, table = self._grid, self._table
        entries = np.zeros(len(rows), ENTRY)
        bodies, far, lids = grid.kernels.bodies.call_roll(
            grid.cells, table.arrays, rows, self._surfaces, _FAR, entries
        )
        if far:
            entries = entries[: len(bodies)]
            for row in far:
                self.withdraw(physics, table.ids[row])
        if groups := table.sparse["own_group"]:
            entries["group"] = [self._number_of(groups.get(body)) for body in bodies]
        if upright := table.sparse["upright"]:
            entries["upright"] = _gathered(upright, bodies)
        if self.imposed_groups:
            entries["imposed_group"] = _gathered(self.imposed_groups, bodies)
        known = self.colliders.get
        colliders = [known(body) or self._outline(body) for body in bodies]
        if lids:
            records = table.rows[table.rows["id"].searchsorted(entries["id"][lids])]
            fit_lids(lids, records, entries, colliders)
        physics.set_bodies(entries, colliders)
        self.sent.update(bodies)

    def withdraw(self, physics: Physics, body: int) -> None:
        if body in self.sent:
            self.sent.remove(body)
            physics.remove_body(body)

    def _outline(self, body: int) -> Collider:
        table = self._table
        made: Collider = self._grid.kernels.bodies.collider(table.arrays, table.row_of(body))
        self.colliders[body] = made
        return made

    def _number_of(self, group: int | str | None) -> int:
        numbers = self._group_numbers
        return 0 if group is None else numbers.setdefault(group, len(numbers) + 1)


def _gathered(values: Mapping[int, int], bodies: list[int]) -> NDArray[np.intp]:
    """The value of each body, or 0."""
    return np.fromiter(map(values.get, bodies, repeat(0)), np.intp, len(bodies))


@lru_cache(maxsize=8)
def _surfaces_of(materials: Materials) -> NDArray[np.float64]:
    """Friction and bounce for each value of a byte. Worlds of one set of materials share it."""
    surfaces = np.zeros((256, 2))
    surfaces[: len(materials)] = [(each.friction, each.bounce) for each in materials]
    return surfaces
