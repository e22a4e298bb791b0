"""What a reaction is. Its fields are the keys of a `[[reactions]]` table.

As for a material, a key at its default is left out of saves, so a default can never change.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from pixelcore.core import checks
from pixelcore.core.checks import flag, shown
from pixelcore.core.materials import keys
from pixelcore.core.materials.keys import UNCHANGED, key, keys_of, share, whole_within, within, word
from pixelcore.core.materials.material import MAX_MEMORY, MAX_TEMPERATURE, MIN_TEMPERATURE, celsius
from pixelcore.errors import BadTypeError, BadValueError, UnknownNameError, suggestion

# In reading order, so the opposite of each is as far from the end as it is from the start.
SIDES = {
    "above_left": (-1, -1),
    "above": (0, -1),
    "above_right": (1, -1),
    "left": (-1, 0),
    "right": (1, 0),
    "below_left": (-1, 1),
    "below": (0, 1),
    "below_right": (1, 1),
}
EDGES = ("above", "left", "right", "below")
# A product: the material whose id is in the first's memory.
REMEMBERED = "#remembered"
# What `set_memory` can count from: the memory of either cell, or the id of its material.
MEMORY_SOURCES = ("first", "second", "#first", "#second")
MAX_PRODUCTS = 16
MAX_BLAST_RADIUS = 64
CONDITIONS = (
    "side",
    "near",
    "not_near",
    "min_temperature",
    "max_temperature",
    "min_memory",
    "max_memory",
    "charged",
    "terrain",
)
EFFECTS = ("set_memory", "add_heat", "blast_radius", "swap", "fixed")

# One name, or names with their weights.
Product = str | tuple[tuple[str, float], ...]


class MemorySetting(NamedTuple):
    """`source` is one of `MEMORY_SOURCES`, or "" for a plain number, or `UNCHANGED`."""

    source: str
    offset: int = 0


_NO_SETTINGS = (MemorySetting(UNCHANGED),) * 2


def _two(item: keys.Check, nouns: str) -> keys.Check:
    def check(where: str, value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple):
            raise BadTypeError(f"{where} must be a list of two {nouns}, not {shown(value)}")
        if len(value) != 2:
            raise BadValueError(f"{where} must be a list of two {nouns}, not {shown(value)}")
        return tuple(item(where, each) for each in value)

    return check


def _product(where: str, value: Any) -> Product:
    if not isinstance(value, Mapping):
        return word(where, value)
    if not 0 < len(value) <= MAX_PRODUCTS:
        raise BadValueError(f"{where} must weigh 1 to {MAX_PRODUCTS} products, not {len(value)}")
    weights: dict[str, float] = {}
    for spelling, weight in value.items():
        name = word(where, spelling)
        if name in weights:
            raise BadValueError(f"{where} weighs {name!r} twice")
        weights[name] = checks.number(f"{where}: the weight of {name!r}", weight, 0, 1e9)
    if not any(weights.values()):
        raise BadValueError(f"{where} needs a weight above 0")
    return tuple(sorted(weights.items()))


def _sides(where: str, value: Any) -> tuple[str, ...]:
    given = value if isinstance(value, list | tuple) else [value]
    if not given:
        raise BadValueError(f"{where} must name at least one side")
    names = {checks.choice(where, word(where, name), SIDES) for name in given}
    return tuple(name for name in SIDES if name in names)


def _memory_setting(where: str, value: Any) -> MemorySetting:
    if not isinstance(value, str):
        return MemorySetting("", checks.integer(where, value, 0, MAX_MEMORY))
    text = word(where, value)
    if text == UNCHANGED:
        return MemorySetting(UNCHANGED)
    match = re.fullmatch(r"([^\s+-]+) *(?:([+-]) *([0-9]+))?", text)
    if not match:
        raise BadValueError(f'{where} must be a number or such as "first-1", not {shown(value)}')
    source, sign, digits = match.groups()
    if source not in MEMORY_SOURCES:
        hint = suggestion(source, MEMORY_SOURCES)
        raise UnknownNameError(f"{where}: unknown source {source!r}; {hint}")
    offset = int(sign + digits) if sign else 0
    return MemorySetting(
        source, checks.integer(f"{where}: the offset", offset, -MAX_MEMORY, MAX_MEMORY)
    )


_byte = whole_within(0, MAX_MEMORY)


@dataclass(frozen=True)
class Reaction:
    """docs/materials.md gives the meaning and range of each field."""

    between: tuple[str, str] = key(_two(word, "names"))
    into: tuple[Product, Product] = key(_two(_product, "names"), (UNCHANGED, UNCHANGED))
    chance: float = key(share, 1.0)

    side: tuple[str, ...] = key(_sides, EDGES)
    near: str | None = key(word, None)
    not_near: str | None = key(word, None)
    min_temperature: float = key(celsius, MIN_TEMPERATURE)
    max_temperature: float = key(celsius, MAX_TEMPERATURE)
    min_memory: int = key(_byte, 0)
    max_memory: int = key(_byte, MAX_MEMORY)
    charged: bool | None = key(flag, None)
    terrain: bool | None = key(flag, None)

    set_memory: tuple[MemorySetting, ...] = key(_two(_memory_setting, "memories"), _NO_SETTINGS)
    add_heat: float = key(within(-4000, 4000), 0.0)
    blast_radius: float = key(within(0, MAX_BLAST_RADIUS), 0.0)
    swap: bool = key(flag, False)
    fixed: bool = key(flag, False)

    def given(self, names: tuple[str, ...]) -> dict[str, Any]:
        """Those of these keys that are not at their defaults."""
        declared = keys_of(Reaction)
        return {n: value for n in names if (value := getattr(self, n)) != declared[n].default}

    @cached_property
    def is_plain(self) -> bool:
        """Whether it is only a pair, a chance and two fixed products."""
        fixed_products = all(isinstance(side, str) and side != REMEMBERED for side in self.into)
        return fixed_products and not self.given(CONDITIONS + EFFECTS)


def weights_of(product: Product) -> tuple[tuple[str, float], ...]:
    return ((product, 1.0),) if isinstance(product, str) else product


def entry_of_reaction(reaction: Reaction) -> dict[str, Any]:
    """The reaction as a materials file would give it."""
    into = [side if isinstance(side, str) else dict(side) for side in reaction.into]
    entry = {"between": list(reaction.between), "into": into, "chance": reaction.chance}
    entry |= reaction.given(CONDITIONS + EFFECTS)
    if "side" in entry:
        entry["side"] = list(reaction.side)
    if "set_memory" in entry:
        entry["set_memory"] = [
            (f"{source}{offset:+}" if offset else source) if source else offset
            for source, offset in reaction.set_memory
        ]
    return entry
