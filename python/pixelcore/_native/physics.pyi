"""Box2D 3. `systems/physics/port.py` says what each call does. It has no Python twin."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

class NoSlotLeftError(Exception): ...

def always_share(always: bool) -> bool:
    """For tests: every step then uses its world's threads. Gives the previous setting."""

def is_polygon(vertices: NDArray[np.float32]) -> bool:
    """Whether Box2D can make a polygon of these vertices, which are in cells."""

class Snapshot: ...

class World:
    def __init__(
        self,
        *,
        gravity: float,
        time_step: float,
        max_speed: float,
        max_spin: float,
        impact_speed: float,
        substeps: int,
        threads: int,
        sleeping: bool,
        snapshots: bool = False,
    ) -> None: ...
    def clear(self) -> None: ...
    def close(self) -> None: ...
    def has_snapshots(self) -> bool: ...
    def snapshot_bytes(self) -> int: ...
    def snapshot(self) -> Snapshot: ...
    def restore(self, snapshot: Snapshot, /) -> None: ...
    def set_bodies(
        self,
        entries: NDArray[np.void],
        colliders: Sequence[tuple[NDArray[np.float32], NDArray[np.int32]]],
        /,
    ) -> None: ...
    def remove_body(self, body: int, /) -> None: ...
    def set_motion(self, body: int, motion: Sequence[float], /) -> None: ...
    def wake(self, ids: ArrayLike, /) -> None: ...
    def apply_forces(
        self, ids: NDArray[np.integer[Any]], forces: NDArray[Any], torques: NDArray[Any], /
    ) -> None: ...
    def set_joints(self, joints: NDArray[np.void], /) -> None: ...
    def remove_joints(self, ids: ArrayLike, /) -> None: ...
    def set_motors(self, ids: ArrayLike, speeds: ArrayLike, forces: ArrayLike, /) -> None: ...
    def set_terrain(
        self,
        key: int,
        vertices: NDArray[np.float32],
        starts: NDArray[np.int32],
        corner: tuple[float, float],
        surfaces: NDArray[np.float32],
        /,
    ) -> None: ...
    def remove_terrain(self, key: int, /) -> None: ...
    def query(self, box: Sequence[float], /) -> list[int]: ...
    def step(
        self,
    ) -> tuple[
        NDArray[np.int64],
        NDArray[np.float64],
        NDArray[np.bool_],
        list[tuple[int, int | None, tuple[float, float], float]],
        tuple[NDArray[np.int64], NDArray[np.float64], NDArray[np.float64]] | None,
    ]: ...
    def bare_step(self) -> None:
        """Box2D's step and nothing else, as the baseline of benchmarks."""
