"""What happened: keyframes, and the inputs between them, in bounded memory.

The first keyframe is where the record starts, and every input since then is in the log. So any
moment from there to `end` can be reached by restoring a keyframe and running on. Later keyframes
only make that quicker, and can be thinned freely.
"""

import itertools
from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from pixelcore.runtime.history.frames import Frame

LOG_BYTES = 64 * 2**20
KEYFRAME_BYTES = 128 * 2**20
MAX_KEYFRAMES = 512
# A stretch is long, as thinning leaves it, with this many times the work that it should have.
_LONG = 1.6
# After a rewind, a keyframe in the future is worth as much as one this many times further back.
_FUTURE_DISTANCE = 16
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

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            """Pickles of the first release lack the last field."""
            return True if name == "_focused" else object.__getattribute__(self, name)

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
    # The seconds that the ticks and inputs before it took, from some start.
    work: float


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

    def add_keyframe(self, keyframe: Keyframe, first_tick: int, present: int) -> None:
        """`first_tick` must stay in reach. Thinning spares what is near the `present` tick."""
        insort(self.keyframes, keyframe, key=_moment_of)
        while len(self.keyframes) > 1 and self.keyframes[1].moment.tick < first_tick:
            self._forget_oldest()
        while len(self.keyframes) > 2 and self._too_many_keyframes():
            usefulness = partial(self._usefulness, keyframe.moment.tick, present)
            del self.keyframes[min(range(1, len(self.keyframes) - 1), key=usefulness)]

    def drop_after(self, moment: Moment) -> None:
        kept = self._inputs_until(moment)
        self.log_bytes -= sum(entry.size for entry in self.log[kept:])
        del self.log[kept:]
        self.keyframes = [frame for frame in self.keyframes if frame.moment <= moment]

    def keyframe_before(self, moment: Moment) -> Keyframe:
        return self.keyframes[self._stretch_of(moment)]

    def work_until(self, moment: Moment, end: Moment, work_at_end: float) -> float:
        """An estimate, which takes all ticks between two keyframes to be alike."""
        first, *later = self.keyframes[self._stretch_of(moment) :][:2]
        last, work = (later[0].moment, later[0].work) if later else (end, work_at_end)
        share = (moment.tick - first.moment.tick) / max(last.tick - first.moment.tick, 1)
        return first.work + share * (work - first.work)

    def stops_before(self, moment: Moment, gap: float) -> list[Moment]:
        """Where keyframes are missing on the way to a moment, if it lies in a long stretch."""
        stops = self._stops(self._stretch_of(moment), gap, gap)
        return [self.end_of(tick) for tick in stops if tick < moment.tick]

    def stop_to_prepare(self, moment: Moment, gap: float, seconds: float) -> Moment | None:
        """The next keyframe to make, `seconds` into a long stretch that rewinds will soon reach."""
        own = self._stretch_of(moment)
        for index in reversed(range(own)):
            first, last = self.keyframes[index : index + 2]
            if stops := self._stops(index, gap, seconds):
                is_near = self.keyframes[own].work - last.work < last.work - first.work + 2 * gap
                return self.end_of(stops[0]) if is_near else None
        return None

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

    def _stretch_of(self, moment: Moment) -> int:
        """The index of the keyframe that a replay to a moment starts from."""
        return bisect_right(self.keyframes, moment, key=_moment_of) - 1

    def _stops(self, index: int, gap: float, seconds: float) -> range:
        """Ticks that cut the stretch after a keyframe into parts of `seconds`, if it is long."""
        if index + 1 < len(self.keyframes):
            first, last = self.keyframes[index], self.keyframes[index + 1]
            if (work := last.work - first.work) > _LONG * gap:
                step = max(int((last.moment.tick - first.moment.tick) * seconds / work), 1)
                return range(first.moment.tick + step, last.moment.tick, step)
        return range(0)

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

    def _usefulness(self, newest: int, present: int, index: int) -> float:
        """The gap that a keyframe's loss would leave. It matters less far from the given ticks."""
        before, own, after = (frame.moment.tick for frame in self.keyframes[index - 1 : index + 2])
        return (after - before) / (max(newest - own, (own - present) * _FUTURE_DISTANCE, 0) + 1)


def _moment_of(frame: Keyframe) -> Moment:
    return frame.moment


def _tick_of(entry: Input) -> int:
    return entry.after.tick
