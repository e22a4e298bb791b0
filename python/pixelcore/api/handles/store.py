from collections.abc import Iterable
from typing import Any

from pixelcore.api.handles.handle import Handle
from pixelcore.core import checks
from pixelcore.core.checks import Point
from pixelcore.core.materials import Material
from pixelcore.core.regions import Rect
from pixelcore.core.resources import (
    MAX_TIER,
    MAX_UNITS,
    Load,
    Lot,
    checked_resource,
    checked_stack,
    checked_stacks,
)
from pixelcore.errors import BadTypeError
from pixelcore.runtime.commands import hands
from pixelcore.runtime.session import Session
from pixelcore.runtime.simulation import Simulation
from pixelcore.systems.hand.stores import MAX_STOREHOUSE_SIDE, UNLIMITED, Depot


class Store(Handle):
    """A pile or a storehouse. It is only numbers: nothing collides with it."""

    __slots__ = ()
    _counter = "store_ids"

    @property
    def kind(self) -> str:
        """Either "pile" or "storehouse"."""
        return "pile" if self._depot().is_pile else "storehouse"

    @property
    def position(self) -> Point:
        """The foot of a pile, or the middle of a storehouse."""
        return self._depot().center

    @property
    def rect(self) -> Rect:
        """That of a pile has no size."""
        left, top, right, bottom = self._depot().box
        return Rect(left, top, right - left, bottom - top)

    @property
    def capacity(self) -> int | None:
        """The most units that it holds, of all resources together."""
        capacity = self._depot().capacity
        return None if capacity == UNLIMITED else capacity

    @property
    def accepts(self) -> tuple[str, ...] | None:
        return self._depot().accepts

    @property
    def detail(self) -> int:
        """Its level of detail: 1 for a pile near a hand, 2 for a far one, 3 for a storehouse."""
        with self._living() as sim:
            return sim.hands.detail.of_depot(self._depot())

    @property
    def contents(self) -> dict[str, int]:
        """A copy. A store that is gone, such as a pile that a hand has emptied, holds nothing."""
        return self._load().amounts()

    @property
    def lots(self) -> list[Lot]:
        """Its contents, tier by tier and with their quality."""
        return self._load().lots()

    def quality(self, resource: str) -> float:
        """The mean over its units of a resource, or 0 if it has none."""
        with self._session as sim:
            return self._load().quality(checked_resource(resource, sim.settings.materials))

    def deposit(self, resource: str, amount: int, *, quality: float = 1.0, tier: int = 0) -> int:
        """Adds as much as it accepts and has room for, at once, and gives that amount."""
        with self._living() as sim:
            stack = checked_stack(Lot(resource, amount, quality, tier), sim.settings.materials)
            return self._session.submit(hands.deposit, self._id, stack)

    def withdraw(self, resource: str, amount: int, *, tier: int | None = None) -> int:
        """Takes out up to `amount`, at once and lowest tier first, and gives how much that was."""
        amount = checks.integer("amount", amount, 0)
        tier = None if tier is None else checks.integer("tier", tier, 0, MAX_TIER)
        with self._living() as sim:
            resource = checked_resource(resource, sim.settings.materials)
            return self._session.submit(hands.withdraw, self._id, resource, amount, tier)

    def remove(self) -> None:
        """Takes it out of the world, with all that it holds."""
        with self._living():
            self._session.submit(hands.remove_store, self._id)

    def _exists(self, sim: Simulation) -> bool:
        return self._id in sim.stores.depots

    def _depot(self) -> Depot:
        with self._living() as sim:
            return sim.stores.depots[self._id]

    def _load(self) -> Load:
        with self._session:
            return Load(self._depot().load.stacks if self.alive else ())


def new_pile(session: Session, at: Any, contents: Any) -> Store:
    with session as sim:
        stacks = checked_stacks("contents", contents, sim.settings.materials)
        return Store(session, session.submit(hands.add_pile, checks.point("at", at), stacks))


def new_storehouse(session: Session, rect: Any, capacity: Any, accepts: Any) -> Store:
    if not isinstance(rect, Rect):
        raise BadTypeError(f"rect must be a Rect, not {checks.shown(rect)}")
    for name in ("width", "height"):
        checks.number(f"a storehouse's {name}", getattr(rect, name), 0, MAX_STOREHOUSE_SIDE)
    x, y = float(rect.x), float(rect.y)
    box = x, y, x + rect.width, y + rect.height
    limit = UNLIMITED if capacity is None else checks.integer("capacity", capacity, 0, MAX_UNITS)
    if isinstance(accepts, str | Material):
        accepts = [accepts]
    if not isinstance(accepts, Iterable | None) or getattr(accepts, "ndim", 1) == 0:
        raise BadTypeError(f"accepts must list resource names, not {checks.shown(accepts)}")
    with session as sim:
        if accepts is not None:
            accepts = tuple(sorted({checked_resource(n, sim.settings.materials) for n in accepts}))
        return Store(session, session.submit(hands.add_storehouse, box, limit, accepts))
