"""How far does a liquid run in a second, for each viscosity and seed? One world for each, on Ray.

Needs `pip install ray`. It starts Ray on this machine, and checks the results against a serial run.
"""

import os
from itertools import product

import numpy as np

import pixelcore as pc

CASES = list(product((0.0, 0.3, 0.6, 0.9), range(3)))


def run(viscosity: float, seed: int) -> tuple[int, str]:
    materials = pc.Materials.default().add("syrup", like="water", viscosity=viscosity)
    # The workers fill the cores already, so each world takes one thread.
    world = pc.World(400, 60, seed=seed, materials=materials, threads=1)
    world.fill(pc.Rect(0, 10, 40, 50), "syrup")
    world.step(60)
    return np.count_nonzero(world.read()[-1]), world.checksum()


def main() -> None:
    # Ray reads these on import. They keep it on the loopback address, and stop its usage reports.
    os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    with ray.init(address="local", include_dashboard=False, object_store_memory=100 * 2**20):
        task = ray.remote(run)
        results = ray.get([task.remote(*case) for case in CASES])
    for (viscosity, seed), (distance, checksum) in zip(CASES, results, strict=True):
        print(f"viscosity {viscosity}  seed {seed}  ran {distance:3} cells  {checksum}")
    if results != [run(*case) for case in CASES]:
        raise SystemExit("the serial run differs")
    print("the serial run gives the same checksums")


if __name__ == "__main__":
    main()
