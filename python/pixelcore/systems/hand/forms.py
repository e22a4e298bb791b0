"""Hands as plain data: their form, their checks, and their upgrade from version 1."""

from typing import Any

from pixelcore.core.checks import MAX_COORDINATE, MAX_IMPULSE
from pixelcore.core.forms import (
    COUNT,
    FINITE,
    FLAG,
    NEXT_ID,
    TEXT,
    ById,
    ListOf,
    Maybe,
    Record,
    TupleOf,
    number,
    one_of,
    require,
    require_rising,
    whole,
)
from pixelcore.core.part import named
from pixelcore.core.resources import LOAD, RESOURCE, upgraded_load
from pixelcore.core.state import State
from pixelcore.errors import DamageError, PixelcoreError
from pixelcore.systems.hand.detail import DEFAULT_CAP
from pixelcore.systems.hand.siphon import MORSEL_TICKS
from pixelcore.systems.hand.state import SOURCES, Grip, HandState, Morsel, Order, Primed
from pixelcore.systems.hand.traits import Traits, checked_traits
from pixelcore.systems.physics.port import MAX_GROUP


def _possible_traits(**fields: Any) -> Traits:
    try:
        return checked_traits(Traits(**fields))
    except PixelcoreError as error:
        raise DamageError(f"a hand has an impossible trait: {error}") from None


_IMPULSE = number(0, MAX_IMPULSE)
_POINT = TupleOf(*[number(-256 * MAX_COORDINATE, 256 * MAX_COORDINATE)] * 2)
_AIM = Maybe(TupleOf(FINITE, FINITE))
_SPIN, _COLLIDE = FINITE.by_default(0.0), FLAG.by_default(True)
_VERBS = "grab pick_back charge drop throw prime release release_all stow siphon pour"

_TRAITS = Record(
    _possible_traits,
    reach=FINITE,
    holder=Maybe(COUNT),
    throw_speed=TupleOf(FINITE, FINITE),
    charge_ticks=COUNT,
    strength=FINITE,
    queue_size=COUNT,
    capacity=Maybe(COUNT),
    body_budget=COUNT,
    store_budget=COUNT,
    cell_budget=COUNT,
    interaction_radius=FINITE,
)
_PRIMED = Record(
    Primed,
    body=COUNT,
    offset=Maybe(_POINT),
    impulse=_IMPULSE,
    spin=_SPIN,
    collide=_COLLIDE,
    aim=_AIM,
)
_MORSEL = Record(Morsel, tick=COUNT, start=_POINT, resource=RESOURCE, age=whole(0, MORSEL_TICKS))
_HAND = Record(
    HandState,
    id=COUNT,
    traits=_TRAITS,
    position=_POINT,
    destination=Maybe(_POINT),
    moves=ListOf(_POINT),
    velocity=_POINT.by_default([0.0, 0.0]),
    grip=Maybe(Record(Grip, body=COUNT, offset=_POINT, drawing_in=FLAG)),
    charging_since=Maybe(COUNT),
    queue=ListOf(_PRIMED),
    thrown=ById(COUNT),
    load=LOAD,
    source=Maybe(one_of(SOURCES)),
    only=Maybe(RESOURCE),
    pouring=Maybe(RESOURCE),
    morsels=ListOf(_MORSEL),
)
_ORDER = Record(
    Order,
    hand=COUNT,
    verb=one_of(_VERBS.split()),
    body=Maybe(COUNT),
    store=Maybe(COUNT),
    aim=_AIM,
    point=Maybe(_POINT),
    impulse=Maybe(_IMPULSE),
    spin=_SPIN,
    collide=_COLLIDE,
    word=Maybe(TEXT),
    resource=Maybe(RESOURCE),
)
HANDS_FORM = Record(
    next_id=NEXT_ID,
    hands=ListOf(_HAND),
    orders=ListOf(_ORDER),
    groups=ById(whole(1, MAX_GROUP)),
    cap=COUNT.by_default(DEFAULT_CAP),
)


def check_hands(state: State, tick: int, next_body: int) -> None:
    hands: list[HandState] = state["hands"]
    ids = [hand.id for hand in hands]
    require_rising("hands", ids, state["next_id"])
    require_rising("hands", sorted(body for hand in hands for body in hand.kept()), next_body)
    require("hands", all((hand.charging_since or 0) <= tick for hand in hands))
    for order in state["orders"]:
        require("orders", order.hand in ids and (order.verb != "stow" or order.store is not None))
        require("orders", order.verb != "siphon" or order.word in (None, *SOURCES))


def hands_of_version_1(old: State) -> State:
    order = "hand verb body store aim point impulse spin collide word resource"
    return {
        "hands": list(map(_hand_of_version_1, old["hands"])),
        "orders": [named(order, values) for values in old["orders"]],
        "groups": old["groups"],
    }


def _hand_of_version_1(old: State) -> State:
    hand = dict(old)
    traits = (
        "reach holder throw_speed charge_ticks strength queue_size capacity"
        " body_budget store_budget cell_budget interaction_radius"
    )
    morsels = [named("tick start resource age", values) for values in hand.pop("chunks")]
    return hand | {
        "traits": named(traits, old["traits"]),
        "grip": old["grip"] and named("body offset drawing_in", old["grip"]),
        "queue": [named("body offset impulse spin collide aim", each) for each in old["queue"]],
        "load": upgraded_load(old["load"]),
        "morsels": morsels,
    }
