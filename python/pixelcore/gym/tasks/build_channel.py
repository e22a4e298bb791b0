"""The task of drawing walls that lead water to a cup."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from pixelcore.api.batch import WorldBatch
from pixelcore.gym.levels import Levels, rects
from pixelcore.gym.task import State, Task

_WALLS = 4
# A wall is a stair of this many treads, each of which runs two cells and drops one.
_TREADS = 8
# Walls start on a lattice, which lies between the spout and the cup.
_PITCH, _FIRST_ROW = 2, 6
_CUP_WIDTH, _CUP_DEPTH, _CUP_TOP = 12, 12, 48
_FULL_CUP = 72
_SPOUT_WIDTH, _SPOUT_DEPTH = 2, 2


class BuildChannel(Task):
    """Water runs from a spout all the time, and what misses the cup drains away.

    An action is to wait, or to draw a wall that slopes down to the left or to the right; and the
    column and row of its upper end. The score is how full the cup is.
    """

    action_space = spaces.MultiDiscrete([3, 32, 16])
    ticks = 2

    def lay_out(self, levels: Levels) -> dict[str, Any]:
        spout = levels.integers(6, 24)
        cup = levels.integers(spout + 12, self.width - _CUP_WIDTH - 1)
        pillar, top = levels.integers(spout + 4, cup - 4), levels.integers(38, 52)
        levels.fill(rects(pillar, top, 3, self.height - 1 - top), "bedrock")
        levels.fill(rects(spout - 1, 0, _SPOUT_WIDTH + 2, _SPOUT_DEPTH + 1), "bedrock")
        levels.fill(rects(spout, 1, _SPOUT_WIDTH, _SPOUT_DEPTH), "air")
        levels.fill(rects(cup - 1, _CUP_TOP, _CUP_WIDTH + 2, _CUP_DEPTH + 1), "glass")
        levels.fill(rects(cup, _CUP_TOP, _CUP_WIDTH, _CUP_DEPTH), "air")

        mirrored = levels.integers(0, 2) == 1
        levels.ids[mirrored] = levels.ids[mirrored, :, ::-1]
        return {
            "spout": np.where(mirrored, self.width - spout - _SPOUT_WIDTH, spout),
            "cup": np.where(mirrored, self.width - cup - _CUP_WIDTH, cup),
            "walls": _WALLS,
            "fullness": 0.0,
        }

    def act(self, worlds: WorldBatch, state: State, actions: NDArray[Any]) -> None:
        (drawing,) = ((actions[:, 0] != 0) & (state["walls"] > 0)).nonzero()
        if len(drawing):
            state["walls"][drawing] -= 1
            kind, column, row = actions[drawing].T[..., None]
            way, tread = np.where(kind == 1, -1, 1), np.arange(_TREADS)
            x, y = (column + way * tread) * _PITCH, _FIRST_ROW + row * _PITCH + tread
            treads = rects(x, y, _PITCH, 2).reshape(-1, 4)
            worlds.fill(treads, "brick", where=drawing.repeat(_TREADS))
        worlds.fill(rects(state["spout"], 1, _SPOUT_WIDTH, _SPOUT_DEPTH), "water")
        worlds.fill((0, self.height - 1, self.width, 1), "air")

    def score(self, worlds: WorldBatch, state: State) -> NDArray[Any]:
        state["fullness"] = np.minimum(worlds.count("water", _cup(state)) / _FULL_CUP, 1)
        return state["fullness"]

    def observe(self, state: State) -> list[NDArray[Any]]:
        return [
            (state["spout"] + _SPOUT_WIDTH / 2) / self.width,
            (state["cup"] + _CUP_WIDTH / 2) / self.width,
            state["walls"] / _WALLS,
            state["fullness"],
        ]

    def outlines(self, state: State) -> list[tuple[NDArray[Any], str]]:
        rows = _FULL_CUP // _CUP_WIDTH
        return [(rects(state["cup"], _CUP_TOP + _CUP_DEPTH - rows, _CUP_WIDTH, rows), "#50e070")]


def _cup(state: State) -> NDArray[Any]:
    return rects(state["cup"], _CUP_TOP, _CUP_WIDTH, _CUP_DEPTH)
