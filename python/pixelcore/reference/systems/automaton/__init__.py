"""The twins of cpp/automaton: the same rules, with no sleeping, threads or vectors."""

from pixelcore.reference.automaton.blast import detonate, scatter, shatter
from pixelcore.reference.automaton.chemistry import burn, react
from pixelcore.reference.automaton.motion import move
from pixelcore.reference.automaton.particles import fly, settle
from pixelcore.reference.cells import Cells

__all__ = ["awake", "burn", "detonate", "fly", "move", "react", "scatter", "settle", "shatter"]


def awake(cells: Cells) -> bool:
    return True
