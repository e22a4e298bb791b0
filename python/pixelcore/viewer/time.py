"""Runs a world at a fixed tick, whatever the frame rate, and takes it back."""

from collections.abc import Callable
from time import perf_counter

from pixelcore.api.inspector import Inspector
from pixelcore.api.world import World
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.errors import BadValueError
from pixelcore.runtime.history.record import Moment

HISTORY = 120 * TICKS_PER_SECOND
_SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4, 8)
_REWIND_SPEED = 2
_LONGEST_FRAME = 0.1
# Ticks that do not fit in this much of a frame are dropped, so that load cannot pile up.
_TICKING_SECONDS = 0.02
_MAX_UNDOS = 256


class Clock:
    """`tick` runs the world on by one."""

    def __init__(
        self, world: World, tick: Callable[[], None], now: Callable[[], float] = perf_counter
    ) -> None:
        self._world, self._tick, self._now = world, tick, now
        self.paused = False
        self.speed: float = 1
        # The share of the ticks that were due lately for which there was time.
        self.pace = 1.0
        self._owed = 0.0
        self._strokes: list[Moment] = []

    def toggle(self) -> None:
        self.paused = not self.paused

    def change_speed(self, steps: int) -> None:
        self.speed = _SPEEDS[min(max(_SPEEDS.index(self.speed) + steps, 0), len(_SPEEDS) - 1)]

    def step(self) -> None:
        self.paused = True
        self._tick()

    def run(self, seconds: float) -> None:
        if self.paused or not (due := self._due(seconds, self.speed)):
            return
        deadline, done = self._now() + _TICKING_SECONDS, 0
        while done < due and (not done or self._now() < deadline):
            self._tick()
            done += 1
        self.pace += (done / due - self.pace) * 0.05

    def rewind(self, seconds: float) -> None:
        self._require_history()
        ticks = self._due(seconds, self.speed * _REWIND_SPEED)
        self._world.rewind(min(ticks, self._world.tick - self._world.history[0]))
        self._strokes = [moment for moment in self._strokes if moment < self._world.moment]

    def begin_stroke(self) -> None:
        self._strokes = [*self._strokes[-_MAX_UNDOS:], self._world.moment]

    def undo(self) -> None:
        """Goes back to just before the last stroke."""
        self._require_history()
        if not self._strokes or self._strokes[-1].tick not in self._world.history:
            raise BadValueError("There is nothing recent enough to undo")
        self._world.seek(self._strokes.pop())

    def _due(self, seconds: float, speed: float) -> int:
        self._owed += min(seconds, _LONGEST_FRAME) * TICKS_PER_SECOND * speed
        # Rounding to the nearest keeps a jittery 60 frames a second at one tick each.
        due = max(round(self._owed), 0)
        self._owed -= due
        return due

    def _require_history(self) -> None:
        if not Inspector(self._world).has_history:
            raise BadValueError(f"To go back in time, make the world with history={HISTORY}")
