"""The tick: its stages, in order."""

from collections.abc import Callable
from time import perf_counter

from pixelcore.runtime.simulation import Simulation

STAGES: dict[str, Callable[[Simulation], None]] = {
    "hands": lambda sim: sim.hands.act(sim.tick),
    "physics": lambda sim: sim.bodies.simulate(sim.tick),
    "payloads": lambda sim: sim.hands.payloads.land(sim.tick),
    "blit": lambda sim: sim.bodies.show(sim.tick),
    "emitters": lambda sim: sim.emitters.emit(sim.tick),
    "motion": lambda sim: sim.automaton.move(sim.tick),
    "particles": lambda sim: sim.automaton.fly(sim.tick),
    "chemistry": lambda sim: sim.automaton.react(sim.tick),
    "readback": lambda sim: sim.bodies.finish(sim.tick),
}
# Rebuilt much more often, physics would never let a body sleep.
CHECKPOINT_TICKS = 300


def run_tick(sim: Simulation) -> list[float]:
    """Advances one tick, and gives the clock's reading before the first stage and after each."""
    readings = [perf_counter()]
    for stage in STAGES.values():
        stage(sim)
        readings.append(perf_counter())
    sim.tick += 1
    if sim.tick % CHECKPOINT_TICKS == 0:
        sim.checkpoint()
    return readings
