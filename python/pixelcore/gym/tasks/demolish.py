"""The task of destroying three towers with fire, acid and gunpowder."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from pixelcore.api.batch import WorldBatch
from pixelcore.core.materials import Materials
from pixelcore.gym.levels import Levels, rects
from pixelcore.gym.task import State, Task

_DOSES = ("fire", "acid", "gunpowder")
_BUDGET = 8
# A dose fills one square of a lattice.
_SQUARE = 4
_GROUND = 60
# Wood burns, clay dissolves, and glass does neither.
_WALLS = ("wood", "clay", "glass")
# A tower is two squares wide inside, and stands somewhere on a plot of its own.
_PLOT, _ROOM = 20, 2 * _SQUARE
_SKYLINE = _GROUND - 6 * _SQUARE


class Demolish(Task):
    """Towers of wood, clay and glass stand in any order, and each calls for its own means.

    An action is to wait, or to place fire, acid or gunpowder; and a column and a row. The score is
    the share of the towers' cells that no longer hold their material.
    """

    # A square of the usual gunpowder slumps too flat to go off.
    materials = Materials.default().add("gunpowder", critical_mass=4)
    action_space = spaces.MultiDiscrete([1 + len(_DOSES), 16, _GROUND // _SQUARE])
    ticks = 2
    enough = 0.5

    def lay_out(self, levels: Levels) -> dict[str, Any]:
        levels.fill((0, _GROUND, self.width, self.height), "bedrock")
        walls = np.array([self.materials[name].id for name in _WALLS])
        first, turn = levels.integers(0, 3), levels.integers(1, 3)
        for plot in range(len(_WALLS)):
            material = walls[(first + turn * plot) % len(_WALLS)]
            left = plot * _PLOT + _SQUARE * levels.integers(1, 4)
            top = _GROUND - _SQUARE * levels.integers(3, 6)
            levels.fill(rects(left - 1, top - 1, _ROOM + 2, _GROUND - top + 1), material)
            levels.fill(rects(left, top, _ROOM, _GROUND - top), "air")
            shelf = top + _SQUARE * levels.integers(1, (_GROUND - top) // _SQUARE - 1)
            levels.fill(rects(left, shelf, _ROOM, 1), material)
        plan = levels.ids[:, _SKYLINE:_GROUND]
        size = np.count_nonzero(plan, axis=(1, 2))
        return {"plan": plan, "size": size, "doses": _BUDGET, "destroyed": 0.0}

    def act(self, worlds: WorldBatch, state: State, actions: NDArray[Any]) -> None:
        (placing,) = ((actions[:, 0] != 0) & (state["doses"] > 0)).nonzero()
        if not len(placing):
            return
        state["doses"][placing] -= 1
        dose, column, row = actions[placing].T
        squares = worlds.read().reshape(len(state), -1, _SQUARE, self.width // _SQUARE, _SQUARE)
        solid = np.array([material.state == "solid" for material in self.materials])
        fits = ~solid[squares[placing, row, :, column]].any(axis=(1, 2))
        ids = np.array([self.materials[name].id for name in _DOSES])[dose - 1]
        places = rects(column * _SQUARE, row * _SQUARE, _SQUARE, _SQUARE)
        worlds.fill(places[fits], ids[fits], where=placing[fits])

    def score(self, worlds: WorldBatch, state: State) -> NDArray[Any]:
        plan, cells = state["plan"], worlds.read()[:, _SKYLINE:_GROUND]
        state["destroyed"] = np.count_nonzero((cells != plan) & (plan != 0), axis=(1, 2))
        state["destroyed"] /= state["size"]
        return state["destroyed"]

    def is_over(self, state: State, succeeded: NDArray[np.bool_]) -> Any:
        """Success does not end an episode, since more can always be destroyed."""
        return np.equal(state["destroyed"], 1)

    def observe(self, state: State) -> list[NDArray[Any]]:
        return [state["doses"] / _BUDGET, state["destroyed"]]
