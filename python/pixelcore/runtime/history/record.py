"""What happened: keyframes, and the inputs between them, in bounded memory.

The first keyframe is where the record starts, and every input since then is in the log. So any
moment from there to `end` can be reached by restoring a keyframe and running on. Later keyframes
only make that quicker, and can be thinned freely.
"""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pixelcore.runtime.history.frames import Frame

LOG_BYTES = 64 * 2**20
KEYFRAME_BYTES = 128 * 2**20
MAX_KEYFRAMES = 256
# What Python needs to hold an input, apart from its arguments.
_INPUT_OVERHEAD = 320

_serials = itertools.count()


@dataclass(frozen=True, order=True, slots=True)
class Moment:
    """A place in a world's history, finer than a tick: it knows which edits have been made."""

    tick: int
    _inputs: int = field(default=0, repr=False)
    # No two inputs share a serial, so that of the latest tells one timeline from another.
    _serial: int = field(default_factory=lambda: next(_serials), repr=False)
    # Whether `focus` had been called, which is no input unless it moves the window.
    _focused: bool = field(default=True, repr=False, compare=False)

    def _at(self, tick: int) -> "Moment":
        return Moment(tick, self._inputs, self._serial)


class Input(NamedTuple):
    after: Moment
    command: Callable[..., Any]
    arguments: bytes

    @property
    def size(self) -> int:
        return len(self.arguments) + _INPUT_OVERHEAD


class Keyframe(NamedTuple):
    moment: Moment
    frame: Frame


class Record:
    """It is empty while a flood of inputs has pushed out the last keyframe."""

    def __init__(self, keyframe_bytes: Callable[[], int]) -> None:
        self.keyframes: list[Keyframe] = []
        self.log: list[Input] = []
        self.log_bytes = 0
        self._keyframe_bytes = keyframe_bytes

    def add_input(self, entry: Input) -> None:
        if self.keyframes:
            self.log.append(entry)
            self.log_bytes += entry.size
        while self.log_bytes > LOG_BYTES:
            self._forget_oldest()

    def add_keyframe(self, moment: Moment, frame: Frame, first_tick: int) -> None:
        """`first_tick` is the earliest that must stay in reach."""
        self.keyframes.append(Keyframe(moment, frame))
        while len(self.keyframes) > 1 and self.keyframes[1].moment.tick < first_tick:
            self._forget_oldest()
        while len(self.keyframes) > 2 and self._too_many_keyframes():
            del self.keyframes[min(range(1, len(self.keyframes) - 1), key=self._usefulness)]

    def drop_after(self, moment: Moment) -> None:
        kept = self._inputs_until(moment)
        self.log_bytes -= sum(entry.size for entry in self.log[kept:])
        del self.log[kept:]
        self.keyframes = [frame for frame in self.keyframes if frame.moment <= moment]

    def keyframe_before(self, moment: Moment) -> Keyframe:
        return self.keyframes[bisect_right(self.keyframes, moment, key=_moment_of) - 1]

    def inputs_between(self, start: Moment, end: Moment) -> list[Input]:
        return self.log[self._inputs_until(start) : self._inputs_until(end)]

    def next_input(self, moment: Moment) -> Input | None:
        index = self._inputs_until(moment)
        return self.log[index] if index < len(self.log) else None

    def end_of(self, tick: int) -> Moment:
        """The moment at `tick` when all of its inputs had been made."""
        return self._after(bisect_left(self.log, tick + 1, key=_tick_of))._at(tick)

    def holds(self, moment: Moment) -> bool:
        """Whether the inputs before `moment` were just those that the record has."""
        index = self._inputs_until(moment)
        if not 0 <= index <= len(self.log) or self._after(index)._serial != moment._serial:
            return False
        return index == len(self.log) or self.log[index].after.tick >= moment.tick

    def _after(self, inputs: int) -> Moment:
        return self.log[inputs - 1].after if inputs else self.keyframes[0].moment

    def _inputs_until(self, moment: Moment) -> int:
        return moment._inputs - self.keyframes[0].moment._inputs

    def _forget_oldest(self) -> None:
        later = self.keyframes[1:]
        gone = self._inputs_until(later[0].moment) if later else len(self.log)
        self.log_bytes -= sum(entry.size for entry in self.log[:gone])
        del self.log[:gone]
        self.keyframes = later

    def _too_many_keyframes(self) -> bool:
        return self._keyframe_bytes() > KEYFRAME_BYTES or len(self.keyframes) > MAX_KEYFRAMES

    def _usefulness(self, index: int) -> float:
        """The gap that a keyframe's loss would leave, which matters less the longer ago it is."""
        before, own, after = (frame.moment.tick for frame in self.keyframes[index - 1 : index + 2])
        return (after - before) / (self.keyframes[-1].moment.tick - own + 1)


def _moment_of(frame: Keyframe) -> Moment:
    return frame.moment


def _tick_of(entry: Input) -> int:
    return entry.after.tick
