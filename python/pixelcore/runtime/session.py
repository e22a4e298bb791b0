"""The one door to a simulation: every input and tick goes through it, one caller at a time."""

import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from pixelcore.core.events import Happening
from pixelcore.core.grid.grid import Grid
from pixelcore.core.regions import Rect
from pixelcore.errors import BadValueError
from pixelcore.runtime.backing import Backing
from pixelcore.runtime.history.data_log import DataLog
from pixelcore.runtime.history.record import Moment
from pixelcore.runtime.history.snapshot import Snapshot
from pixelcore.runtime.history.timeline import Timeline
from pixelcore.runtime.interrupts import DeferredInterrupt
from pixelcore.runtime.schedule import replay_tick, run_tick
from pixelcore.runtime.simulation import Simulation
from pixelcore.runtime.storage.bookmarks import Bookmark
from pixelcore.runtime.streaming.streamer import Fetched, recorded
from pixelcore.runtime.streaming.ungiven import Arrival, FirstCall
from pixelcore.runtime.streaming.window import following

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Session:
    """`with session as sim:` is how to read. Nothing is changed that way but through `submit`."""

    def __init__(
        self, sim: Simulation, backing: Backing, beginning: str = "the world began then"
    ) -> None:
        self._sim, self.backing = sim, backing
        self.materials = sim.settings.materials
        self._lock = threading.RLock()
        self._closed = False
        # Events of a step that ended in an error, which come with the next.
        self._undelivered: list[tuple[int, Happening]] = []
        self.timeline = Timeline(sim, backing.bookmarks, sim.settings.history, beginning)
        self._bookmarks: WeakKeyDictionary[Snapshot, Bookmark] = WeakKeyDictionary()
        self._first_call = FirstCall(sim.ungiven)
        self.clock_readings: list[float] = []
        self._adopt_data()

    def __enter__(self) -> Simulation:
        self._lock.acquire()
        return self._sim

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def submit(
        self,
        command: Callable[Concatenate[Simulation, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        with self as sim, DeferredInterrupt():
            self._require_open()
            next_ids = self.timeline.before_input()
            started = perf_counter()
            result = command(sim, *args, **kwargs)
            self.timeline.after_input(next_ids, command, (args, kwargs), perf_counter() - started)
            return result

    def step(self, ticks: int) -> list[tuple[int, Happening]]:
        """Each event comes with the value that `tick` had once its tick was over."""
        with self as sim, DeferredInterrupt() as interrupt:
            self._require_open()
            if ticks > 1 and sim.may_refuse_ticks():
                self._rehearse(ticks, interrupt)
            events = self._undelivered
            has_history, autosaves = sim.settings.history, self.backing.autosave
            data = sim.data.seal() if ticks and has_history else ""
            for _ in range(ticks):
                if has_history:
                    self.timeline.before_tick()
                    self._data_log.note(sim.tick, data, self._recorded)
                self.clock_readings = readings = run_tick(sim)
                if sim.events.waiting:
                    events += ((sim.tick, happening) for happening in sim.events.take())
                if sim.watcher.noticed:
                    events += ((sim.tick, happening) for happening in sim.watcher.take())
                if has_history:
                    self.timeline.after_tick(readings[-1] - readings[0])
                if autosaves:
                    self.backing.after_tick()
                if interrupt.pending:
                    interrupt.deliver()
            self._undelivered = []
        return events

    @property
    def reach(self) -> range:
        recorded = self._recorded()
        return range(max(recorded.start, self._data_log.first_tick), recorded.stop)

    def moment(self) -> Moment:
        with self:
            return replace(self.timeline.now, _focused=self._first_call.is_made)

    def seek(self, target: int | Moment) -> None:
        with self as sim, DeferredInterrupt():
            self._require_open()
            before = self._leave_data(target.tick if isinstance(target, Moment) else target)
            self._first_call.before_seek(has_future=self.timeline.has_future)
            self.timeline.seek(target)
            made = target._focused if isinstance(target, Moment) else None
            self._first_call.after_seek(sim.tick, made=made)
            self._undelivered = []
            if self.timeline.now != before:
                sim.data.unseal(self._data_log.at(sim.tick))
                sim.watcher.noticed.clear()

    def focus(self, x: float, y: float) -> list[Arrival]:
        with self as sim:
            self._require_open()
            streamer, old = self.backing.streamer, sim.grid.window
            if streamer and (window := following(old, x, y)) != old:
                return self._move(window, streamer.fetch(window))
            if self.backing.lookahead:
                self.backing.lookahead.prepare(old, x, y)
            given = [] if self._first_call.is_made else sim.ungiven.arrivals(old, old, ())
            self._first_call.note(sim.tick)
            return given

    def snapshot(self) -> Snapshot:
        with self as sim:
            self._prepare_capture()
            snapshot = sim.snapshot()
            if self.backing.streamer:
                self._bookmarks[snapshot] = self.backing.bookmarks.present()
            return snapshot

    def restore(self, snapshot: Snapshot) -> None:
        with self as sim, DeferredInterrupt():
            self._require_open()
            snapshot._check_fits(sim.settings)
            with self.backing.bookmarks.returning_to(self._bookmark_of(snapshot)):
                sim.resume(snapshot)
            self.backing.adopt_landscape(snapshot._settings.seed)
            self.timeline.restart("a snapshot was restored then")
            self._first_call = FirstCall(sim.ungiven)
            self._undelivered = []
            self._adopt_data()

    def clear(self, seed: int) -> None:
        """Empties a bounded world. It loses its path, so that no autosave replaces the old one."""
        with self as sim:
            self._require_open()
            sim.clear(seed)
            self.backing.saver.forget_path()
            self.timeline.restart("the world was reset then")
            self._undelivered, self.clock_readings = [], []
            self._adopt_data()

    def save(self, path: Path | None) -> None:
        with self, DeferredInterrupt():
            self.backing.saver.destination(path)
            self._prepare_capture()
            self.backing.save(path)

    def save_copy(self, path: Path) -> None:
        with self as sim, DeferredInterrupt():
            self.backing.saver.copy_destination(path)
            self._prepare_capture()
            self.backing.saver.save_copy(sim.capture(), path)

    def close(self) -> None:
        with self, DeferredInterrupt():
            if not self._closed and self.backing.streamer and self.backing.saver.path:
                self.save(None)
            self._closed = True
            self.backing.archive.saved_to(None)
            self._sim.close()
            self.timeline = Timeline(
                self._sim, self.backing.bookmarks, 0, "the world was closed then"
            )

    def _move(self, window: Rect, fetched: Fetched) -> list[Arrival]:
        """An input, which is recorded with the chunks that it brought in."""
        ungiven, old = self._sim.ungiven, self._sim.grid.window
        generated = [corner for corner, got in fetched.items() if not isinstance(got, tuple)]
        given = ungiven.arrivals(old, window, generated)
        left_behind = ungiven.left_after(old, window)
        with DeferredInterrupt():
            next_ids, started = self.timeline.before_input(), perf_counter()
            self.backing.move(window, fetched, left_behind)
            self._first_call.note(self._sim.tick)
            arguments: object = (window, recorded(fetched), left_behind), {}
            seconds = perf_counter() - started
            self.timeline.after_input(next_ids, self.backing.move_again, arguments, seconds)
        return given

    def _bookmark_of(self, snapshot: Snapshot) -> Bookmark:
        if snapshot in self._bookmarks:
            return self._bookmarks[snapshot]
        if not self._sim.outside.is_as_in(snapshot._state):
            raise BadValueError(
                f"the window has moved since the snapshot of tick {snapshot.tick}, and only the"
                " world that took a snapshot keeps what lay outside its window; use copy, pickle"
                " or save_copy to take all of a world elsewhere"
            )
        place, window = snapshot._state[Grid.name], self._sim.grid.window
        return self.backing.bookmarks.alike(
            Rect(place.get("left", 0), place.get("top", 0), window.width, window.height)
        )

    def _prepare_capture(self) -> None:
        """The data is checked first, so that a refusal changes nothing."""
        text = self._sim.data.seal()
        self.submit(Simulation.checkpoint)
        self._sim.data.text = text

    def _adopt_data(self) -> None:
        """For when the state has been replaced."""
        sim = self._sim
        sim.data.unseal()
        sim.watcher.noticed.clear()
        self._data_log = DataLog(sim.tick, sim.data.text)

    def _leave_data(self, tick: int) -> Moment:
        """Before a seek to a tick, keeps what a return to the end of the record must bring back."""
        if tick in self._recorded():
            if tick not in self.reach:
                raise BadValueError(
                    f"cannot reach tick {tick}: history holds this world's data from tick"
                    f" {self.reach.start} on"
                )
            if self._sim.settings.history and not self.timeline.has_future:
                self._data_log.note(self._sim.tick, self._sim.data.seal(), self._recorded)
        return self.timeline.now

    def _recorded(self) -> range:
        return self.timeline.reach

    def _rehearse(self, ticks: int, interrupt: DeferredInterrupt) -> None:
        """Runs a copy first, so that a step which would be refused half way changes nothing."""
        with closing(Simulation(self._sim.settings)) as copy:
            copy.restore(self._sim.capture())
            for _ in range(ticks):
                if not copy.may_refuse_ticks():
                    break
                replay_tick(copy)
                if interrupt.pending:
                    interrupt.deliver()

    def _require_open(self) -> None:
        if self._closed:
            raise BadValueError("the world is closed: it can be looked at, but not changed")
