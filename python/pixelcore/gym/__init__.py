"""Gymnasium environments. Importing this package registers them."""

from pixelcore.errors import MissingPackageError

try:
    import gymnasium  # noqa: F401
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
from pixelcore.gym.vector import TaskVectorEnv
from pixelcore.gym_registry import register_environments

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
