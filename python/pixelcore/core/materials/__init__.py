"""Materials and their reactions, as data."""

from pixelcore.materials.library import Materials
from pixelcore.materials.material import Material

__all__ = ["Material", "Materials"]
