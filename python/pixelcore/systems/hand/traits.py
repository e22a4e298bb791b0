"""What sets one hand apart from another."""

from typing import Any, NamedTuple

from pixelcore.core import checks
from pixelcore.core.resources import MAX_UNITS
from pixelcore.errors import BadValueError

MAX_QUEUE = 1024
MAX_BUDGET = 2**30
MAX_SPEED = 1e6


class Traits(NamedTuple):
    """`World.add_hand` explains each."""

    reach: float
    holder: int | None
    throw_speed: tuple[float, float]
    charge_ticks: int
    strength: float
    queue_size: int
    capacity: int | None
    body_budget: int
    store_budget: int
    cell_budget: int
    interaction_radius: float


def checked_traits(given: Any) -> Traits:
    base, full = checks.point("throw_speed", given.throw_speed, MAX_SPEED)
    if not 0 <= base <= full:
        raise BadValueError(f"throw_speed must rise from a base of 0 or more, not {(base, full)}")
    capacity = given.capacity
    return Traits(
        reach=checks.number("reach", given.reach, 0, checks.MAX_SIDE),
        holder=given.holder,
        throw_speed=(base, full),
        charge_ticks=checks.integer("charge_ticks", given.charge_ticks, 1, MAX_BUDGET),
        strength=checks.number("strength", given.strength, 0, MAX_UNITS),
        queue_size=checks.integer("queue_size", given.queue_size, 0, MAX_QUEUE),
        capacity=None if capacity is None else checks.integer("capacity", capacity, 0, MAX_UNITS),
        body_budget=checks.integer("body_budget", given.body_budget, 0, MAX_BUDGET),
        store_budget=checks.integer("store_budget", given.store_budget, 0, MAX_BUDGET),
        cell_budget=checks.integer("cell_budget", given.cell_budget, 0, MAX_BUDGET),
        interaction_radius=checks.number(
            "interaction_radius", given.interaction_radius, 1, checks.MAX_COORDINATE
        ),
    )
