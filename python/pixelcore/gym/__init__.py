"""Gymnasium environments. Importing this package registers them."""

from pixelcore.errors import MissingPackageError

try:
    import gymnasium
except ImportError as error:
    raise MissingPackageError(
        "pixelcore.gym needs Gymnasium: install the gymnasium package, or the gym extra"
    ) from error

from pixelcore.gym.episodes import TaskState
from pixelcore.gym.level import Levels, rects
from pixelcore.gym.move_sand import MoveSand
from pixelcore.gym.single import TaskEnv
from pixelcore.gym.task import Task
from pixelcore.gym.tasks.build_channel import BuildChannel
from pixelcore.gym.tasks.demolish import Demolish
from pixelcore.gym.tasks.push_sand import PushSand
from pixelcore.gym_registry import register_environments

# MoveSand has always run on Gymnasium 1.0, which lacks what the vector environment needs.
if hasattr(gymnasium.vector, "AutoresetMode"):
    from pixelcore.gym.vector import TaskVectorEnv
else:

    def TaskVectorEnv(*_: object, **__: object) -> None:  # type: ignore[no-redef]
        raise MissingPackageError("the vector environment of a task needs Gymnasium 1.1 or later")


__all__ = [
    "BuildChannel",
    "Demolish",
    "Levels",
    "MoveSand",
    "PushSand",
    "Task",
    "TaskEnv",
    "TaskState",
    "TaskVectorEnv",
    "rects",
]

register_environments()
