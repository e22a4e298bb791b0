"""The tick. core/stages.py lists its stages."""

from contextlib import closing
from time import perf_counter

# NumPy would load these at their first use, in the middle of a game, and drop a frame or two.
import numpy.ma
import numpy.random  # noqa: F401

from pixelcore.runtime.interrupts import DeferredInterrupt
from pixelcore.runtime.simulation import Simulation

# Rebuilt much more often, physics would never let a body sleep.
CHECKPOINT_TICKS = 300


def run_tick(sim: Simulation) -> list[float]:
    """Advances one tick, and gives the clock's reading before the first stage and after each."""
    tick, readings = sim.tick, [perf_counter()]
    for stage in sim.parts.work.values():
        for work in stage:
            work(tick)
        readings.append(perf_counter())
    sim.tick += 1
    if sim.tick % CHECKPOINT_TICKS == 0:
        sim.checkpoint()
    return readings


def replay_tick(sim: Simulation) -> None:
    """A tick whose events nobody is given."""
    run_tick(sim)
    sim.events.take()


def rehearse(sim: Simulation, ticks: int, interrupt: DeferredInterrupt) -> None:
    """Runs a copy first, so that a step which would be refused half way changes nothing."""
    with closing(Simulation(sim.settings)) as copy:
        copy.restore(sim.capture())
        for _ in range(ticks):
            if not copy.may_refuse_ticks():
                break
            replay_tick(copy)
            if interrupt.pending:
                interrupt.deliver()
