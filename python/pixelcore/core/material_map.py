"""Carries what was saved under one set of materials over to another, by name."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.materials import Materials
from pixelcore.core.materials.rules import MAX_HEAT, MIN_HEAT
from pixelcore.errors import DamageError, UnknownNameError


class MaterialMap:
    def __init__(self, saved: Materials, present: Materials) -> None:
        self.saved, self.present = saved, present
        self._missing, ids = list[int](), list(range(len(saved)))
        if saved is not present:
            self._missing = [material.id for material in saved if material.name not in present]
            ids = [0 if m.id in self._missing else present[m.name].id for m in saved]
        self._ids = np.array(ids, np.uint8)
        self.keeps_ids = ids == list(range(len(ids)))

    def changes_any(self) -> bool:
        """Whether a saved material has other properties now."""
        kept = (material for material in self.saved if material.name in self.present)
        return any(replace(self.present[old.name], id=old.id) != old for old in kept)

    def ids(self, where: str, saved: NDArray[Any]) -> NDArray[np.uint8]:
        if saved.dtype != np.uint8 or saved.max(initial=0) >= len(self._ids):
            raise DamageError(f"{where} holds a material that the file does not define")
        if self.keeps_ids:
            return saved
        for material in self._missing:
            if (saved == material).any():
                raise _lacking(self.saved[material].name)
        return self._ids.take(saved)

    def name(self, where: str, saved: str) -> str:
        if saved in self.present:
            return self.present[saved].name
        if saved in self.saved:
            raise _lacking(saved)
        raise DamageError(f"{where} names a material that the file does not define")


def check_heat(where: str, heat: NDArray[Any]) -> None:
    if heat.dtype != np.int16 or heat.min(initial=0) < MIN_HEAT or heat.max(initial=0) > MAX_HEAT:
        raise DamageError(f"{where} holds an impossible temperature")


def _lacking(material: str) -> UnknownNameError:
    return UnknownNameError(
        f"the saved world holds {material!r}, which the given materials lack;"
        " add it, or leave materials= out to use the file's own"
    )
