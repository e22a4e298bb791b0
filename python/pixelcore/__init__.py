"""A falling-sand engine in which every pixel is simulated, rigid bodies included."""

from pixelcore.errors import PixelcoreError
from pixelcore.regions import Circle, Line, Rect

__all__ = ["Circle", "Line", "PixelcoreError", "Rect"]
