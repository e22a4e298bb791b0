"""The twin of cpp/rendering."""

from pixelcore.reference.rendering.drawing import draw

__all__ = ["draw"]
