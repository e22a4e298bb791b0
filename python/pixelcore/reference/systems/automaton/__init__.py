"""The twins of cpp/automaton: the same rules, with no sleeping, threads or vectors."""

from pixelcore.reference.core.cells import Cells
from pixelcore.reference.systems.automaton.blast import aim, detonate, scatter, shatter
from pixelcore.reference.systems.automaton.chemistry import burn, react
from pixelcore.reference.systems.automaton.flight import fly
from pixelcore.reference.systems.automaton.motion import move
from pixelcore.reference.systems.automaton.reserve import FullPools, settle

__all__ = [
    "FullPools",
    "aim",
    "any_marked",
    "awake",
    "burn",
    "detonate",
    "fly",
    "move",
    "react",
    "scatter",
    "settle",
    "shatter",
]


def awake(cells: Cells) -> bool:
    """Whether a tick may change anything. The twins never sleep."""
    return True


def any_marked(cells: Cells, marks: int) -> bool:
    """Whether any tile has one of these marks."""
    return bool((cells.planes.tiles & marks).any())
