"""The ledger of matter: a change of the census must be a whole number of declared changes."""

import math
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from validator.violation import Violation


class Change(NamedTuple):
    """What one event adds to each amount, and how many times it can have happened."""

    gains: tuple[tuple[str, int], ...]
    least: int
    most: float


def turning(takes, gives, *, least=0, most=math.inf):
    """An event that takes a unit of each name in `takes`, and gives one of each in `gives`."""
    gains = Counter(gives)
    gains.subtract(takes)
    return Change(_entries(gains), least, most)


def exactly(gains):
    """One event that surely happens."""
    return Change(_entries(gains), 1, 1)


def by_name(sim, counts):
    """Amounts by material id, as amounts by name. Air is no matter."""
    pairs = zip(sim.settings.materials, counts.tolist(), strict=False)
    return Counter({material.name: count for material, count in pairs if count and material.id})


def tallied(sim, ids):
    return by_name(sim, np.bincount(np.ravel(ids)))


def amounts(sim):
    """A siphoned cell is a resource with its material's name, so the two share an account."""
    census = sim.census()
    total = by_name(sim, census.matter)
    total.update(census.resources)
    return total


def lost(counts):
    return {name: -count for name, count in counts.items()}


def require_balance(before, after, changes):
    gains = Counter(after)
    gains.subtract(before)
    unexplained = Counter(gains)
    for change in changes:
        unexplained.subtract({name: gain * change.least for name, gain in change.gains})
    optional = [c._replace(least=0, most=c.most - c.least) for c in changes if c.most > c.least]
    if not _can_make(_entries(unexplained), tuple(optional)):
        raise Violation(
            f"the ledger does not balance: the census changed by {dict(_entries(gains))},"
            f" and nothing declared gives {dict(_entries(unexplained))}"
        )


def _entries(gains):
    return tuple(sorted((name, gain) for name, gain in gains.items() if gain and name != "air"))


@lru_cache(maxsize=4096)
def _can_make(gains, changes):
    """Whether some whole number of each change adds up to these gains."""
    if not gains or not changes:
        return not gains
    columns = [dict(change.gains) for change in changes]
    wanted = dict(gains)
    names = sorted(set(wanted).union(*columns))
    matrix = [[column.get(name, 0) for column in columns] for name in names]
    totals = [wanted.get(name, 0) for name in names]
    return milp(
        np.zeros(len(changes)),
        integrality=1,
        bounds=Bounds(0, [change.most for change in changes]),
        constraints=LinearConstraint(matrix, totals, totals),
    ).success
