"""An immutable set of materials and reactions."""

import itertools
import numbers
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core import checks
from pixelcore.core.materials import keys
from pixelcore.core.materials.airborne import airborne_table, in_wind
from pixelcore.core.materials.files import read_toml
from pixelcore.core.materials.material import Material, entry_of
from pixelcore.core.materials.merging import merge
from pixelcore.core.materials.pairs import Pairs, pairs_of
from pixelcore.core.materials.reaction import Reaction, entry_of_reaction
from pixelcore.core.materials.rules import Rules, compile_rules
from pixelcore.errors import BadTypeError, UnknownNameError, suggestion

# Ids follow this order and that within each file, so a new material goes in a new file at the end.
_EXTENSIONS = ("earth", "life", "chemistry", "weather", "machines", "circuits")
_serials = itertools.count()


class Materials:
    """Materials by name, in any letter case, or by id. Iterating gives them in id order.

    Start from `Materials.default()` or `Materials.load(path)`. A set never changes: `add` and
    `add_reaction` give a new one.
    """

    def __init__(self) -> None:
        raise BadTypeError("start from Materials.default() or Materials.load(path)")

    _by_name: Mapping[str, Material]
    _by_id: tuple[Material, ...]
    _reactions: tuple[Reaction, ...]
    _pairs: Pairs
    # Sets that were found equal share this, since caches compare them many times a frame.
    _likeness: int

    @staticmethod
    @cache
    def default() -> "Materials":
        """The built-in set."""
        path = Path(__file__).with_name("builtin.toml")
        return Materials._from_document(read_toml(path), path.name)

    @staticmethod
    @cache
    def extended() -> "Materials":
        """The built-in set, with its ids, and many more that grow, crawl and react."""
        default = Materials.default()
        materials, reactions = default._by_name, list(default._reactions)
        for name in _EXTENSIONS:
            path = Path(__file__).with_name("extended") / f"{name}.toml"
            materials, added = merge(materials, read_toml(path), path.name)
            reactions += added
        return Materials._of(materials, reactions, "Materials.extended")

    @staticmethod
    def load(path: checks.PathLike, *, base: "Materials | None" = None) -> "Materials":
        """The built-in set, or `base`, extended or overridden by a TOML file."""
        file = checks.path("path", path)
        return checked_materials("base", base)._extended(read_toml(file), str(file))

    def add(self, name: str, /, **properties: Any) -> "Materials":
        """This set with a material added or changed. The keywords are those of a materials file."""
        name = keys.material_name("name", name)
        return self._extended({"materials": {name: properties}}, "Materials.add")

    def add_reaction(
        self,
        between: Sequence[str],
        into: Sequence[str | Mapping[str, float]] | None = None,
        *,
        chance: float = 1.0,
        **properties: Any,
    ) -> "Materials":
        """This set with one more reaction. The keywords are those of a materials file.

        It replaces an earlier one between the same pair that has the same conditions.
        """
        reaction = {"between": between, "chance": chance, **properties}
        if into is not None:
            reaction["into"] = into
        return self._extended({"reactions": [reaction]}, "Materials.add_reaction")

    def __getitem__(self, key: str | int | Material) -> Material:
        if isinstance(key, Material):
            key = key.name
        if isinstance(key, str):
            found = self._by_name.get(key) or self._by_name.get(keys.fold(key))
            if found is None:
                hint = suggestion(key[: keys.MAX_NAME_LENGTH], self._by_name)
                raise UnknownNameError(f"unknown material {checks.shown(key)}; {hint}")
            return found
        if not isinstance(key, numbers.Integral) or isinstance(key, bool):
            raise BadTypeError(f"a material is given by its name, not {checks.shown(key)}")
        if not 0 <= key < len(self):
            raise UnknownNameError(
                f"unknown material id {checks.shown(int(key))}; ids run from 0 to {len(self) - 1}"
            )
        return self._by_id[key]

    def __contains__(self, name: object) -> bool:
        return keys.fold(name) in self._by_name if isinstance(name, str) else name in self._by_id

    def __iter__(self) -> Iterator[Material]:
        return iter(self._by_id)

    def __len__(self) -> int:
        return len(self._by_id)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Materials):
            return NotImplemented
        if self._likeness != other._likeness:
            if self._by_id != other._by_id or self._reactions != other._reactions:
                return False
            self._likeness = other._likeness = min(self._likeness, other._likeness)
        return True

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"<Materials: {', '.join(self._by_name)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Materials._from_document, (self._document, "a pickle")

    @cached_property
    def _hash(self) -> int:
        return hash(self._by_id)

    @cached_property
    def _rules(self) -> Rules:
        return compile_rules(self._by_id, self._reactions, self._pairs)

    @cached_property
    def _airborne(self) -> NDArray[np.void]:
        return airborne_table(self._by_id)

    @cached_property
    def _rules_in_wind(self) -> Rules:
        return in_wind(self._rules, self._airborne)

    @cached_property
    def _document(self) -> dict[str, Any]:
        """The whole set as plain data, in the form of a materials file. Do not change it."""
        return {
            "materials": {material.name: entry_of(material) for material in self},
            "reactions": [entry_of_reaction(reaction) for reaction in self._reactions],
        }

    @staticmethod
    def _from_document(document: Any, source: str) -> "Materials":
        """Pickles name this method, so it keeps its name and its arguments."""
        return Materials._of(*merge({}, document, source), source)

    def _numbered_like(self, other: "Materials") -> "Materials":
        """The same set, in which as many materials as can have the ids that `other` gives them."""
        kept = {m.id: m.name for m in other if m.name in self._by_name and m.id < len(self)}
        rest = (name for name in self._by_name if name not in kept.values())
        names = [kept.get(id_) or next(rest) for id_ in range(len(self))]
        if names == list(self._by_name):
            return self
        materials = {name: replace(self[name], id=id_) for id_, name in enumerate(names)}
        return Materials._of(materials, self._reactions, "the renumbered materials")

    def _extended(self, document: Any, source: str) -> "Materials":
        materials, reactions = merge(self._by_name, document, source)
        return Materials._of(materials, [*self._reactions, *reactions], source)

    @staticmethod
    def _of(
        materials: Mapping[str, Material], reactions: Sequence[Reaction], source: str
    ) -> "Materials":
        result = object.__new__(Materials)
        result._by_name, result._likeness = materials, next(_serials)
        result._by_id = tuple(materials.values())
        result._reactions = tuple(reactions)
        result._pairs = pairs_of(result._by_id, reactions, source)
        return result


def checked_materials(name: str, value: Any) -> Materials:
    """A set from an argument: itself, the built-in one for `None`, or the one in a file."""
    if value is None:
        return Materials.default()
    if isinstance(value, Materials):
        return value
    if isinstance(value, str | Path):
        return Materials.load(value)
    raise BadTypeError(f"{name} must be a Materials or a TOML file, not {checks.shown(value)}")
