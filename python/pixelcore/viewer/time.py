"""Runs a world at a fixed tick, whatever the frame rate."""

from collections.abc import Callable
from time import perf_counter

from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.viewer.steps import stepped

HISTORY = 120 * TICKS_PER_SECOND
_SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4, 8)
_REWIND_SPEED = 2
_LONGEST_FRAME = 0.1
# Ticks that do not fit in this much of a frame are dropped, so that load cannot pile up.
_TICKING_SECONDS = 0.02


class Clock:
    """`tick` runs the world on by one."""

    def __init__(self, tick: Callable[[], object], now: Callable[[], float] = perf_counter) -> None:
        self._tick, self._now = tick, now
        self.paused = False
        self.speed: float = 1
        # The share of the ticks that were due lately for which there was time.
        self.pace = 1.0
        self._owed = 0.0

    def toggle(self) -> None:
        self.paused = not self.paused

    def change_speed(self, steps: int) -> None:
        self.speed = stepped(_SPEEDS, self.speed, steps)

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

    def ticks_to_rewind(self, seconds: float) -> int:
        return self._due(seconds, self.speed * _REWIND_SPEED)

    def _due(self, seconds: float, speed: float) -> int:
        self._owed += min(seconds, _LONGEST_FRAME) * TICKS_PER_SECOND * speed
        # Rounding to the nearest keeps a jittery 60 frames a second at one tick each.
        due = max(round(self._owed), 0)
        self._owed -= due
        return due
