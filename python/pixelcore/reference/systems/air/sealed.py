"""The gas that is sealed in, from tick to tick: the twin of cpp/air/sealed.cpp."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.air import MOST_GAS, POCKET, RUN
from pixelcore.core.grid.field import Records
from pixelcore.core.materials.airborne import CELL_OF_GAS
from pixelcore.reference.core.cells import Cells, spot_array
from pixelcore.reference.systems.air.pockets import find_pockets
from pixelcore.reference.systems.air.pools import balance

_BLAST_GAS = 3 * CELL_OF_GAS  # Times the radius squared, it about fills the blast's circle.


class Sealed:
    """`film` is the gas that a pool must not push aside. The twin has no use for `counts`."""

    def __init__(
        self, cells: Cells, traits: Records, counts: NDArray[np.uint32], endless: bool
    ) -> None:
        self._traits, self._endless = traits, endless
        self.load(cells, np.zeros(0, POCKET), np.zeros(0, RUN))

    def __len__(self) -> int:
        return len(self.pockets)

    def load(self, cells: Cells, pockets: Records, runs: Records) -> None:
        self.pockets, self.runs, self.film = pockets.copy(), runs.copy(), spot_array([])
        self._balanced = False

    def follow(self, cells: Cells, edited: bool) -> bool:
        """Brings the pockets up to date with the cells, all of which count as changed."""
        self.pockets, self.runs = find_pockets(
            cells, self._traits, self.pockets, self.runs, edited, self._endless
        )
        self._balanced = False
        return True

    def blast(self, cells: Cells, x: float, y: float, radius: float) -> None:
        """An explosion leaves gas behind in the pocket at its centre."""
        self.follow(cells, False)
        runs = self.runs
        at = (runs["y"] == y // 1) & (runs["left"] <= x) & (x < runs["right"])
        for number in runs["pocket"][at].tolist():
            pocket, gain = self.pockets[number], round(_BLAST_GAS * radius * radius)
            pocket["air"] = min(int(pocket["air"]) + gain, int(pocket["volume"]) * MOST_GAS)

    def balance(self, cells: Cells) -> bool:
        """Moves liquid in or out of pockets, and says whether any changed."""
        if self._balanced:
            return False
        before, self.pockets = self.pockets, self.pockets.copy()
        self.film, moved = balance(cells, self.pockets, self.runs, True)
        changed = moved or self.pockets.tobytes() != before.tobytes()
        self._balanced = not changed
        if moved:
            self.follow(cells, False)
            self.film, _ = balance(cells, self.pockets, self.runs, False)
        return changed
