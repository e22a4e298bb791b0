"""Materials and their reactions, as data."""

from pixelcore.core.materials.library import Materials
from pixelcore.core.materials.material import Material

__all__ = ["Material", "Materials"]
