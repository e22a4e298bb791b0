"""Gymnasium environments. Importing this package registers them."""

from pixelcore.errors import MissingPackageError

try:
    import gymnasium  # noqa: F401
except ImportError as error:
    raise MissingPackageError(
        "pixelcore.gym needs Gymnasium: install the gymnasium package, or the gym extra"
    ) from error

from pixelcore.gym.move_sand import MoveSand
from pixelcore.gym_registry import register_environments

__all__ = ["MoveSand"]

register_environments()
