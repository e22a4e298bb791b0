"""What a world is made with, and keeps for life."""

import os
from dataclasses import dataclass
from typing import Any

from pixelcore.core import checks
from pixelcore.core.kernels import BACKENDS
from pixelcore.core.materials.library import Materials, checked_materials

PHYSICS = ("box2d3", "box2d2")
MAX_THREADS = 256


@dataclass(frozen=True, kw_only=True)
class Settings:
    width: int
    height: int
    seed: int
    materials: Materials
    physics: str | None
    streamed: bool = False
    # These change no result.
    threads: int | None
    backend: str
    history: int

    @staticmethod
    def checked(
        *,
        width: Any,
        height: Any,
        seed: Any,
        materials: Any,
        physics: Any,
        threads: Any,
        backend: Any,
        history: Any,
    ) -> "Settings":
        width, height = checks.integer("width", width, 1), checks.integer("height", height, 1)
        checks.area("the window", width, height)
        return Settings(
            width=width,
            height=height,
            seed=checks.integer("seed", seed) % 2**64,
            materials=checked_materials("materials", materials),
            physics=None if physics is None else checks.choice("physics", physics, PHYSICS),
            threads=None if threads is None else checks.integer("threads", threads, 1, MAX_THREADS),
            backend=checks.choice("backend", backend, BACKENDS),
            history=checks.integer("history", history, 0),
        )

    @property
    def thread_count(self) -> int:
        """By default, the cores that this process may use. More than eight only get in the way."""
        if self.threads:
            return self.threads
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, 8)
