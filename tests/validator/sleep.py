"""No sleeping tile could change: a scratch copy with all awake must do just as the world does.

The copy is made anew in each tick, after physics, which a copy could not repeat. Restoring a state
sets every mark, and drops all else that lets a part skip work.
"""

from dataclasses import replace

import numpy as np

from pixelcore.core.stages import Stage
from pixelcore.core.state import detached
from pixelcore.runtime.simulation import Simulation
from validator.violation import require

_FIRST = Stage.BLIT
_STAGES = list(Stage)[list(Stage).index(_FIRST) :]
# The wake marks of cpp/grid/cells.hpp. A pass clears its own, and sets it again wherever the dice
# could have gone another way. These are the ones that a stage clears, on even and on odd ticks.
_FALL, _FLOW, _PRESSURE, _HEAT, _REACTIONS = (1 << bit for bit in range(5))
_WAKE_MARKS = {
    Stage.MOTION: (_FALL | _FLOW, _FALL | _FLOW | _PRESSURE),
    Stage.CHEMISTRY: (_REACTIONS | _HEAT, _REACTIONS),
}


class WakefulCopy:
    def __init__(self, sim):
        self._sim = sim
        # With no physics, it takes none of the few Box2D worlds that a process can have.
        self._copy = Simulation(replace(sim.settings, physics=None, threads=1))

    def before(self, stage):
        if stage == _FIRST:
            self._copy.restore(detached(self._sim.capture()))

    def after(self, stage, tick):
        if stage not in _STAGES:
            return
        for work in self._copy.parts.work[stage]:
            work(tick)
        own, wakeful = _matter(self._sim), _matter(self._copy)
        require(own.keys() == wakeful.keys(), "something slept that would have changed a plane")
        for name, array in own.items():
            fault = f"something slept that would have changed the {name}"
            require(array.shape == wakeful[name].shape, fault)
            require(array == wakeful[name], fault)
        if stage == Stage.READBACK:
            napping = self._sim.characters._stamps != 0
            own, wakeful = (each.characters.rows[napping] for each in (self._sim, self._copy))
            require(own == wakeful, "a character slept that would have moved")
        if stage in _WAKE_MARKS:
            needed = self._copy.grid.planes.tiles & _WAKE_MARKS[stage][tick % 2]
            require(needed & ~_visited(self._sim) == 0, "a tile sleeps that could change by chance")


def _matter(sim):
    grains = {"flying grains": sim.grains.flying, "reserve": sim.grains.reserve}
    planes = {f"{name} plane": plane for name, plane in sim.grid.read().items()}
    kept = sim.bodies._table.sparse["memory"]
    memories = {f"memories of body {body}": rows for body, rows in kept.items()}
    controls = sorted(sim.bodies._table.sparse["charged_controls"].items())
    memories["charged controls"] = np.array([(b, p) for b, pixels in controls for p in pixels])
    return planes | grains | memories | {"pixels": sim.bodies._table._packed().view(np.uint64)}


def _visited(sim):
    """The marks of each tile and its neighbours, since a pass visits those too."""
    tiles = np.pad(sim.grid.planes.tiles, 1)
    rows = tiles[:-2] | tiles[1:-1] | tiles[2:]
    return rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]
