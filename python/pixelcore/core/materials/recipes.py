"""Compiles the reactions that have conditions, effects or weights. cpp/recipes/book.hpp reads them.

A pair that has any such reaction gives up its plain one too, which then becomes its last recipe.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.materials import keys
from pixelcore.core.materials.heat import HEAT_PER_DEGREE, heat_of
from pixelcore.core.materials.material import Material
from pixelcore.core.materials.pairs import (
    AGENT_FIRST,
    AGENT_SECOND,
    Entry,
    Pairs,
    members_by_name,
)
from pixelcore.core.materials.plain_reactions import CERTAIN
from pixelcore.core.materials.reaction import (
    MEMORY_SOURCES,
    REMEMBERED,
    SIDES,
    Product,
    Reaction,
    weights_of,
)

ANY = -1  # A condition that is not asked for.
UNCHANGED_PRODUCT, REMEMBERED_PRODUCT = -1, -2
BLAST_UNITS = 16  # A radius counts in these parts of a cell.
# A word of memory has a material above these bits, and counts only for a cell of that material.
MEMORY_BITS = 8
_SOURCES = (keys.UNCHANGED, "", *MEMORY_SOURCES)
_SIDE_BITS = {name: 1 << bit for bit, name in enumerate(SIDES)}
_LATER_SIDES = sum(_SIDE_BITS[name] for name in ("right", "below_left", "below", "below_right"))


class Recipe(NamedTuple):
    """The fields of a row of `Book.recipes`, which ends with an `Outcome` for each side."""

    chance: int
    sides: int
    near: int
    not_near: int
    min_heat: int
    max_heat: int
    min_memory: int
    max_memory: int
    charged: int
    terrain: int
    swap: int
    fixed: int
    add_heat: int
    blast_radius: int


class Outcome(NamedTuple):
    first_product: int
    end_product: int
    memory_source: int
    memory_offset: int


@dataclass(frozen=True)
class Book:
    recipes: NDArray[np.int32]
    products: NDArray[np.int32]  # A material, and the draw below which it is chosen.
    entries: NDArray[np.int32]  # A recipe, its roles and its turn.
    pairs: NDArray[np.int32]  # For an agent and a partner, the first entry and the end.
    sides: NDArray[np.uint8]  # For the same, a bit for each side on which the partner can lie.
    groups: NDArray[np.uint8]  # For each name that `near` asks for, its members.
    new_memory: NDArray[np.uint8]


def compile_book(
    materials: Sequence[Material],
    reactions: Sequence[Reaction],
    pairs: Pairs,
    chances: NDArray[np.uint32],
    products: NDArray[np.uint8],
) -> Book:
    """Takes the plain reactions of `pairs` out of `chances`."""
    count, last_turn = len(materials), len(reactions)
    writer = _Writer(materials)
    spans, sides = np.zeros((count, count, 2), np.int32), np.zeros((count, count), np.uint8)
    entries: list[tuple[int, int, int]] = []
    for (agent, partner), in_turn in pairs.items():
        own = [(reactions[entry.reaction], entry) for entry in in_turn]
        if chances[agent, partner] and in_turn[-1].turn != last_turn:
            first, second = (materials[id_].name for id_ in products[agent, partner].tolist())
            plain = Reaction(("", ""), (first, second), int(chances[agent, partner]) / CERTAIN)
            roles = AGENT_FIRST | AGENT_SECOND * (agent == partner)
            own.append((plain, Entry(last_turn, last_turn, roles)))
        chances[agent, partner] = chances[partner, agent] = 0
        start, possible = len(entries), 0
        for reaction, entry in own:
            recipe = writer.number_of(reaction)
            entries.append((recipe, entry.roles, entry.turn))
            mask = writer.sides[recipe]
            possible |= mask if entry.roles & AGENT_FIRST else 0
            possible |= _opposites(mask) if entry.roles & AGENT_SECOND else 0
        spans[agent, partner] = start, len(entries)
        # Two cells of one material are tried once, from the one that comes first in reading order.
        sides[agent, partner] = possible & _LATER_SIDES if agent == partner else possible
    members = members_by_name(materials)
    groups = np.zeros((len(writer.groups), count), np.uint8)
    for name, row in writer.groups.items():
        groups[row, members.get(name, [])] = True
    return Book(
        np.array(writer.rows, np.int32),
        np.array(writer.products, np.int32),
        np.array(entries, np.int32),
        spans,
        sides,
        groups,
        np.array([material.memory for material in materials], np.uint8),
    )


def _opposites(sides: int) -> int:
    return int(f"{sides:08b}"[::-1], 2)


class _Writer:
    """Gives each reaction its row, the first time that a pair asks for it."""

    def __init__(self, materials: Sequence[Material]) -> None:
        self.rows: list[tuple[int, ...]] = []
        self.sides: list[int] = []
        self.products: list[tuple[int, int]] = []
        self.groups: dict[str, int] = {}
        self._numbers: dict[Reaction, int] = {}
        self._ids = {material.name: material.id for material in materials}
        self._ids |= {keys.UNCHANGED: UNCHANGED_PRODUCT, REMEMBERED: REMEMBERED_PRODUCT}

    def number_of(self, reaction: Reaction) -> int:
        number = self._numbers.setdefault(reaction, len(self.rows))
        if number == len(self.rows):
            first, second = (
                Outcome(*self._products(product), _SOURCES.index(source), offset)
                for product, (source, offset) in zip(
                    reaction.into, reaction.set_memory, strict=True
                )
            )
            recipe = self._recipe(reaction)
            self.rows.append((*recipe, *first, *second))
            self.sides.append(recipe.sides)
        return number

    def _recipe(self, reaction: Reaction) -> Recipe:
        return Recipe(
            chance=math.ceil(reaction.chance * CERTAIN),
            sides=sum(_SIDE_BITS[name] for name in reaction.side),
            near=self._group(reaction.near),
            not_near=self._group(reaction.not_near),
            min_heat=heat_of(reaction.min_temperature),
            max_heat=heat_of(reaction.max_temperature),
            min_memory=reaction.min_memory,
            max_memory=reaction.max_memory,
            charged=ANY if reaction.charged is None else reaction.charged,
            terrain=ANY if reaction.terrain is None else reaction.terrain,
            swap=reaction.swap,
            fixed=reaction.fixed,
            add_heat=round(reaction.add_heat * HEAT_PER_DEGREE),
            blast_radius=math.ceil(reaction.blast_radius * BLAST_UNITS),
        )

    def _group(self, name: str | None) -> int:
        return ANY if name is None else self.groups.setdefault(name, len(self.groups))

    def _products(self, product: Product) -> tuple[int, int]:
        """Lists those that have any weight, and gives the first of their rows and the end."""
        weights = {name: weight for name, weight in weights_of(product) if weight}
        sums, start = list(accumulate(weights.values())), len(self.products)
        for name, so_far in zip(weights, sums, strict=True):
            self.products.append((self._ids[name], round(so_far / sums[-1] * CERTAIN)))
        return start, len(self.products)
