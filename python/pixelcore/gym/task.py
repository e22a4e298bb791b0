"""The rules of a task, written once over many worlds."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from pixelcore.api.batch import WorldBatch
from pixelcore.core.materials import Materials
from pixelcore.gym.levels import Levels

# A record for each world, with the fields that `Task.lay_out` named.
State = NDArray[np.void]


class Task(ABC):
    """Subclass it, and give the class or an instance to `TaskEnv` or `TaskVectorEnv`.

    Every array has a row for each world, and no row may depend on another. A task keeps nothing in
    itself: all that changes is in the worlds and in `state`, whose fields can be written to.
    """

    width: int = 64
    height: int = 64
    materials: Materials = Materials.default()
    fluids: str = "simple"
    # How many ticks pass in a step.
    ticks: int = 4
    # The score from which an episode is a success.
    enough: float = 1.0
    # For one world: a Discrete, a MultiDiscrete or a Box.
    action_space: spaces.Space[Any]

    @abstractmethod
    def lay_out(self, levels: Levels) -> Mapping[str, ArrayLike]:
        """Fills new levels, and gives the fields of their `state`, which keep these types."""

    @abstractmethod
    def act(self, worlds: WorldBatch, state: State, actions: NDArray[Any]) -> None:
        """Comes before the ticks of a step. It may be called once more after an episode's end."""

    @abstractmethod
    def score(self, worlds: WorldBatch, state: State) -> ArrayLike:
        """Comes after the ticks. The reward is the change in it, and it starts from 0."""

    @abstractmethod
    def observe(self, state: State) -> Sequence[ArrayLike]:
        """The columns of `observation["state"]`, which are clipped to lie from 0 to 1."""

    def is_over(self, state: State, succeeded: NDArray[np.bool_]) -> ArrayLike:
        """Which episodes are terminated now."""
        return succeeded

    def outlines(self, state: State) -> Iterable[tuple[ArrayLike, str]]:
        """Rects that `render` draws over the worlds, each with a colour."""
        return ()
