"""Commands on hands and stores. Places are in world coordinates."""

from pixelcore.core.checks import Box, Point
from pixelcore.core.resources import MAX_UNITS, Load, Stack, units
from pixelcore.errors import BadValueError
from pixelcore.runtime.simulation import Simulation
from pixelcore.systems.hand.state import Order
from pixelcore.systems.hand.traits import Traits


def add_hand(sim: Simulation, at: Point, traits: Traits) -> int:
    return sim.hands.add(at, traits)


def remove_hand(sim: Simulation, hand: int) -> None:
    sim.hands.remove(sim.tick, sim.hands.all[hand])


def move(sim: Simulation, hand: int, to: Point) -> None:
    sim.hands.all[hand].destination = to


def give(sim: Simulation, order: Order) -> None:
    sim.hands.orders.append(order)


def set_cap(sim: Simulation, cap: int) -> None:
    sim.hands.detail.cap = cap


def add_pile(sim: Simulation, at: Point, stacks: list[Stack]) -> int:
    require_room(sim, stacks)
    return sim.stores.add_pile(at, Load(stacks)).id


def add_storehouse(
    sim: Simulation, box: Box, capacity: int, accepts: tuple[str, ...] | None
) -> int:
    return sim.stores.add_storehouse(box, capacity, accepts).id


def remove_store(sim: Simulation, store: int) -> None:
    sim.stores.remove(sim.stores.depots[store])


def deposit(sim: Simulation, store: int, stack: Stack) -> int:
    depot = sim.stores.depots[store]
    require_room(sim, Load([stack]).take(depot.room, depot.accepts))
    return sim.stores.deposit(depot, Load([stack]))


def withdraw(sim: Simulation, store: int, resource: str, amount: int, tier: int | None) -> int:
    return units(sim.stores.withdraw(sim.stores.depots[store], amount, (resource,), tier))


def require_room(sim: Simulation, stacks: list[Stack]) -> None:
    """With a limit on all that comes in, no later move can overflow anything."""
    total = sim.stores.total + sum(load.total for load in sim.hands.loads()) + units(stacks)
    if total > MAX_UNITS:
        raise BadValueError(
            f"a world holds at most {MAX_UNITS:,} units of resources, not {total:,}"
        )
