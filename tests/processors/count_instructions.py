"""Prints how many ARM instructions the kernels execute under QEMU. `make count-arm` runs it."""

import numpy as np

from processors.drivers import HERE, Builder, run
from processors.recording import encoded
from processors.worlds import recorded_calls

ROWS = {
    "Sand and water: motion": ("sand_and_water", "automaton.move"),
    "Forest fire: motion": ("forest_fire", "automaton.move"),
    "Forest fire: heat": ("forest_fire", "automaton.burn"),
    "256 materials: motion": ("many_materials", "automaton.move"),
    "256 materials: heat": ("many_materials", "automaton.burn"),
    "Tumbling bodies: blit": ("tumbling_bodies", "bodies.blit"),
    "Tumbling bodies: components": ("tumbling_bodies", "geometry.components"),
    "Dam break: fluids": ("dam_break", "fluids.step"),
    "Dam break: air": ("dam_break", "air.blow"),
    "Lit picture: light": ("lit_jumble", "rendering.shine"),
    "Lit picture: drawing": ("lit_jumble", "rendering.draw"),
}


def main():
    builder, calls = Builder(), recorded_calls()
    driver, plugin = builder.for_arm(all_optimised=True), builder.folder / "counter.so"
    run("c++", "-O2", "-shared", "-fPIC", HERE / "counter.cpp", "-o", plugin)

    def counts(chosen, vectors):
        """All instructions of a mean call, and those on vectors."""
        done = run("qemu-aarch64", "-plugin", plugin, driver, vectors, input=encoded(chosen))
        marks = np.array(done.stderr.split(), np.int64).reshape(len(chosen), 2, 2)
        return (marks[:, 1] - marks[:, 0]).mean(axis=0)

    print("| Thousands of instructions in a call | NEON | Portable | Ratio | On vectors |")
    print("|---|--:|--:|--:|--:|")
    for title, wanted in ROWS.items():
        chosen = [call for call in calls if (call.world, call.kernel) == wanted]
        (neon, on_vectors), (portable, _) = counts(chosen, "baseline"), counts(chosen, "portable")
        figures = f"{neon / 1e3:,.0f} | {portable / 1e3:,.0f} | {portable / neon:.1f}×"
        print(f"| {title} | {figures} | {on_vectors / neon:.0%} |")


if __name__ == "__main__":
    main()
