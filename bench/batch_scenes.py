"""Batches of 64×64 worlds in which matter moves. Run by itself, it prints what one weighs."""

import json
import sys

import numpy as np
import psutil

import pixelcore as pc

COUNT, SIDE = 1024, 64
# Each has rects whose x is shifted at random in each world, and the batch's options.
SCENES = {
    "sand": ([((0, 4, 16, 20), "sand")], {}),
    "water": ([((0, 4, 20, 30), "water")], {}),
    "fire": ([((4, 30, 20, 30), "wood"), ((0, 56, 4, 4), "lava")], {}),
    "water, dynamic fluids": ([((0, 4, 20, 30), "water")], {"fluids": "dynamic"}),
    "a circuit and a garden": (
        [
            ((0, 52, 24, 8), "mud"),
            ((4, 50, 12, 1), "seed"),
            ((0, 8, 1, 1), "battery"),
            ((1, 8, 20, 1), "copper"),
        ],
        {"materials": pc.Materials.extended()},
    ),
}
SCENES["a circuit, a garden and water, dynamic fluids"] = (
    SCENES["a circuit and a garden"][0] + [((0, 12, 20, 22), "water")],
    {"materials": pc.Materials.extended(), "fluids": "dynamic"},
)


def lay_out(batch, scene):
    shifts = np.random.default_rng(0).integers(0, 40, len(batch))[:, None] * (1, 0, 0, 0)
    batch.fill((0, SIDE - 4, SIDE, 4), "stone")
    for rect, material in SCENES[scene][0]:
        batch.fill(shifts + rect, material)


def busy(scene, count=COUNT, threads=1):
    batch = pc.WorldBatch(count, SIDE, SIDE, threads=threads, **SCENES[scene][1])
    lay_out(batch, scene)
    batch.step(4)
    return batch


def weigh(scene, steps):
    """The bytes that a batch has added to the process, after a tenth of its steps and after all."""
    rng, process = np.random.default_rng(0), psutil.Process()
    busy(scene, count=1)
    before = process.memory_info().rss
    batch, sizes = busy(scene), []
    for step in range(1, steps + 1):
        batch.push(
            rng.integers(0, 16, (COUNT, 4)) * (4, 4, 1, 1), rng.uniform(-200, 200, (COUNT, 2))
        )
        batch.step()
        if step in (steps // 10, steps):
            sizes.append(process.memory_info().rss - before)
        if step % 100 == 0:
            batch.reset()
            lay_out(batch, scene)
    return sizes


if __name__ == "__main__":
    print(json.dumps(weigh(sys.argv[1], int(sys.argv[2]))))
