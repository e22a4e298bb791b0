"""The one door to a simulation: every input and tick goes through it, one caller at a time."""

import threading
from collections.abc import Callable
from time import perf_counter
from typing import Concatenate, ParamSpec, TypeVar

from pixelcore.errors import BadValueError
from pixelcore.events import Happening
from pixelcore.history.record import Moment
from pixelcore.history.snapshot import Snapshot
from pixelcore.history.state import detached
from pixelcore.history.timeline import Timeline
from pixelcore.interrupts import DeferredInterrupt
from pixelcore.schedule import run_tick
from pixelcore.settings import Settings
from pixelcore.simulation import Simulation

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Session:
    """`with session as sim:` is how to read. Nothing is changed that way but through `submit`."""

    def __init__(self, settings: Settings) -> None:
        self._sim = Simulation(settings)
        self._lock = threading.RLock()
        self.timeline = Timeline(self._sim, settings.history, _replay_tick)
        self.clock_readings: list[float] = []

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
            next_ids = self.timeline.before_input()
            started = perf_counter()
            result = command(sim, *args, **kwargs)
            self.timeline.after_input(next_ids, command, (args, kwargs), perf_counter() - started)
            return result

    def step(self, ticks: int) -> list[tuple[int, Happening]]:
        """Each event comes with the value that `tick` had once its tick was over."""
        events: list[tuple[int, Happening]] = []
        with self as sim, DeferredInterrupt() as interrupt:
            for _ in range(ticks):
                self.timeline.before_tick()
                self.clock_readings = readings = run_tick(sim)
                if sim.events.waiting:
                    events += ((sim.tick, happening) for happening in sim.events.take())
                self.timeline.after_tick(readings[-1] - readings[0])
                if interrupt.pending:
                    interrupt.deliver()
        return events

    def seek(self, target: int | Moment) -> None:
        with self, DeferredInterrupt():
            self.timeline.seek(target)

    def snapshot(self) -> Snapshot:
        with self as sim:
            self.submit(Simulation.checkpoint)
            branches = {name: ids.branches for name, ids in sim.counters().items()}
            return Snapshot(sim.tick, sim.settings, detached(sim.capture()), branches)

    def restore(self, snapshot: Snapshot) -> None:
        with self as sim, DeferredInterrupt():
            for name in ("width", "height", "seed", "materials", "physics"):
                if getattr(snapshot._settings, name) != getattr(sim.settings, name):
                    raise BadValueError(f"the snapshot is of a world with a different {name}")
            sim.restore(snapshot._state)
            for name, ids in sim.counters().items():
                ids.branches = snapshot._branches[name]
                ids.branch_at(ids.next)
            self.timeline.restart("a snapshot was restored then")


def _replay_tick(sim: Simulation) -> None:
    run_tick(sim)
    sim.events.take()
