"""All the subsystems of one world, wired together."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.events import EventQueue
from pixelcore.core.grid.grains import Grains
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.moves import Movable
from pixelcore.core.ids import Ids
from pixelcore.core.kernels import Kernels
from pixelcore.core.settings import Settings
from pixelcore.core.state import State, Stateful, detached
from pixelcore.rendering.painter import Painter
from pixelcore.runtime.history.snapshot import Snapshot
from pixelcore.runtime.streaming.outside import Outside
from pixelcore.systems.automaton.automaton import Automaton
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.bodies.travel import Travel
from pixelcore.systems.emitters.emitters import Emitters
from pixelcore.systems.hand.hands import Hands
from pixelcore.systems.hand.stores import Stores


class Simulation:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.tick = 0
        self.kernels = Kernels(settings.backend)
        self.events = EventQueue()
        size = settings.width, settings.height
        self.grid = Grid(
            size, settings.materials, settings.seed, settings.thread_count, self.kernels
        )
        self.grains = Grains()
        self.painter = Painter(self.grid, self.grains)
        self.outside = Outside()
        self.emitter_ids = Ids()
        self.emitters = Emitters(self.grid)
        self.body_ids = Ids()
        self.bodies = Bodies(self.grid, self.grains, self.events, self.body_ids, settings.physics)
        self.painter.paint_bodies = self.bodies.paint_colors
        self.hand_ids, self.store_ids = Ids(), Ids()
        self.stores = Stores(self.store_ids, settings.materials)
        self.hands = Hands(self.grid, self.bodies, self.stores, self.events)
        self.painter.prop_sources.append(self.hands.props)
        self.automaton = Automaton(
            self.grid, self.grains, self.events, self.after_change, self.push_bodies
        )

    def _parts(self) -> dict[str, Stateful]:
        """Everything with state, in the order in which it is restored."""
        return {
            "grid": self.grid,
            "grains": self.grains,
            "outside": self.outside,
            "events": self.events,
            "emitter_ids": self.emitter_ids,
            "emitters": self.emitters,
            "body_ids": self.body_ids,
            "bodies": self.bodies,
            "hand_ids": self.hand_ids,
            "store_ids": self.store_ids,
            "stores": self.stores,
            "hands": self.hands,
            "detail": self.hands.detail,
        }

    def capture(self) -> State:
        parts = {name: part.capture() for name, part in self._parts().items()}
        return {"tick": self.tick, "seed": self.settings.seed, **parts}

    def restore(self, state: State) -> None:
        if len(state["bodies"]["id"]):
            self.bodies.dynamics.port.claim()  # It can fail, so it comes before any change.
        self.tick = state["tick"]
        for name, part in self._parts().items():
            part.restore(state[name])

    def snapshot(self) -> Snapshot:
        branches = {name: ids.branches for name, ids in self.counters().items()}
        return Snapshot(self.tick, self.settings, detached(self.capture()), branches)

    def resume(self, snapshot: Snapshot) -> None:
        self.restore(snapshot._state)
        for name, ids in self.counters().items():
            ids.branches = snapshot._branches[name]
            ids.branch_at(ids.next)

    def movables(self) -> dict[str, Movable]:
        """The parts that must be told of a move of the window."""
        parts = {**self._parts(), "bodies": Travel(self.bodies, self.grid)}
        return {name: part for name, part in parts.items() if isinstance(part, Movable)}

    def reserve_physics(self) -> None:
        """For before a move of the window, which must not fail when bodies return."""
        if len(self.outside.away.get("bodies", ())):
            self.bodies.dynamics.port.claim()

    def close(self) -> None:
        """Frees physics, of which there can only be so many at once."""
        self.checkpoint()
        self.bodies.dynamics.port.close()

    def counters(self) -> dict[str, Ids]:
        """The parts that give out ids."""
        return {name: part for name, part in self._parts().items() if isinstance(part, Ids)}

    def checkpoint(self) -> None:
        """Drops whatever `capture` cannot hold, so that `at_checkpoint` is true."""
        self.bodies.checkpoint()

    def at_checkpoint(self) -> bool:
        """Whether a state captured now, once restored, runs on exactly as this simulation does."""
        return not self.bodies.dynamics.built

    def after_change(self, cuts: NDArray[np.int32]) -> None:
        """Follows every edit and every pass that can change what a cell is, before anything moves.

        `cuts` holds the x and y of each cell that stopped being terrain and has terrain beside it.
        """
        self.bodies.after_change(self.tick, cuts)

    def push_bodies(self, x: float, y: float, radius: float) -> None:
        """Throws the bodies that an explosion reaches."""
        self.bodies.push(self.tick, x, y, radius)

    def census(self) -> NDArray[np.int64]:
        """The amount of each material by id, apart from what is kept as a resource."""
        amounts: NDArray[np.int64] = self.kernels.grid.census(self.grid.cells)
        amounts += self.grains.census(len(amounts))
        amounts += self.bodies.table.census()
        return amounts
