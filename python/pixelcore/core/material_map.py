"""Carries what was saved under one set of materials over to another, by name."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import BODY, FLUID, TERRAIN
from pixelcore.core.materials import Materials
from pixelcore.core.materials.rules import LIQUID, MAX_HEAT, MIN_HEAT, SOLID
from pixelcore.errors import BadValueError, DamageError, UnknownNameError
from pixelcore.systems.bodies.table import PIXEL

# How a cell is held, which with its material gives its rank.
MOVABLE, FIXED, IN_BODY = HOLDS = range(3)


class MaterialMap:
    def __init__(self, saved: Materials, present: Materials) -> None:
        self._saved, self._present = saved, present
        self._missing = [material.id for material in saved if material.name not in present]
        ids = [0 if m.id in self._missing else present[m.name].id for m in saved]
        self._ids = np.array(ids, np.uint8)
        self.keeps_ids = ids == list(range(len(ids)))
        rules = present._rules.materials
        self._ranks = np.zeros((len(HOLDS), 256), np.int8)
        self._ranks[MOVABLE, : len(rules)] = rules["rank"]
        self._ranks[FIXED, : len(rules)] = np.where(rules["state"] == SOLID, TERRAIN, rules["rank"])
        self._ranks[IN_BODY] = BODY
        self._fluid = np.zeros((len(HOLDS), 256), np.uint8)
        self._fluid[[MOVABLE, FIXED], : len(rules)] = (rules["state"] >= LIQUID) * FLUID

    def ids(self, name: str, saved: NDArray[Any]) -> NDArray[np.uint8]:
        if saved.dtype != np.uint8 or saved.max(initial=0) >= len(self._ids):
            raise DamageError(f"{name} holds a material that the file does not define")
        if self.keeps_ids:
            return saved
        for material in self._missing:
            if (saved == material).any():
                raise _lacking(self._saved[material].name)
        return self._ids.take(saved)

    def rank_and_fluid(
        self, material: NDArray[np.uint8], hold: NDArray[np.uint8]
    ) -> tuple[NDArray[np.int8], NDArray[np.uint8]]:
        index = hold.astype(np.intp) << 8 | material
        return self._ranks.take(index), self._fluid.take(index)

    def tree(self, name: str, value: Any, key: str = "") -> Any:
        """Whatever is called "material" holds ids or a name, and what is called "heat" is heat."""
        if isinstance(value, dict):
            return {inner: self.tree(name, item, inner) for inner, item in value.items()}
        if isinstance(value, list):
            return [self.tree(name, item, key) for item in value]
        if isinstance(value, np.ndarray):
            for field in value.dtype.names or ():
                value[field] = self.tree(name, value[field], field)
            if value.dtype == PIXEL:
                self._require_solid(name, value["material"])
            if key == "material":
                return self.ids(name, value)
            if key == "heat":
                check_heat(name, value)
        elif key == "material" and isinstance(value, str) and value not in self._present:
            if value in self._saved:
                raise _lacking(value)
            raise DamageError(f"{name} names a material that the file does not define")
        return value

    def _require_solid(self, name: str, pixels: NDArray[np.uint8]) -> None:
        for id_ in np.flatnonzero(np.bincount(pixels.reshape(-1))[1:]).tolist():
            material = self._present[id_ + 1]
            if material.state == "solid":
                continue
            if self._saved[material.name].state != "solid":
                raise DamageError(f"{name} holds a body that is not solid")
            raise BadValueError(
                f"a body is made of {material.name}, which must stay a solid;"
                f" the given materials make it a {material.state}"
            )


def check_heat(name: str, heat: NDArray[Any]) -> None:
    if heat.dtype != np.int16 or heat.min(initial=0) < MIN_HEAT or heat.max(initial=0) > MAX_HEAT:
        raise DamageError(f"{name} holds an impossible temperature")


def _lacking(material: str) -> UnknownNameError:
    return UnknownNameError(
        f"the saved world holds {material!r}, which the given materials lack;"
        " add it, or leave materials= out to use the file's own"
    )
