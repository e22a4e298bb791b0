from pixelcore.api.handles.handle import Handle
from pixelcore.core import checks
from pixelcore.core.checks import Point
from pixelcore.core.regions import Rect
from pixelcore.core.resources import (
    MAX_TIER,
    Load,
    Lot,
    checked_resource,
    checked_stack,
)
from pixelcore.runtime.commands import hands
from pixelcore.runtime.simulation import Simulation
from pixelcore.systems.hand.stores import UNLIMITED, Depot


class Store(Handle):
    """A pile or a storehouse. It is only numbers: nothing collides with it."""

    __slots__ = ()
    _part = "stores"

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
