"""The task of blowing a heap of sand into a pit."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from pixelcore.api.batch import WorldBatch
from pixelcore.gym.levels import Levels, rects
from pixelcore.gym.task import State, Task

_PIT_WIDTH, _PIT_DEPTH, _DRAIN_WIDTH = 12, 14, 6
_GUST_WIDTH, _GUST_HEIGHT, _STRIDE = 16, 12, 2
# What a gust adds to the sand's velocity, in cells a second.
_SIDEWAYS, _UPWARD = 12, 45


class PushSand(Task):
    """A blower runs along the floor. The heap lies between the goal and a drain, which loses sand.

    An action is to go left, stay or go right; and to blow left, rest or blow right. The score is
    the share of the sand that lies in the goal.
    """

    action_space = spaces.MultiDiscrete([3, 3])
    enough = 0.8

    def lay_out(self, levels: Levels) -> dict[str, Any]:
        floor, rows = levels.integers(36, 49), levels.integers(7, 10)
        heap = _DRAIN_WIDTH + rows + levels.integers(3, 8)
        goal = levels.integers(heap + rows + 12, self.width - _PIT_WIDTH)
        kerb = levels.integers(heap + rows + 2, goal - 1)
        levels.fill(rects(_DRAIN_WIDTH, floor, self.width, self.height), "bedrock")
        levels.fill(rects(goal + _PIT_WIDTH, 0, self.width, floor), "bedrock")
        levels.fill(rects(goal, floor, _PIT_WIDTH, _PIT_DEPTH), "air")
        kerb_height = levels.integers(0, 3)
        levels.fill(rects(kerb, floor - kerb_height, 2, kerb_height), "bedrock")
        for row in range(1, 10):
            # A heap with fewer rows than this gets a rect of no height.
            levels.fill(rects(heap - row, floor - rows + row - 1, 2 * row, row <= rows), "sand")

        mirrored = levels.integers(0, 2) == 1
        levels.ids[mirrored] = levels.ids[mirrored, :, ::-1]
        return {
            "blower": np.where(mirrored, self.width - heap, heap) + levels.integers(-8, 9),
            "goal": np.where(mirrored, self.width - goal - _PIT_WIDTH, goal),
            "floor": floor,
            "sand": rows * (rows + 1),
            "delivered": 0.0,
            "lost": 0.0,
        }

    def act(self, worlds: WorldBatch, state: State, actions: NDArray[Any]) -> None:
        move, blow = actions.T - 1
        state["blower"] = (state["blower"] + _STRIDE * move).clip(0, self.width)
        blowing = blow != 0
        velocities = np.column_stack((blow * _SIDEWAYS, np.full_like(blow, -_UPWARD)))
        worlds.push(_gust(state)[blowing], velocities[blowing], where=blowing)
        # A fill wakes what it touches, so it is kept for the worlds that need it.
        drain = 0, self.height - 1, self.width, 1
        worlds.fill(drain, "air", where=worlds.count("sand", drain) > 0)

    def score(self, worlds: WorldBatch, state: State) -> NDArray[Any]:
        state["delivered"] = worlds.count("sand", _goal(state)) / state["sand"]
        state["lost"] = 1 - worlds.count("sand") / state["sand"]
        return state["delivered"]

    def is_over(self, state: State, succeeded: NDArray[np.bool_]) -> Any:
        return succeeded | (1 - state["lost"] < self.enough)

    def observe(self, state: State) -> list[NDArray[Any]]:
        return [
            state["blower"] / self.width,
            (state["goal"] + _PIT_WIDTH / 2) / self.width,
            state["floor"] / self.height,
            state["delivered"],
            state["lost"],
        ]

    def outlines(self, state: State) -> list[tuple[NDArray[Any], str]]:
        return [(_goal(state), "#50e070"), (_gust(state), "#ffffff")]


def _goal(state: State) -> NDArray[Any]:
    return rects(state["goal"], state["floor"], _PIT_WIDTH, _PIT_DEPTH)


def _gust(state: State) -> NDArray[Any]:
    left = state["blower"] - _GUST_WIDTH // 2
    return rects(left, state["floor"] - _GUST_HEIGHT, _GUST_WIDTH, _GUST_HEIGHT)
