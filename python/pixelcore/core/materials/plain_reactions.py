"""Compiles corrosion and plain reactions to tables over pairs of materials."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.materials.keys import UNCHANGED
from pixelcore.core.materials.material import FIRM_STATES, Material
from pixelcore.core.materials.pairs import members_by_name
from pixelcore.core.materials.reaction import CONDITIONS, Reaction

CERTAIN = 1 << 24
# The last bit of a byte is for the agents of recipes, and has no partners here.
_GROUPS, RECIPE_GROUP = 7, 1 << 7
_MANY_PARTNERS = 12


def reaction_tables(
    materials: Sequence[Material], reactions: Sequence[Reaction]
) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """For `[a, b]`: the chance that they react in a tick of contact, and what each becomes."""
    count = len(materials)
    chances = np.zeros((count, count), np.uint32)
    unchanged = np.indices((count, count), np.uint8).transpose(1, 2, 0)
    products = unchanged.copy()
    ids, members = {m.name: m.id for m in materials}, members_by_name(materials)
    for acid in (material for material in materials if material.corrosion):
        for target in filter(_corrodes, materials):
            softness = 1 - target.hardness / 100
            chance = math.ceil(acid.corrosion * softness * softness * softness * CERTAIN)
            chances[acid.id, target.id] = chances[target.id, acid.id] = chance
            products[acid.id, target.id] = ids[acid.spent_into], ids["air"]
            products[target.id, acid.id] = ids["air"], ids[acid.spent_into]

    for reaction in reactions:
        if not reaction.is_plain and reaction.given(CONDITIONS):
            continue
        first, second = (np.array(members.get(side, []), np.intp) for side in reaction.between)
        for pairs, into in (
            ((second[:, None], first), reaction.into[::-1]),
            ((first[:, None], second), reaction.into),
        ):
            # One with effects or weights is a recipe, and here only replaces what the pair had.
            chances[pairs] = math.ceil(reaction.chance * CERTAIN) if reaction.is_plain else 0
            for side, name in enumerate(into if reaction.is_plain else ()):
                products[..., side][pairs] = (
                    unchanged[..., side][pairs] if name == UNCHANGED else ids[str(name)]
                )
    # Where tags overlap, both orders of a pair match. The lower id then takes the first side.
    later_first = np.tril_indices(count, -1)
    products[later_first] = products.transpose(1, 0, 2)[..., ::-1][later_first]
    chances[(products == unchanged).all(axis=2)] = 0
    return chances, products


def _corrodes(target: Material) -> bool:
    return target.state in FIRM_STATES and not target.acid_proof and not target.corrosion


def agent_groups(chances: NDArray[np.uint32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Bit masks with which the kernel finds pairs that may react, and skips most cells.

    Of each pair, one side is an agent, and tiles with no agent are never searched. That is the
    later material, since the common ones come first. Which side it is changes no result.
    """
    agents = np.zeros(len(chances), np.int32)
    partners = np.zeros(len(chances), np.int32)
    uncovered = chances > 0
    found = 0
    while uncovered.any():
        # A material with many earlier partners, as an acid has, spares the later ones from being
        # agents. Water may have many partners too, but they come after it.
        earlier = np.tril(uncovered).sum(axis=1)
        widest = earlier.max() > _MANY_PARTNERS
        agent = int(earlier.argmax() if widest else np.flatnonzero(earlier)[-1])
        agents[agent] = 1 << found % _GROUPS
        partners[uncovered[agent]] |= agents[agent]
        uncovered[agent] = uncovered[:, agent] = False
        found += 1
    return agents, partners
