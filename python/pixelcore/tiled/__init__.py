"""Levels from the Tiled map editor."""

from pixelcore.errors import MissingPackageError

try:
    import pytiled_parser  # noqa: F401
    import zstandard  # noqa: F401
except ImportError as error:
    raise MissingPackageError(
        f"reading a Tiled map needs {error.name}; pip install 'pixelcore-engine[tiled]'"
    ) from error

from pixelcore.tiled.level import Level, load
from pixelcore.tiled.objects import LevelObject

__all__ = ["Level", "LevelObject", "load"]
