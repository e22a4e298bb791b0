"""Runs a task in a batch of worlds. The single and the vector environment are fronts for this."""

import pkgutil
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from pixelcore.api import rows
from pixelcore.api.batch import WorldBatch
from pixelcore.core import checks
from pixelcore.errors import BadTypeError, BadValueError, PixelcoreError
from pixelcore.gym.levels import Levels, Seeds, next_seeds
from pixelcore.gym.task import State, Task

Observation = dict[str, NDArray[Any]]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

# `seed` is that of the present level, from which the seed of the next one follows.
_PROGRESS = np.dtype(
    [("seed", np.uint64), ("steps", np.int64), ("score", np.float64), ("terminated", np.bool_)]
)


class ResetNeededError(PixelcoreError, gymnasium.error.ResetNeeded):
    """An environment has no episode to go on with."""


@dataclass(frozen=True, eq=False)
class TaskState:
    """What `get_state` gives and `set_state` takes, any number of times. It pickles."""

    _task: str
    _world: Any = field(repr=False)
    _state: State = field(repr=False)
    _progress: NDArray[np.void] = field(repr=False)


class NewLevels(NamedTuple):
    cells: NDArray[np.uint8]
    fields: Mapping[str, ArrayLike]


class Episodes:
    def __init__(self, task: Any, count: int, threads: int | None) -> None:
        self.task = task = _checked_task(task)
        self.worlds = WorldBatch(
            count,
            task.width,
            task.height,
            materials=task.materials,
            fluids=task.fluids,
            threads=threads,
        )
        count = len(self.worlds)
        # A sample level shows which fields the state has, and how much of it is observed.
        sample = self._lay_out(np.zeros(1, np.uint64)).fields
        columns = {name: np.asarray(column) for name, column in sample.items()}
        self.state = np.zeros(count, [(n, c.dtype, c.shape[1:]) for n, c in columns.items()])
        first = np.zeros(1, np.intp)
        self._write_fields(first, sample)
        self.observation_space = spaces.Dict(
            cells=spaces.Box(0, len(task.materials) - 1, (task.height, task.width), np.uint8),
            state=spaces.Box(0, 1, self._numbers(self.state[first]).shape[1:], np.float32),
        )
        self.progress = np.zeros(count, _PROGRESS)
        self.started = np.zeros(count, np.bool_)

    @property
    def succeeded(self) -> Mask:
        enough: Mask = self.progress["score"] >= self.task.enough
        return enough

    def require_started(self, apart_from: Indices | None = None) -> None:
        waiting = ~self.started
        if apart_from is not None:
            waiting[apart_from] = False
        if waiting.any():
            raise ResetNeededError("there is no episode yet; reset every environment first")

    def reset(self, which: Indices, seeds: Sequence[int | None] = ()) -> NDArray[np.uint8]:
        """Starts episodes, and gives their cells. One with no seed follows from the last."""
        latest = self.progress["seed"][which]
        for row in np.flatnonzero(~self.started[which]).tolist():
            latest[row] = secrets.randbits(64)
        for row, seed in enumerate(seeds):
            if seed is not None:
                latest[row] = seed % 2**64
        progress = np.zeros(len(which), _PROGRESS)
        progress["seed"] = new_seeds = next_seeds(latest)
        cells, fields = self._lay_out(new_seeds)
        self.worlds.reset(ids=cells, seeds=new_seeds, where=which)
        self._write_fields(which, fields)
        self.progress[which], self.started[which] = progress, True
        return cells

    def step(self, actions: NDArray[Any]) -> NDArray[np.float64]:
        """Gives the rewards."""
        task, progress = self.task, self.progress
        task.act(self.worlds, self.state, actions)
        self.worlds.step(task.ticks)
        before = progress["score"].copy()
        progress["score"] = task.score(self.worlds, self.state)
        progress["steps"] += 1
        progress["terminated"] = task.is_over(self.state, self.succeeded)
        rewards: NDArray[np.float64] = progress["score"] - before
        return rewards

    def observe(self) -> Observation:
        """New arrays, which nothing here writes to again."""
        return {"cells": self.worlds.read(), "state": self._numbers(self.state)}

    def reset_within(self, observation: Observation, which: Indices) -> None:
        """Starts episodes, and brings their rows of an observation up to date."""
        observation["cells"][which] = self.reset(which)
        observation["state"][which] = self._numbers(self.state[which])

    def get_states(self, where: Any) -> list[TaskState]:
        self.require_started()
        worlds, name = self.worlds.snapshot(where=where), _name_of(self.task)
        return [
            TaskState(name, world, self.state[[index]], self.progress[[index]])
            for world, index in zip(worlds, self._indices(where).tolist(), strict=True)
        ]

    def set_states(self, states: Any, where: Any, seeds: Any) -> None:
        states = list(states) if isinstance(states, list | tuple) else [states]
        for state in states:
            self._check_fits(state)
        which = self._indices(where)
        self.require_started(apart_from=which)
        self.worlds.restore([state._world for state in states], where=which, seeds=seeds)
        if states:
            self.state[which] = np.concatenate([state._state for state in states])
            self.progress[which] = np.concatenate([state._progress for state in states])
        self.started[which] = True

    def _check_fits(self, state: Any) -> None:
        if not isinstance(state, TaskState):
            raise BadTypeError(f"expected what get_state() gives, not {checks.shown(state)}")
        if state._task != (name := _name_of(self.task)):
            raise BadValueError(f"the state is of the task {state._task}, and this is {name}")
        if state._state.dtype != self.state.dtype:
            raise BadValueError(f"the state is of another version of {name}, with other fields")

    def _indices(self, where: Any) -> Indices:
        return rows.chosen(self.worlds._worlds, where, repeats=True).astype(np.intp)

    def _lay_out(self, seeds: Seeds) -> NewLevels:
        levels = Levels(seeds, self.task.width, self.task.height, self.task.materials)
        fields = self.task.lay_out(levels)
        if not isinstance(fields, Mapping):
            raise BadTypeError(f"lay_out must give a dict of arrays, not {checks.shown(fields)}")
        for name, column in fields.items():
            if np.shape(column)[:1] not in ((), (len(levels),)):
                raise BadValueError(
                    f"lay_out gave {name!r} the shape {np.shape(column)}; it must be one number,"
                    f" or have a row for each of the {len(levels)} levels"
                )
        return NewLevels(levels.ids, fields)

    def _write_fields(self, which: Indices, fields: Mapping[str, ArrayLike]) -> None:
        for name, column in fields.items():
            self.state[name][which] = column

    def _numbers(self, state: State) -> NDArray[np.float32]:
        columns = self.task.observe(state)
        numbers = np.empty((len(state), len(columns)), np.float32)
        for index, column in enumerate(columns):
            numbers[:, index] = column
        return numbers.clip(0, 1, out=numbers)


def _checked_task(task: Any) -> Task:
    """The registry names a task as "module:Class", so that listing it imports nothing."""
    if isinstance(task, str) and ":" in task:
        task = pkgutil.resolve_name(task)
    if isinstance(task, type) and issubclass(task, Task):
        task = task()
    if not isinstance(task, Task):
        raise BadTypeError(f"task must be a pixelcore.gym.Task, not {checks.shown(task)}")
    space = getattr(task, "action_space", None)
    if not isinstance(space, spaces.Discrete | spaces.MultiDiscrete | spaces.Box):
        raise BadTypeError(
            "a task's action_space must be a Discrete, a MultiDiscrete or a Box,"
            f" not {checks.shown(space)}"
        )
    checks.integer("a task's ticks", task.ticks, 0)
    return task


def _name_of(task: Task) -> str:
    return type(task).__qualname__
