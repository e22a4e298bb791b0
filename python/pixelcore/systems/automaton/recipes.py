"""Runs the reactions that have conditions, effects or weights."""

from typing import TYPE_CHECKING

import numpy as np

from pixelcore.core.context import Context
from pixelcore.core.grid.body_cells import BodyCells
from pixelcore.core.hooks import Blast
from pixelcore.core.materials.recipes import Book

if TYPE_CHECKING:
    from pixelcore._native.recipes import Findings

_NO_WORDS = np.zeros((0, 2), np.uint32)


class Recipes:
    """Only a world whose set has such reactions has this."""

    def __init__(self, context: Context, book: Book) -> None:
        self._grid, self._hooks = context.grid, context.hooks
        self._kernels = context.grid.kernels.recipes
        self._book = self._kernels.Book(context.grid.cells, book)

    def find(self, tick: int, bodies: BodyCells) -> "Findings | None":
        """It must come before the plain reactions, which clear the marks that it reads."""
        grid, words = self._grid, _NO_WORDS
        if bodies.owner is not None:
            found = [words]
            self._hooks.recall_pixels(found)
            words = np.concatenate(found)
        # The planes are those of the memory and of electricity, once these have any.
        planes = vars(grid.planes)
        memory, charge = planes.get("memory"), planes.get("charge")
        findings: Findings | None = self._kernels.find(
            grid.cells, bodies, self._book, memory, words, charge, tick
        )
        return findings

    def apply(self, tick: int, findings: "Findings") -> list[Blast]:
        """Gives the blasts to set off."""
        hooks = self._hooks
        cuts, traded, memories, blasts = self._kernels.apply(
            self._grid.cells, hooks.body_cells(tick), self._book, findings, tick
        )
        if len(memories):
            hooks.remember(memories)
        if len(traded):
            hooks.traded(tick, traded)
        hooks.cells_changed(tick, cuts)
        return [Blast(*blast) for blast in blasts]
