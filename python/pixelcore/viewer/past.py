"""Undo and rewind. They reach across reloads of materials, each of which starts a new world."""

from typing import NamedTuple

from pixelcore.api.inspector import Inspector
from pixelcore.api.world import World
from pixelcore.core.checks import Point
from pixelcore.errors import BadValueError
from pixelcore.runtime.history.record import Moment
from pixelcore.viewer.time import HISTORY

_MAX_UNDOS = 256
_MAX_EARLIER_WORLDS = 16


class UndoStep(NamedTuple):
    """Just before an edit. `settings` and `camera` are the viewer's, which a moment lacks."""

    world: World
    moment: Moment
    settings: dict[str, object]
    camera: Point


class Past:
    def __init__(self, world: World) -> None:
        self.world = world
        # Oldest first. Each stands at the moment from which the next one went on.
        self._earlier: list[World] = []
        self._steps: list[UndoStep] = []

    def remember(self, step: UndoStep) -> None:
        self._steps = [*self._steps[-_MAX_UNDOS:], step]

    def go_on_in(self, successor: World) -> None:
        self._earlier.append(self.world)
        self.world = successor
        while self._earlier and (
            len(self._earlier) > _MAX_EARLIER_WORLDS
            or self._earlier[0].tick < successor.tick - HISTORY
        ):
            self._earlier.pop(0).close()

    def forget_earlier_worlds(self) -> None:
        while self._earlier:
            self._earlier.pop().close()

    def rewind(self, ticks: int) -> None:
        """It stops at the earliest tick in reach."""
        self._require_history()
        while ticks and self._earlier and self._earlier[-1].tick == self.world.tick:
            self._return_to_earlier_world()
        world = self.world
        world.rewind(min(ticks, world.tick - world.history[0]))
        self._steps = [s for s in self._steps if s.world is not world or s.moment < world.moment]

    def undo(self) -> UndoStep:
        """Goes back to just before the last edit."""
        self._require_history()
        step = self._steps[-1] if self._steps else None
        is_kept = step is not None and step.world in (*self._earlier, self.world)
        if not (step and is_kept and step.moment.tick in step.world.history):
            raise BadValueError("There is nothing recent enough to undo")
        step.world.seek(step.moment)
        while self.world is not step.world:
            self._return_to_earlier_world()
        return self._steps.pop()

    def _return_to_earlier_world(self) -> None:
        self._steps = [step for step in self._steps if step.world is not self.world]
        self.world.close()
        self.world = self._earlier.pop()

    def _require_history(self) -> None:
        if not Inspector(self.world).history:
            raise BadValueError(f"To go back in time, make the world with history={HISTORY}")
