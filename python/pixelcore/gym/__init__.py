"""Gymnasium environments. Importing this package registers them."""

from pixelcore.errors import MissingPackageError

try:
    import gymnasium
except ImportError as error:
    raise MissingPackageError(
        "pixelcore.gym needs Gymnasium: install the gymnasium package, or the gym extra"
    ) from error

from pixelcore.gym.levels import rects
from pixelcore.gym.move_sand import MoveSand
from pixelcore.gym.single import TaskEnv
from pixelcore.gym.task import Task
from pixelcore.gym_registry import register_environments

# MoveSand has always run on Gymnasium 1.0, which lacks what the vector environment needs.
if hasattr(gymnasium.vector, "AutoresetMode"):
    from pixelcore.gym.vector import TaskVectorEnv
else:

    def TaskVectorEnv(*_: object, **__: object) -> None:  # type: ignore[no-redef]
        raise MissingPackageError("the vector environment of a task needs Gymnasium 1.1 or later")


__all__ = ["MoveSand", "Task", "TaskEnv", "TaskVectorEnv", "rects"]

register_environments()
