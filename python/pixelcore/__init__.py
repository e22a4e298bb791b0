"""A falling-sand engine in which every pixel is simulated, rigid bodies included."""

from pixelcore.errors import PixelcoreError

__all__ = ["PixelcoreError"]
