"""Chooses between the C++ kernels and their Python twins."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from pixelcore import _native
from pixelcore.core import checks

BACKENDS = ("native", "reference")
VECTORS_VARIABLE = "PIXELCORE_VECTORS"
# Where in `reference` each module of kernels has its twin.
_TWINS = {
    "air": "systems.air",
    "artwork": "systems.artwork",
    "automaton": "systems.automaton",
    "bodies": "systems.bodies",
    "characters": "systems.characters",
    "emitters": "systems.emitters",
    "fluids": "systems.fluids",
    "geometry": "systems.geometry",
    "grid": "core.grid",
    "hand": "systems.hand",
    "machines": "systems.machines",
    "queries": "systems.queries",
    "recipes": "systems.recipes",
    "rendering": "rendering",
    "streaming": "runtime.streaming",
}


class Kernels:
    """The kernel modules of one backend. Both have the signatures of the stubs in `_native`."""

    if TYPE_CHECKING:
        from pixelcore._native import (
            air,
            artwork,
            automaton,
            bodies,
            characters,
            emitters,
            fluids,
            geometry,
            grid,
            hand,
            machines,
            queries,
            recipes,
            rendering,
            streaming,
        )

    def __init__(self, backend: str) -> None:
        self._backend = backend

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if self._backend == "native":
                module = getattr(_native, name)
            else:
                module = import_module(f"pixelcore.reference.{_TWINS[name]}")
            setattr(self, name, module)
            return module


def chosen_vectors() -> str:
    """The widest build that this processor runs, unless the environment names another."""
    builds = _native.grid.vector_builds()
    return checks.choice(VECTORS_VARIABLE, os.environ.get(VECTORS_VARIABLE) or builds[0], builds)
