"""What each stage and each edit may do to the census. One that is not here may do nothing.

Each function is called first, with the arguments of what it describes, and gives the changes.
"""

import numpy as np

from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import AIR, BODY
from pixelcore.core.resources import tally
from pixelcore.core.stages import Stage
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.reference.systems.bodies.placement import placement
from pixelcore.runtime.commands import bodies, cells, hands
from validator.ledger import exactly, lost, tallied, turning


def emitted(sim):
    """A source makes what its rate is due, unless it runs out of air."""
    grid, changes, taken = sim.grid, [], 0
    for source in sim.emitters.sources.values():
        ticks = source.ticks, source.ticks + 1
        so_far, by_now = (int(source.rate * tick / TICKS_PER_SECOND) for tick in ticks)
        region = _placed(sim, source.x - grid.left, source.y - grid.top, source.mask)
        free = np.count_nonzero(region & (grid.planes.window("material") == AIR))
        most = min(by_now - so_far, free)
        # The sources before it may have taken the same cells.
        least = max(min(most, free - taken), 0)
        changes.append(turning([], [source.material], least=least, most=most))
        taken += most
    return changes


def painted(sim, x, y, mask, ids, rgba=None):
    """The new cells replace the old ones, and the pixels of bodies that lie there."""
    planes, region = sim.grid.planes, _placed(sim, x, y, mask)
    replaced = planes.window("material")[region & (planes.window("rank") != BODY)]
    return [
        exactly(tallied(sim, np.broadcast_to(ids, mask.shape)[mask])),
        exactly(lost(tallied(sim, replaced))),
        *_cut_pixels(sim, region),
    ]


def filled(sim, x, y, mask, material):
    """Erasing also takes the grains that are in flight or in reserve there."""
    changes = painted(sim, x, y, mask, material)
    for grains in (sim.grains.flying, sim.grains.reserve) if material == AIR else ():
        inside = _placed(sim, x, y, mask)[grains["y"] // SUBCELLS, grains["x"] // SUBCELLS]
        changes.append(exactly(lost(tallied(sim, grains["material"][inside]))))
    return changes


def replaced(sim, x, y, mask, chosen, material):
    """It may take only the chosen materials, and makes no more than a cell for each that shows."""
    ids = sim.grid.planes.window("material")[_placed(sim, x, y, mask)]
    present = tallied(sim, np.flatnonzero(chosen & (sim.census().matter > 0)))
    made = tallied(sim, [material])
    return [
        *(turning([name], []) for name in present),
        *(turning([], [name], most=np.count_nonzero(chosen[ids])) for name in made),
    ]


def sprayed(sim, at, material, count, velocity, spread):
    return [exactly(tallied(sim, [material] * count))]


def written(sim, x, y, ids):
    present = sim.grid.planes.window("material")[y : y + ids.shape[0], x : x + ids.shape[1]]
    return painted(sim, x, y, present != ids, ids)


def spawned(sim, pixels, motion, columns, payload):
    return [exactly(tallied(sim, pixels["material"]) if payload is None else tally(payload))]


def removed(sim, body):
    return [exactly(lost(matter_of(sim, body)))]


def piled(sim, at, stacks):
    return [exactly(tally(stacks))]


def store_removed(sim, store):
    return [exactly(lost(tally(sim.stores.depots[store].load)))]


def deposited(sim, store, stack):
    depot = sim.stores.depots[store]
    accepted = depot.accepts is None or stack.resource in depot.accepts
    return [exactly({stack.resource: min(stack.amount, depot.room) * accepted})]


def withdrawn(sim, store, resource, amount, tier):
    held = tally(stack for stack in sim.stores.depots[store].load if tier in (None, stack.tier))
    return [exactly({resource: -min(amount, held[resource])})]


STAGES = {Stage.EMITTERS: emitted}
COMMANDS = {
    cells.fill: filled,
    cells.replace: replaced,
    cells.spray: sprayed,
    cells.write: written,
    cells.paint: painted,
    bodies.spawn: spawned,
    bodies.remove: removed,
    hands.add_pile: piled,
    hands.remove_store: store_removed,
    hands.deposit: deposited,
    hands.withdraw: withdrawn,
}


def matter_of(sim, body):
    """A payload's own pixels are only a picture."""
    if sim.bodies[body]["inert"]:
        return tally(sim.hands.payload_of(body) or ())
    return tallied(sim, sim.bodies[body].pixels["material"])


def _placed(sim, x, y, mask):
    """A mask with its corner at (x, y), as a mask of the window."""
    region = np.zeros((sim.grid.height, sim.grid.width), bool)
    rows, columns = np.nonzero(mask)
    rows, columns = rows + y, columns + x
    inside = (rows >= 0) & (rows < region.shape[0]) & (columns >= 0) & (columns < region.shape[1])
    region[rows[inside], columns[inside]] = True
    return region


def _cut_pixels(sim, region):
    """A pixel that shows in the region goes. A hidden one may, if it lies there.

    So may one beside the region on a turned body, so that a thin cut goes through.
    """
    table, changes = sim.bodies._table, []
    shown = np.unique(table.owner[region])
    height, width = region.shape
    for row in table.rows[table.rows["inert"] == 0]:
        # A pixel that leans into the window's wall counts as lying at the edge.
        left, top, right, bottom = row["box"].clip(0, (width - 1, height - 1) * 2).tolist()
        if not region[max(top - 1, 0) : bottom + 2, max(left - 1, 0) : right + 2].any():
            continue
        material, place = table.pixels(row["id"])["material"].ravel(), placement(row)
        surely = np.isin(np.arange(material.size) + row["offset"], shown)
        x, y = place.cover_of(np.arange(material.size))
        maybe, beside = surely.copy(), (-1, 0, 1) if place.sin and place.cos else (0,)
        for dx in beside:
            for dy in beside:
                maybe |= region[(y + dy).clip(0, height - 1), (x + dx).clip(0, width - 1)]
        least = tallied(sim, material[surely])
        for name, most in tallied(sim, material[maybe]).items():
            changes.append(turning([name], [], least=least[name], most=most))
    return changes
