"""Records a simulation as it runs, and moves it to any recorded moment.

A restored keyframe runs on exactly as the original did, so a seek restores one and runs on.
"""

from collections.abc import Callable
from time import perf_counter
from typing import Any

from pixelcore.errors import BadValueError
from pixelcore.runtime.history.frames import Frames
from pixelcore.runtime.history.pacing import Pace
from pixelcore.runtime.history.packing import packed, unpacked
from pixelcore.runtime.history.record import LOG_BYTES, Input, Keyframe, Moment, Record
from pixelcore.runtime.history.stills import MAX_STILLS, Stills
from pixelcore.runtime.schedule import replay_tick
from pixelcore.runtime.simulation import Simulation
from pixelcore.runtime.storage.bookmarks import Bookmarks

# Two rewinds in a row of at most this many ticks are likely to be followed by more.
SHORT_REWIND = 8
# The stills for those may add this share to the time of a replay.
STILLS_SHARE = 0.25


class Timeline:
    """`length` is how many ticks stay in reach.

    Call `before_input` or `before_tick`, make the change, then `after_input` or `after_tick`.
    """

    def __init__(self, sim: Simulation, bookmarks: Bookmarks, length: int, reason: str) -> None:
        self._sim, self._bookmarks, self._length = sim, bookmarks, length
        self._frames = Frames(sim, bookmarks)
        self._pace = Pace()
        self.restart(reason)

    def restart(self, reason: str) -> None:
        """Forgets everything. `reason` tells users why they cannot go back any further."""
        self._record, self._stills = Record(self._frames.size), Stills(self._frames)
        self._start, self._reason = self._sim.tick, reason
        self._latest = Moment(self._sim.tick)
        # The end of the record, while the present is before it.
        self._end: Moment | None = None
        self._showing_still = False
        self._rewound_to: Moment | None = None
        self._bytes_since_keyframe = 0
        if self._length:
            self._keep_up(has_time=True)

    def close(self) -> None:
        """Frees all that it holds, and records no more."""
        self._length, self._frames = 0, Frames(self._sim, self._bookmarks)
        self.restart("the world was closed then")

    @property
    def now(self) -> Moment:
        return self._latest._at(self._sim.tick)

    @property
    def has_future(self) -> bool:
        return self._end is not None

    @property
    def reach(self) -> range:
        last = self._end.tick if self._end else self._sim.tick
        first = self._record.keyframes[0].moment.tick if self._record.keyframes else last
        return range(max(first, last - self._length), last + 1)

    def before_input(self) -> dict[str, int]:
        """Gives what `after_input` needs. The future stays, in case the input is refused."""
        self._leave_still()
        return self._next_ids() if self._end else {}

    def after_input(
        self, next_ids: dict[str, int], command: Callable[..., Any], arguments: Any, seconds: float
    ) -> None:
        if self._end:
            self._drop_future(next_ids)
        self._latest = Moment(self._sim.tick, self._latest._inputs + 1)
        if self._length:
            entry = Input(self._latest, command, packed(arguments))
            self._record.add_input(entry)
            self._bytes_since_keyframe += entry.size
            self._pace.work += seconds
            self._keep_up(has_time=False)

    def before_tick(self) -> None:
        """Running on keeps the future for as long as that is what happened in it."""
        if self._end:
            self._leave_still()
            skipped = self._record.next_input(self.now)
            if skipped and skipped.after.tick == self._sim.tick:
                self._drop_future(self._next_ids())

    def after_tick(self, seconds: float) -> None:
        if self._length and not self._end:
            self._pace.work += seconds
            self._keep_up(has_time=self._pace.end_tick())
        elif self._end and self.now == self._end:
            self._end, self._stills = None, Stills(self._frames)

    def seek(self, target: int | Moment) -> None:
        if target in (self.now, self._sim.tick) and not self._end:
            return
        moment = self._checked(target)
        self._end = self._end or self.now
        is_short = 0 < self._sim.tick - moment.tick <= SHORT_REWIND
        is_repeat, self._rewound_to = self._rewound_to == self.now, moment if is_short else None
        still = self._stills.by_tick.get(moment.tick)
        if still and moment != self._end and moment == self._record.end_of(moment.tick):
            self._frames.put_back(still)
            self._latest, self._showing_still = moment, True
        elif self._frames.any_tick_will_do():
            self._fill_in(moment, look_further_back=is_short)
            self._replay(moment)
        else:
            self._replay(moment, keep_stills=is_short and is_repeat)
        if moment == self._end:
            self._end, self._stills = None, Stills(self._frames)

    def _checked(self, target: int | Moment) -> Moment:
        tick, reach = target.tick if isinstance(target, Moment) else target, self.reach
        if tick not in reach:
            raise BadValueError(
                f"cannot reach tick {tick}: history holds ticks {reach[0]} to {reach[-1]},"
                f" since {self._limit(tick, reach)}"
            )
        if not isinstance(target, Moment):
            return self._record.end_of(tick)
        if not self._record.keyframes or not self._record.holds(target):
            raise BadValueError(
                f"the moment at tick {tick} is no longer recorded, or is another world's"
            )
        return target

    def _limit(self, tick: int, reach: range) -> str:
        if tick > reach[-1]:
            return "nothing later is recorded; use step to run on"
        if tick < self._start and (self._length or tick < 0):
            return self._reason
        if tick < reach[-1] - self._length:
            return f"the world was made with history={self._length}"
        return f"older edits were dropped to keep them under {LOG_BYTES >> 20} MiB"

    def _fill_in(self, target: Moment, *, look_further_back: bool) -> None:
        """Makes again the keyframes that thinning took, on the way to a target or just before it.

        While a rewind is held, each call so does a part of the replay that is about to be needed.
        """
        record, gap = self._record, self._pace.gap
        stops = record.stops_before(target, gap)
        if self.now <= target:  # Running on from the present is quicker.
            stops = [stop for stop in stops if stop > self.now]
        elif look_further_back and not stops:
            own_replay = self._work_until(target) - record.keyframe_before(target).work
            stop = record.stop_to_prepare(target, gap, max(gap - own_replay, gap / 2))
            stops = [stop] if stop else []
        for stop in stops:
            self._replay(stop)
            if self._frames.any_tick_will_do() or self._sim.at_checkpoint():
                self._add_keyframe(self._work_until(stop), target.tick)

    def _replay(self, target: Moment, *, keep_stills: bool = False) -> None:
        sim, keyframe = self._sim, self._record.keyframe_before(target)
        start, began = self.now, perf_counter()
        if self._showing_still or not keyframe.moment <= start <= target:
            self._frames.put_back(keyframe.frame)
            start = keyframe.moment
        if keep_stills:
            self._stills = Stills(self._frames)

        def run_until(tick: int) -> None:
            while sim.tick < tick:
                if keep_stills:
                    self._keep_still(target.tick - sim.tick, perf_counter() - began)
                replay_tick(sim)

        for entry in self._record.inputs_between(start, target):
            run_until(entry.after.tick)
            args, kwargs = unpacked(entry.arguments)
            entry.command(sim, *args, **kwargs)
        run_until(target.tick)
        self._latest, self._showing_still = target, False

    def _keep_still(self, ticks_left: int, seconds_so_far: float) -> None:
        """Keeps the present tick, if all those from here on can be afforded."""
        replaying = seconds_so_far - self._stills.seconds
        each = self._stills.seconds_for_each or self._pace.cost
        affordable = self._stills.seconds + ticks_left * each <= STILLS_SHARE * replaying
        if ticks_left <= MAX_STILLS and affordable:
            self._stills.add(self._sim.tick)

    def _leave_still(self) -> None:
        """Replays up to the still that is shown, since physics cannot run on from it."""
        if self._showing_still:
            sim = self._sim
            unrecorded = sim.ungiven.window, sim.data.text
            self._replay(self.now)
            sim.ungiven.window, sim.data.text = unrecorded
            sim.watcher.noticed.clear()  # Those events were given when the ticks first ran.

    def _next_ids(self) -> dict[str, int]:
        return {name: ids.next for name, ids in self._sim.counters().items()}

    def _drop_future(self, next_ids: dict[str, int]) -> None:
        self._pace.go_back(self._record.keyframe_before(self.now).work, self._work_until(self.now))
        self._record.drop_after(self.now)
        self._end, self._stills = None, Stills(self._frames)
        for name, ids in self._sim.counters().items():
            ids.branch_at(next_ids[name])

    def _keep_up(self, *, has_time: bool) -> None:
        """Takes a keyframe if one is due and can be had. It may wait for a tick that has time."""
        pace = self._pace
        # The log can only be cut at a keyframe, so a flood of inputs needs them too.
        is_needed = self._bytes_since_keyframe > LOG_BYTES // 8 or not self._record.keyframes
        if not (is_needed or pace.is_due):
            return
        if self._frames.any_tick_will_do():
            takes_one = is_needed or has_time or pace.is_overdue
        else:
            takes_one = self._sim.at_checkpoint()
        if takes_one:
            started = perf_counter()
            self._add_keyframe(pace.work, self._sim.tick)
            pace.after_keyframe(perf_counter() - started)
            self._bytes_since_keyframe = 0

    def _add_keyframe(self, work: float, present: int) -> None:
        keyframe = Keyframe(self.now, self._frames.take(), work)
        last = self._end.tick if self._end else self._sim.tick
        self._record.add_keyframe(keyframe, last - self._length, present)

    def _work_until(self, moment: Moment) -> float:
        assert self._end
        return self._record.work_until(moment, self._end, self._pace.work)
