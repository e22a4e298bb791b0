"""What each pass of chemistry may do to the census, worked out from the material set.

The passes have accounts of their own, since fire makes and loses smoke so freely that it would
hide a reaction that made too much. Each function is called before its kernel. It gives the changes,
or a function that gives them once the kernel has run.
"""

from collections import Counter
from itertools import product

import numpy as np
from scipy.ndimage import maximum_filter, minimum_filter

from pixelcore.core.grid.planes import AIR, BODY
from pixelcore.core.materials.material import COOLING, WARMING
from pixelcore.core.materials.pairs import AGENT_FIRST, AGENT_SECOND
from pixelcore.core.materials.reaction import SIDES
from pixelcore.core.materials.recipes import REMEMBERED_PRODUCT, UNCHANGED_PRODUCT, Outcome, Recipe
from validator.ledger import turning
from validator.violation import require


def reactions(sim):
    """Each pair that is present may react, or corrode: both of its sides at once."""
    materials, rules = sim.settings.materials, sim.grid.rules
    counts = sim.census().matter
    counts[AIR] = sim.grid.width * sim.grid.height
    present = np.flatnonzero(counts)
    pairs = present[np.argwhere(np.triu(rules.chances[np.ix_(present, present)]))].tolist()
    return [
        turning(
            [materials[id_].name for id_ in pair],
            [materials[id_].name for id_ in rules.products[tuple(pair)].tolist()],
            most=int(counts[pair].min()),
        )
        for pair in pairs
    ]


def recipes(sim):
    """Two neighbours may become any products of one of their pair's recipes, both at once."""
    materials, book = sim.settings.materials, sim.grid.rules.book
    counts, names = sim.census().matter, [material.name for material in materials]
    counts[AIR] = sim.grid.width * sim.grid.height
    cells, found = sim.grid.planes.window("material"), set()
    touching = np.zeros(book.sides.shape, bool)
    for dx, dy in SIDES.values():
        touching[cells, np.roll(cells, (-dy, -dx), (0, 1))] = True
    for agent, partner in np.argwhere(touching & (book.sides != 0)).tolist():
        for recipe, roles, _ in book.entries[slice(*book.pairs[agent, partner])].tolist():
            for role, pair in ((AGENT_FIRST, (agent, partner)), (AGENT_SECOND, (partner, agent))):
                for made in _products(book, recipe, pair) if roles & role else ():
                    spent = [counts[old] for old, new in zip(pair, made, strict=True) if old != new]
                    takes, gives = ([names[id_] for id_ in ids] for ids in (pair, made))
                    found.add(turning(takes, gives, most=int(min(spent, default=0))))
    return sorted(found)


def heat_pass(sim):
    """Nothing moves in this pass, so each cell must stay, or become what its material declares.

    The census must then follow the free cells exactly. A body's cells only say in what ways its
    pixels may have changed, since a turned body shows some pixels twice and skips others.
    """
    materials, planes = sim.settings.materials, sim.grid.planes
    before, heat = planes.window("material").copy(), planes.window("heat").copy()
    in_body, is_matter = planes.window("rank") == BODY, ~_inert_cells(sim)

    def changes():
        after = planes.window("material")
        changed = before != after
        require(is_matter | ~changed, "an inert pixel's cell changed")
        if not changed.any():
            return []
        # Heat passes only between neighbours, and otherwise drifts towards a resting value.
        rules = sim.grid.rules.materials
        resting = rules["rest_heat"][before]
        warmest = np.maximum(maximum_filter(heat, 3), resting)
        coldest = np.minimum(minimum_filter(heat, 3), resting)
        fuels = [material.ignites_at is not None for material in materials]
        alight = np.take(fuels, before) & (warmest >= rules["ignites_at"][before]) & is_matter
        warmest = np.where(alight, np.maximum(warmest, rules["burn_heat"][before]), warmest)
        hot, cold = warmest >= rules["hot_at"][before], coldest <= rules["cold_at"][before]
        flames = {materials[id_].flame for id_ in np.unique(before[alight]).tolist()}
        facts = (plane[changed].tolist() for plane in (before, after, alight, hot, cold, in_body))
        found = []
        for (old, new, *state, of_body), count in Counter(zip(*facts, strict=True)).items():
            was, now = materials[old], materials[new].name
            fates = _fates(materials, was, *state)
            # A flame may rise into air, also where that has only just been left.
            declared = now in fates or ("air" in fates and now in flames)
            require(declared, f"{count} cells of {was.name} turned into {now} with no cause")
            times = {} if of_body else {"least": count, "most": count}
            found.append(turning([was.name], [now], **times))
        return found

    return changes


def detonations(sim):
    """An explosive turns to its flame."""
    present = (sim.settings.materials[id_] for id_ in np.flatnonzero(sim.census().matter).tolist())
    return [
        turning([material.name], ["air" if material.flame == material.name else material.flame])
        for material in present
        if material.blast
    ]


def shattering(sim):
    """A blast destroys nothing."""
    return []


def fireball(sim):
    return [turning(["air"], [sim.settings.materials[AIR].flame])]


# By the name of the automaton's kernel. A pass's account runs until the next pass begins, so it
# takes in what bodies read back.
PASSES = {
    "react": reactions,
    "apply": recipes,
    "burn": heat_pass,
    "detonate": detonations,
    "shatter": shattering,
    "scatter": fireball,
}


def _products(book, recipe, pair):
    """Each two materials that a recipe can make of a pair."""
    sides = []
    for own, row in zip(
        pair, book.recipes[recipe, len(Recipe._fields) :].reshape(2, -1), strict=True
    ):
        outcome = Outcome(*row)
        ids = book.products[outcome.first_product : outcome.end_product, 0].tolist()
        anything = REMEMBERED_PRODUCT in ids
        fixed = [own if id_ == UNCHANGED_PRODUCT else id_ for id_ in ids]
        sides.append(range(len(book.new_memory)) if anything else fixed)
    return product(*sides)


def _fates(materials, material, alight, hot, cold):
    """The names of all that a cell of this material can be after one heat pass."""
    fates = {material.name}
    if alight:
        fumes = materials[material.flame].decays_into if material.needs_air else material.flame
        fates |= _outcomes(material.burn_yield, material.burns_into, fumes)
    if material.lifetime:
        fates |= _outcomes(material.decay_yield, material.decays_into, "air")
    for change in WARMING * hot + COOLING * cold:
        if getattr(material, f"{change}_at") is not None:
            fates.add(getattr(material, f"{change}_into"))
    return fates


def _outcomes(chance, product, otherwise):
    return {name for name, share in ((product, chance), (otherwise, 1 - chance)) if share}


def _inert_cells(sim):
    table = sim.bodies._table
    inert = table.owner != 0
    inert[inert] = table.rows["inert"][table.rows_showing(table.owner[inert])]
    return inert
