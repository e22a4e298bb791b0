"""Making and listing hands and stores."""

from typing import Any

from pixelcore.api.handles.body import Body
from pixelcore.api.handles.hand import Hand
from pixelcore.api.handles.handle import id_in
from pixelcore.api.handles.store import Store
from pixelcore.core import checks
from pixelcore.core.ids import GONE
from pixelcore.core.materials import Material
from pixelcore.core.regions import Rect
from pixelcore.core.resources import MAX_UNITS, checked_resource, checked_stacks
from pixelcore.errors import BadTypeError, DeadHandleError
from pixelcore.runtime.commands import hands
from pixelcore.runtime.session import Session
from pixelcore.systems.hand.stores import MAX_STOREHOUSE_SIDE, UNLIMITED
from pixelcore.systems.hand.traits import Traits, checked_traits


def add_hand(session: Session, at: Any, holder: Any, **traits: Any) -> Hand:
    with session:
        body = None if holder is None else id_in(session, "holder", holder, Body)
        if body == GONE:
            raise DeadHandleError(f"the holder, {holder!r}, is gone")
        at, checked = checks.point("at", at), checked_traits(Traits(holder=body, **traits))
        return Hand(session, session.submit(hands.add_hand, at, checked))


def all_hands(session: Session) -> list[Hand]:
    with session as sim:
        return [Hand(session, hand) for hand in sim.hands.all]


def all_stores(session: Session) -> list[Store]:
    with session as sim:
        return [Store(session, store) for store in sim.stores.depots]


def max_active_items(session: Session) -> int:
    with session as sim:
        return sim.hands.detail.cap


def set_max_active_items(session: Session, count: Any) -> None:
    session.submit(hands.set_cap, checks.integer("max_active_items", count, 0, MAX_UNITS))


def add_pile(session: Session, at: Any, contents: Any) -> Store:
    with session as sim:
        stacks = checked_stacks("contents", contents, sim.settings.materials)
        return Store(session, session.submit(hands.add_pile, checks.point("at", at), stacks))


def add_storehouse(session: Session, rect: Any, capacity: Any, accepts: Any) -> Store:
    if not isinstance(rect, Rect):
        raise BadTypeError(f"rect must be a Rect, not {checks.shown(rect)}")
    for name in ("width", "height"):
        checks.number(f"a storehouse's {name}", getattr(rect, name), 0, MAX_STOREHOUSE_SIDE)
    x, y = float(rect.x), float(rect.y)
    box = x, y, x + rect.width, y + rect.height
    limit = UNLIMITED if capacity is None else checks.integer("capacity", capacity, 0, MAX_UNITS)
    if isinstance(accepts, str | Material):
        accepts = [accepts]
    if accepts is not None and not checks.is_many(accepts):
        raise BadTypeError(f"accepts must list resource names, not {checks.shown(accepts)}")
    with session as sim:
        if accepts is not None:
            accepts = tuple(sorted({checked_resource(n, sim.settings.materials) for n in accepts}))
        return Store(session, session.submit(hands.add_storehouse, box, limit, accepts))
