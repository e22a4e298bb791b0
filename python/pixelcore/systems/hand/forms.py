"""What hands, stores and payloads in a file must look like."""

from itertools import pairwise
from typing import Any

import numpy as np

from pixelcore.core.checks import MAX_COORDINATE
from pixelcore.core.forms import COUNT, FINITE, array, check, number, optional, require, whole
from pixelcore.core.resources import MAX_NAME_LENGTH, MAX_QUALITY, MAX_TIER, MAX_UNITS, THOUSANDTHS
from pixelcore.core.state import State
from pixelcore.errors import PixelcoreError
from pixelcore.systems.hand.siphon import MORSEL_TICKS
from pixelcore.systems.hand.state import SOURCES, Order, tuples
from pixelcore.systems.hand.stores import MAX_STOREHOUSE_SIDE, PLACE, STACK, UNLIMITED
from pixelcore.systems.hand.traits import Traits, checked_traits
from pixelcore.systems.physics.port import MAX_GROUP

_IMPULSE = number(0, 1e100)
_POINT = (number(-256 * MAX_COORDINATE, 256 * MAX_COORDINATE),) * 2
_AIM = optional((FINITE, FINITE))
# Siphoning can add to what the limit let in.
_MOST_UNITS = 4 * MAX_UNITS
_BEST = MAX_QUALITY * THOUSANDTHS
_VERBS = "grab pick_back charge drop throw prime release release_all stow siphon pour"


def _name(value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value) <= MAX_NAME_LENGTH


def _stack(value: Any) -> bool:
    check("a load", value, (_name, whole(0, MAX_TIER), whole(1, _MOST_UNITS), whole(0, 2**63)))
    return bool(value[3] <= value[2] * _BEST)


def _traits(value: Any) -> bool:
    try:
        traits = Traits(*tuples(value))
        check("a holder", traits.holder, optional(COUNT))
        return repr(checked_traits(traits)) == repr(traits)
    except (PixelcoreError, TypeError):
        return False


LOAD = [_stack]
_HAND = {
    "id": COUNT,
    "traits": _traits,
    "position": _POINT,
    "destination": optional(_POINT),
    "moves": [_POINT],
    "velocity": _POINT,
    "grip": optional((COUNT, _POINT, bool)),
    "charging_since": optional(COUNT),
    "queue": [(COUNT, optional(_POINT), _IMPULSE, FINITE, bool, _AIM)],
    "thrown": [(COUNT, COUNT)],
    "load": LOAD,
    "source": lambda source: source in (None, *SOURCES),
    "only": optional(_name),
    "pouring": optional(_name),
    "chunks": [(COUNT, _POINT, _name, whole(0, MORSEL_TICKS))],
}
_ORDER = (
    *(COUNT, lambda verb: verb in _VERBS.split(), optional(COUNT), optional(COUNT)),
    *(_AIM, optional(_POINT), optional(_IMPULSE), FINITE, bool, optional(str), optional(_name)),
)
PARTS: dict[str, Any] = {
    "hands": {"hands": [_HAND], "orders": [_ORDER], "groups": [(COUNT, whole(1, MAX_GROUP))]},
    "detail": {"cap": COUNT},
    "stores": {
        "places": array(PLACE, 1),
        "accepts": [(COUNT, [_name])],
        "resources": [_name],
        "stacks": array(STACK, 1),
    },
}


def check_ties(state: State) -> None:
    """What the parts say of each other. Each has passed its own check."""
    hands = state["hands"]["hands"]
    ids = [hand["id"] for hand in hands]
    require("hands", _rising(ids, state["hand_ids"]["next"]))
    kept = [entry[0] for hand in hands for entry in (hand["grip"], *hand["queue"]) if entry]
    require("hands", _rising(sorted(kept), state["body_ids"]["next"]))
    require("hands", all((hand["charging_since"] or 0) <= state["tick"] for hand in hands))
    for order in map(Order._make, state["hands"]["orders"]):
        require("orders", order.hand in ids and (order.verb != "stow" or order.store is not None))
        require("orders", order.verb != "siphon" or order.word in (None, *SOURCES))
    _check_stores(state["stores"], state["store_ids"]["next"])


def _check_stores(stores: State, next_id: int) -> None:
    places, stacks = stores["places"], stores["stacks"]
    require("stores", _rising(places["id"].tolist(), next_id))
    require("stores", (abs(places["box"]) <= 2 * MAX_COORDINATE).all())
    sides = places["box"][:, 2:] - places["box"][:, :2]
    require("stores", ((sides >= 0) & (sides <= MAX_STOREHOUSE_SIDE + 1)).all())
    require("stores", np.isin(stacks["store"], places["id"]).all())
    for values, low, high in (
        (stacks["resource"], 0, len(stores["resources"]) - 1),
        (stacks["tier"], 0, MAX_TIER),
        (stacks["amount"], 1, _MOST_UNITS),
        (stacks["worth"], 0, stacks["amount"] * _BEST),
    ):
        require("stores", ((values >= low) & (values <= high)).all())
    totals = np.zeros(len(places))
    np.add.at(totals, places["id"].searchsorted(stacks["store"]), stacks["amount"])
    limited = places["capacity"] != UNLIMITED
    require("stores", totals.sum() <= _MOST_UNITS and (totals <= places["capacity"])[limited].all())
    piles = places["is_pile"] != 0
    choosy = np.isin(places["id"], [id_ for id_, _ in stores["accepts"]])
    require("stores", not (piles & (limited | choosy)).any())


def _rising(ids: list[int], end: int) -> bool:
    return all(low < high for low, high in pairwise((0, *ids, end)))
