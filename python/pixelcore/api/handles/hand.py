from typing import Any, Literal

from pixelcore.api.handles.body import Body
from pixelcore.api.handles.handle import Handle, id_in
from pixelcore.api.handles.store import Store
from pixelcore.core import checks
from pixelcore.core.checks import Point
from pixelcore.core.materials import Material
from pixelcore.core.resources import Lot, checked_resource
from pixelcore.errors import BadValueError
from pixelcore.runtime.commands import hands
from pixelcore.runtime.simulation import Simulation
from pixelcore.systems.hand.state import MODES, SOURCES, HandState, Order

_LONGEST_ARC = 3600


class Hand(Handle):
    """A hand, from `World.add_hand`.

    Each call queues a command for the next tick. One that cannot be carried out then gives a
    "rejected" event, and changes nothing.
    """

    __slots__ = ()
    _part = "hands"

    @property
    def position(self) -> Point:
        return self._state().position

    @property
    def velocity(self) -> Point:
        """The swing that a throw would keep, in cells a second."""
        with self._session:
            return self._state().next_swing()[1]

    @property
    def reach(self) -> float:
        return self._state().traits.reach

    @property
    def held(self) -> Body | None:
        with self._session:
            grip = self._state().grip
            return Body(self._session, grip.body) if grip else None

    @property
    def primed(self) -> list[Body]:
        """In the order in which they will leave."""
        with self._session:
            return [Body(self._session, entry.body) for entry in self._state().queue]

    @property
    def power(self) -> float | None:
        """The charge, from 0 to 1, or None if the hand is not charging."""
        with self._session as sim:
            state = self._state()
            return None if state.charging_since is None else state.power(sim.tick)

    @property
    def siphoning(self) -> str | None:
        return self._state().source

    @property
    def pouring(self) -> str | None:
        return self._state().pouring

    @property
    def carried(self) -> dict[str, int]:
        """A copy of what it has siphoned."""
        with self._session:
            return self._state().load.amounts()

    @property
    def lots(self) -> list[Lot]:
        """What it carries, tier by tier and with its quality."""
        with self._session:
            return self._state().load.lots()

    def move_to(self, x: float, y: float) -> None:
        """The hand itself goes anywhere. What it holds follows as far as the ground allows."""
        to = checks.coordinate("x", x), checks.coordinate("y", y)
        with self._living():
            self._session.submit(hands.move, self._id, to)

    def grab(self, target: Body | Store | Literal["carried"] | None = None) -> None:
        """With no target: the nearest body, or else what it carries, or else the nearest pile."""
        if isinstance(target, Store):
            self._give("grab", store=id_in(self._session, "target", target, Store))
        elif isinstance(target, str):
            self._give("grab", word=checks.choice("target", target, ("carried",)))
        else:
            self._give("grab", body=self._body("target", target))

    def drop(self) -> None:
        self._give("drop")

    def charge(self) -> None:
        """Builds up power until the held body is thrown, primed or dropped."""
        self._give("charge")

    def throw(
        self, aim: Point | None = None, *, impulse: float | None = None, point: Point | None = None
    ) -> None:
        """Without `aim` the swing decides, and without `impulse` the charge. `point` gives spin."""
        self._give(
            "throw",
            aim=None if aim is None else _aim(aim),
            impulse=_impulse(impulse),
            point=None if point is None else checks.point("point", point),
        )

    def preview_arc(
        self,
        aim: Point | None = None,
        *,
        impulse: float | None = None,
        body: Body | None = None,
        ticks: int = 120,
    ) -> list[Point]:
        """Where the centre of mass is now and after each tick, if it is thrown in the next one.

        The body is the held one, or else the next primed one. The arc ends at the ground, and is
        empty if there is nothing to throw.
        """
        aim = None if aim is None else _aim(aim)
        ticks = checks.integer("ticks", ticks, 0, _LONGEST_ARC)
        with self._living() as sim:
            order = Order(
                self._id, "throw", self._body("body", body), aim=aim, impulse=_impulse(impulse)
            )
            return sim.hands.throwing.arc(sim.tick, self._state(), order, ticks)

    def prime(
        self,
        *,
        mode: str = "orbit",
        impulse: float | None = None,
        spin: float = 0,
        collide: bool = True,
    ) -> None:
        """Queues the held body, with its power and spin. It orbits the hand, or hangs "pinned"."""
        self._give(
            "prime",
            word=checks.choice("mode", mode, MODES),
            impulse=_impulse(impulse),
            spin=checks.number("spin", spin),
            collide=checks.flag("collide", collide),
        )

    def release_next(self, aim: Point) -> None:
        self._give("release", aim=_aim(aim))

    def release_all(self, aim: Point) -> None:
        """Eight leave in each tick, in order."""
        self._give("release_all", aim=_aim(aim))

    def release(self, body: Body, aim: Point) -> None:
        self._give("release", body=id_in(self._session, "body", body, Body), aim=_aim(aim))

    def pick_back(self, body: Body | None = None) -> None:
        """Takes a primed body back into the hand: by default, the last."""
        self._give("pick_back", body=self._body("body", body))

    def stow(self, store: Store, body: Body | None = None) -> None:
        """Puts the held body, or else the last primed one, into a store within reach."""
        target = id_in(self._session, "store", store, Store)
        self._give("stow", store=target, body=self._body("body", body))

    def siphon(self, source: str | None, *, only: str | Material | None = None) -> None:
        """Draws in "bodies", "stores" or "cells" until told `None`. `only` names one resource."""
        source = None if source is None else checks.choice("source", source, SOURCES)
        with self._session as sim:
            materials = sim.settings.materials
            if only is not None:
                if source not in ("stores", "cells"):
                    raise BadValueError(f'only= is for "stores" and "cells", not {source!r}')
                only = checked_resource(materials[only] if source == "cells" else only, materials)
            self._give("siphon", word=source, resource=only)

    def pour(self, material: str | Material | None) -> None:
        """Turns a carried material into loose cells, until none is left or it is told `None`."""
        with self._session as sim:
            materials = sim.settings.materials
            name = None if material is None else checked_resource(materials[material], materials)
            self._give("pour", resource=name)

    def remove(self) -> None:
        """Acts at once. Its bodies fall, and what it carries becomes a pile."""
        with self._living():
            self._session.submit(hands.remove_hand, self._id)

    def _exists(self, sim: Simulation) -> bool:
        return self._id in sim.hands.all

    def _state(self) -> HandState:
        with self._living() as sim:
            return sim.hands.all[self._id]

    def _body(self, name: str, body: Any) -> int | None:
        return None if body is None else id_in(self._session, name, body, Body)

    def _give(self, verb: str, **fields: Any) -> None:
        with self._living():
            self._session.submit(hands.give, Order(self._id, verb, **fields))


def _aim(value: Any) -> Point:
    return checks.direction("aim", value)


def _impulse(value: Any) -> float | None:
    return None if value is None else checks.number("impulse", value, 0, checks.MAX_IMPULSE)
