"""The twin of cpp/characters."""

from pixelcore.reference.systems.characters.step import place, step
from pixelcore.reference.systems.characters.touching import touch

__all__ = ["place", "step", "touch"]
