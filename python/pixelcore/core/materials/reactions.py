"""Compiles corrosion and declared reactions to tables over pairs of materials."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.materials.material import FIRM_STATES, Material, Reaction, all_tags

CERTAIN = 1 << 24
_GROUPS = 8
_MANY_PARTNERS = 12


def reaction_tables(
    materials: Sequence[Material], reactions: Sequence[Reaction]
) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """For `[a, b]`: the chance that they react in a tick of contact, and what each becomes."""
    count = len(materials)
    chances = np.zeros((count, count), np.uint32)
    unchanged = np.indices((count, count), np.uint8).transpose(1, 2, 0)
    products = unchanged.copy()
    members: dict[str, list[int]] = {material.name: [material.id] for material in materials}
    for material in materials[1:]:
        for tag in all_tags(material):
            members.setdefault(f"#{tag}", []).append(material.id)

    for reaction in [*_corrosion(materials), *reactions]:
        first, second = (members.get(side, []) for side in reaction.between)
        for pairs, into in (
            (np.ix_(second, first), reaction.into[::-1]),
            (np.ix_(first, second), reaction.into),
        ):
            chances[pairs] = np.ceil(reaction.chance * CERTAIN)
            for side, name in enumerate(into):
                products[..., side][pairs] = (
                    members[name][0] if name else unchanged[..., side][pairs]
                )
    # Where tags overlap, both orders of a pair match. The lower id then takes the first side.
    later_first = np.tril_indices(count, -1)
    products[later_first] = products.transpose(1, 0, 2)[..., ::-1][later_first]
    chances[(products == unchanged).all(axis=2)] = 0
    return chances, products


def _corrosion(materials: Sequence[Material]) -> list[Reaction]:
    return [
        Reaction(
            (acid.name, target.name),
            (acid.spent_into, "air"),
            acid.corrosion * _softness(target) * _softness(target) * _softness(target),
        )
        for acid in materials
        if acid.corrosion
        for target in materials
        if target.state in FIRM_STATES and not target.acid_proof and not target.corrosion
    ]


def _softness(material: Material) -> float:
    return 1 - material.hardness / 100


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
        degrees = uncovered.sum(axis=1)
        # A material with many partners, as an acid has, spares them all from being agents.
        widest = (
            int(degrees[1:].argmax()) + 1 if degrees[1:].max(initial=0) > _MANY_PARTNERS else None
        )
        agent = widest or int(np.flatnonzero(degrees)[-1])
        agents[agent] = 1 << found % _GROUPS
        partners[uncovered[agent]] |= agents[agent]
        uncovered[agent] = uncovered[:, agent] = False
        found += 1
    return agents, partners
