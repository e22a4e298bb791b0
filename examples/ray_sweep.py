"""How far does a liquid run in a second, for each viscosity? Batches of worlds, spread over Ray.

Needs `pip install ray`. It starts Ray on this machine, and checks the results against a serial run.
"""

import os
import zlib
from itertools import product

import numpy as np

import pixelcore as pc

WORLDS = 32
# A viscosity, and the first seed of a batch.
CASES = list(product((0.0, 0.3, 0.6, 0.9), range(0, 3 * WORLDS, WORLDS)))


def run(viscosity: float, seed: int) -> tuple[float, str]:
    materials = pc.Materials.default().add("syrup", like="water", viscosity=viscosity)
    # The workers fill the cores already, so each batch takes one thread.
    batch = pc.WorldBatch(WORLDS, 400, 60, seed=seed, materials=materials, threads=1)
    batch.fill((0, 10, 40, 50), "syrup")
    batch.step(60)
    cells = batch.read()
    return np.count_nonzero(cells[:, -1]) / WORLDS, f"{zlib.crc32(cells):08x}"


def main() -> None:
    # Ray reads these on import. They keep it on the loopback address, and stop its usage reports.
    os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    import ray

    with ray.init(address="local", include_dashboard=False, object_store_memory=100 * 2**20):
        task = ray.remote(run)
        results = ray.get([task.remote(*case) for case in CASES])
    for (viscosity, seed), (distance, checksum) in zip(CASES, results, strict=True):
        print(f"viscosity {viscosity}  seeds from {seed:2}  ran {distance:5.1f} cells  {checksum}")
    if results != [run(*case) for case in CASES]:
        raise SystemExit("the serial run differs")
    print("the serial run gives the same checksums")


if __name__ == "__main__":
    main()
