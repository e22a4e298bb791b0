"""A task as many environments, which step together in one batch of worlds."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from pixelcore.api.batch import WorldBatch
from pixelcore.core import checks
from pixelcore.gym import arguments
from pixelcore.gym.episodes import Episodes, Mask, Observation, ResetNeededError, TaskState
from pixelcore.gym.pictures import metadata_of, picture_of
from pixelcore.gym.task import Task

Infos = dict[str, Any]
_MODES = {mode.value.casefold(): mode for mode in AutoresetMode}


class TaskVectorEnv(VectorEnv[Observation, Any, NDArray[Any]]):
    """It gives what a `SyncVectorEnv` of `TaskEnv`s does, with no Python for each world."""

    metadata = metadata_of(Task) | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        task: Task | type[Task] | str,
        num_envs: int = 1,
        *,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        threads: int | None = None,
    ) -> None:
        self.num_envs = count = checks.integer("num_envs", num_envs, 1)
        self.render_mode = arguments.checked_render_mode(render_mode)
        self.autoreset_mode = _checked_mode(autoreset_mode)
        self._step_limit = arguments.checked_step_limit(max_episode_steps)
        self._episodes = episodes = Episodes(task, count, threads)
        self.metadata = metadata_of(episodes.task) | {"autoreset_mode": self.autoreset_mode}
        self.single_action_space = copy.deepcopy(episodes.task.action_space)
        self.single_observation_space = episodes.observation_space
        self.action_space = batch_space(self.single_action_space, count)
        self.observation_space = batch_space(self.single_observation_space, count)

    @property
    def worlds(self) -> WorldBatch:
        """The batch itself, in which each environment has the world of its own index."""
        return self._episodes.worlds

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, Infos]:
        """One seed gives environment `i` the seed `seed + i`. `options` may hold a `reset_mask`."""
        seeds = arguments.checked_seeds(seed, self.num_envs)
        mask = arguments.checked_reset_mask(options, self.num_envs)
        which = np.flatnonzero(mask)
        self._episodes.require_started(apart_from=which)
        super().reset(seed=seeds[0])
        if len(which):
            self._episodes.reset(which, [seeds[index] for index in which])
        return self._episodes.observe(), self._infos(mask)

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], Mask, Mask, Infos]:
        episodes, mode = self._episodes, self.autoreset_mode
        episodes.require_started()
        rows = (self.num_envs,)
        actions = arguments.checked_actions("actions", actions, self.single_action_space, rows)
        over = np.flatnonzero(np.logical_or(*self._endings()))
        if len(over) and mode == AutoresetMode.DISABLED:
            raise ResetNeededError(
                f"the episode of environment {over[0]} is over; reset it with a reset_mask"
            )
        # Episodes that are over take this step too, so that a task always acts on all worlds.
        rewards = episodes.step(actions)
        if len(over) and mode == AutoresetMode.NEXT_STEP:
            episodes.reset(over)
            rewards[over] = 0
        terminated, truncated = self._endings()
        observations, ended = episodes.observe(), terminated | truncated
        finals: Infos = {}
        if mode == AutoresetMode.SAME_STEP and ended.any():
            finals = self._finals(observations, ended)
            episodes.reset_within(observations, np.flatnonzero(ended))
        return observations, rewards, terminated, truncated, finals | self._infos()

    def render(self) -> Any:
        """A picture of each world."""
        if self.render_mode is None:
            return None
        return tuple(picture_of(self._episodes, index) for index in range(self.num_envs))

    def get_state(self, *, where: ArrayLike | None = None) -> list[TaskState]:
        """The state of each environment, or of those that a mask or indices choose."""
        return self._episodes.get_states(where)

    def set_state(
        self,
        states: TaskState | Sequence[TaskState],
        *,
        where: ArrayLike | None = None,
        seeds: ArrayLike | None = None,
    ) -> tuple[Observation, Infos]:
        """Takes a state for each one chosen, or one for all. `seeds` change the worlds' dice."""
        self._episodes.set_states(states, where, seeds)
        return self._episodes.observe(), self._infos()

    def _endings(self) -> tuple[Mask, Mask]:
        """Which episodes are terminated, and which truncated."""
        progress = self._episodes.progress
        return progress["terminated"].copy(), progress["steps"] >= self._step_limit

    def _infos(self, mask: Mask | None = None) -> Infos:
        mask = np.ones(self.num_envs, np.bool_) if mask is None else mask.copy()
        return {"is_success": self._episodes.succeeded & mask, "_is_success": mask}

    def _finals(self, observations: Observation, ended: Mask) -> Infos:
        last = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(ended).tolist():
            last[index] = {name: rows[index].copy() for name, rows in observations.items()}
        return {
            "final_obs": last,
            "_final_obs": ended.copy(),
            "final_info": self._infos(ended),
            "_final_info": ended.copy(),
        }


def _checked_mode(mode: Any) -> AutoresetMode:
    """It takes "SameStep" as Gymnasium does, and "same_step" too."""
    if isinstance(mode, AutoresetMode):
        return mode
    word = mode.replace("_", "").replace("-", "") if isinstance(mode, str) else mode
    return _MODES[checks.choice("autoreset_mode", word, _MODES)]
