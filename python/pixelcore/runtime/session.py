"""The one door to a simulation: every input and tick goes through it, one caller at a time."""

import threading
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Concatenate, ParamSpec, TypeVar

from pixelcore.core.events import Happening
from pixelcore.core.regions import Rect
from pixelcore.errors import BadValueError
from pixelcore.runtime.backing import Backing
from pixelcore.runtime.history.record import Moment
from pixelcore.runtime.history.snapshot import Snapshot
from pixelcore.runtime.history.timeline import Timeline
from pixelcore.runtime.history.unrecorded import Unrecorded
from pixelcore.runtime.interrupts import DeferredInterrupt
from pixelcore.runtime.schedule import rehearse, run_tick
from pixelcore.runtime.simulation import Simulation
from pixelcore.runtime.storage.archive import Stored
from pixelcore.runtime.streaming.streamer import Fetched, recorded
from pixelcore.runtime.streaming.ungiven import Arrival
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
        self.clock_readings: list[float] = []
        self._adopt_state()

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
                rehearse(sim, ticks, interrupt)
            events = self._undelivered
            has_history, autosaves = sim.settings.history, self.backing.autosave
            data = sim.data.seal() if ticks and has_history else ""
            for _ in range(ticks):
                if has_history:
                    self.timeline.before_tick()
                    self._unrecorded.note_data(data)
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
        return self._unrecorded.reach

    def moment(self) -> Moment:
        with self:
            return self._unrecorded.moment()

    def seek(self, target: int | Moment) -> None:
        with self, DeferredInterrupt():
            self._require_open()
            self._unrecorded.seek(target)
            self._undelivered = []

    def focus(self, x: float, y: float) -> list[Arrival]:
        with self as sim:
            self._require_open()
            streamer, old = self.backing.streamer, sim.grid.window
            if streamer and (window := following(old, x, y)) != old:
                return self._move(window, streamer.fetch(window))
            if self.backing.lookahead:
                self.backing.lookahead.prepare(old, x, y)
            first_focus = self._unrecorded.first_focus
            given = [] if first_focus.is_made else sim.ungiven.arrivals(old, old, ())
            first_focus.note(sim.tick)
            return given

    def snapshot(self) -> Snapshot:
        with self:
            self._prepare_capture()
            return self.backing.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        with self, DeferredInterrupt():
            self._require_open()
            self.backing.restore(snapshot)
            self.timeline.restart("a snapshot was restored then")
            self._adopt_state()

    def clear(self, seed: int) -> None:
        """Empties a bounded world. It loses its path, so that no autosave replaces the old one."""
        with self as sim:
            self._require_open()
            sim.clear(seed)
            self.backing.saver.forget_path()
            self.timeline.restart("the world was reset then")
            self.clock_readings = []
            self._adopt_state()

    def save(self, path: Path | None) -> None:
        with self, DeferredInterrupt():
            self.backing.saver.destination(path)  # A bad path must not cost the recorded future.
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
            self.timeline.close()

    def _move(self, window: Rect, fetched: Fetched) -> list[Arrival]:
        """An input, which is recorded with the chunks that it brought in."""
        ungiven, old = self._sim.ungiven, self._sim.grid.window
        generated = [corner for corner, got in fetched.items() if not isinstance(got, Stored)]
        given = ungiven.arrivals(old, window, generated)
        left_behind = ungiven.left_after(old, window)
        with DeferredInterrupt():
            next_ids, started = self.timeline.before_input(), perf_counter()
            self.backing.move(window, fetched, left_behind)
            self._unrecorded.first_focus.note(self._sim.tick)
            arguments: object = (window, recorded(fetched), left_behind), {}
            seconds = perf_counter() - started
            self.timeline.after_input(next_ids, self.backing.move_again, arguments, seconds)
        return given

    def _prepare_capture(self) -> None:
        """Makes a checkpoint. The data is checked first, so that a refusal changes nothing."""
        self._sim.data.seal()
        self.submit(Simulation.checkpoint)

    def _adopt_state(self) -> None:
        """For when the state is new, or has been replaced."""
        self._sim.data.unseal()
        self._sim.watcher.noticed.clear()
        self._unrecorded = Unrecorded(self._sim, self.timeline)
        self._undelivered = []

    def _require_open(self) -> None:
        if self._closed:
            raise BadValueError("the world is closed: it can be looked at, but not changed")
