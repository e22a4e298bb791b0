"""What a world is made with, and keeps for life."""

import os
from dataclasses import dataclass
from typing import Any

from pixelcore.core import checks
from pixelcore.core.kernels import BACKENDS
from pixelcore.core.materials.library import Materials, checked_materials

PHYSICS = ("box2d3", "box2d2")
FLUIDS = ("simple", "dynamic")
MAX_THREADS = 256


def checked_seed(seed: Any) -> int:
    return checks.integer("seed", seed) % 2**64


@dataclass(frozen=True, kw_only=True)
class Options:
    """What a user asks of a world of any kind, not yet checked."""

    seed: int = 0
    materials: Materials | None = None
    threads: int | None = None
    physics: str | None = "box2d3"
    backend: str = "native"
    history: int = 0
    fluids: str = "simple"
    collapse: bool = True


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Pickles hold this, so a new field needs a default."""

    width: int
    height: int
    # That of an endless world's landscape. The dice start with it too, but theirs is state.
    seed: int
    materials: Materials
    physics: str | None
    streamed: bool = False
    fluids: str = "simple"
    collapse: bool = True
    # These change no result.
    threads: int | None
    backend: str
    history: int

    @staticmethod
    def checked(options: Options, width: Any, height: Any, *, streamed: bool) -> "Settings":
        width, height = checks.integer("width", width, 1), checks.integer("height", height, 1)
        checks.area("the window", width, height)
        physics, threads = options.physics, options.threads
        if physics is not None:
            physics = checks.choice("physics", physics, PHYSICS)
        if threads is not None:
            threads = checks.integer("threads", threads, 1, MAX_THREADS)
        return Settings(
            width=width,
            height=height,
            seed=checked_seed(options.seed),
            materials=checked_materials("materials", options.materials),
            physics=physics,
            streamed=streamed,
            fluids=checks.choice("fluids", options.fluids, FLUIDS),
            collapse=checks.flag("collapse", options.collapse),
            threads=threads,
            backend=checks.choice("backend", options.backend, BACKENDS),
            history=checks.integer("history", options.history, 0),
        )

    @property
    def thread_count(self) -> int:
        """By default, the cores that this process may use. More than eight only get in the way."""
        if self.threads:
            return self.threads
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(cores or 1, 8)
