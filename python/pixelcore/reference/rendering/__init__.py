"""The twin of cpp/render."""

from pixelcore.reference.render.drawing import draw

__all__ = ["draw"]
