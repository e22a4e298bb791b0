"""A task as one environment."""

import copy
from typing import Any

import gymnasium
import numpy as np

from pixelcore.api.world import World
from pixelcore.gym import arguments
from pixelcore.gym.episodes import Episodes, Observation, TaskState
from pixelcore.gym.pictures import metadata_of, picture_of
from pixelcore.gym.task import Task

Info = dict[str, Any]


class TaskEnv(gymnasium.Env[Observation, Any]):
    """A task as one environment. It never truncates: `gymnasium.make` adds a wrapper for that."""

    metadata = metadata_of(Task)

    def __init__(self, task: Task | type[Task] | str, render_mode: str | None = None) -> None:
        self.render_mode = arguments.checked_render_mode(render_mode)
        self._episodes = episodes = Episodes(task, 1, threads=1)
        self.metadata = metadata_of(episodes.task)
        # A space has dice of its own, which environments must not share.
        self.action_space = copy.deepcopy(episodes.task.action_space)
        self.observation_space: gymnasium.Space[Any] = episodes.observation_space

    @property
    def world(self) -> World:
        """A copy of the episode's world."""
        return self._episodes.worlds.world(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=(seed := arguments.checked_seed(seed)))
        if seed is None and not self._episodes.started.all():
            # Gymnasium's own seed is -1 if the user has assigned a generator.
            seed = self.np_random_seed
            seed = seed if seed >= 0 else int(self.np_random.integers(2**63))
        self._episodes.reset(np.zeros(1, np.intp), [seed])
        return self._observe()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        episodes = self._episodes
        episodes.require_started()
        actions = arguments.checked_actions("action", action, self.action_space, ())[None]
        reward = episodes.step(actions).item()
        observation, info = self._observe()
        return observation, reward, episodes.progress["terminated"].item(), False, info

    def render(self) -> Any:
        return picture_of(self._episodes, 0) if self.render_mode else None

    def get_state(self) -> TaskState:
        """All that decides the rest of this episode, and the levels after it."""
        return self._episodes.get_states(None)[0]

    def set_state(self, state: TaskState, *, seed: int | None = None) -> tuple[Observation, Info]:
        """Takes a state from any environment of this task. A `seed` changes the world's dice."""
        self._episodes.set_states([state], None, arguments.checked_seed(seed))
        return self._observe()

    def _observe(self) -> tuple[Observation, Info]:
        observation = {name: rows[0] for name, rows in self._episodes.observe().items()}
        return observation, {"is_success": self._episodes.succeeded.item()}
