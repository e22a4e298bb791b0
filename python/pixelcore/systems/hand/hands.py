"""All hands, and their part of the tick. No body is ever held or primed twice over."""

from collections.abc import Callable

from pixelcore.core.checks import Point
from pixelcore.core.context import Context
from pixelcore.core.events import Happening
from pixelcore.core.hooks import Loss, Split
from pixelcore.core.ids import Ids
from pixelcore.core.part import Census, Part, upgraded_ids
from pixelcore.core.props import Prop
from pixelcore.core.regions import Rect
from pixelcore.core.resources import Load, tally
from pixelcore.core.stages import Stage, Work
from pixelcore.core.state import State
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.hand.detail import Detail
from pixelcore.systems.hand.drawing import StorePictures, morsel_props
from pixelcore.systems.hand.formation import follow
from pixelcore.systems.hand.forms import HANDS_FORM, check_hands, hands_of_version_1
from pixelcore.systems.hand.items import Items
from pixelcore.systems.hand.payloads import Payloads
from pixelcore.systems.hand.pickup import Pickup
from pixelcore.systems.hand.siphon import MORSEL_TICKS, Siphon
from pixelcore.systems.hand.state import HandState, Order, RejectedError
from pixelcore.systems.hand.stores import Stores
from pixelcore.systems.hand.throwing import Throwing
from pixelcore.systems.hand.traits import Traits
from pixelcore.systems.hand.vectors import ZERO
from pixelcore.systems.joints.joints import Joints
from pixelcore.systems.physics.port import MAX_GROUP

# For this long, a thrown body passes through the hand's holder and its other bodies.
CLEARING_TICKS = 20

Handler = Callable[[int, HandState, Order], None]


class Hands(Part):
    name = "hands"
    form = HANDS_FORM
    ids: Ids

    def __init__(self, context: Context, bodies: Bodies, joints: Joints, stores: Stores) -> None:
        grid, events, self.ids = context.grid, context.events, Ids()
        self.all: dict[int, HandState] = {}
        self.orders: list[Order] = []
        self._bodies, self._events = bodies, events
        # The group that a hand imposes on each of its bodies, so that they pass through each other.
        self._groups: dict[int, int] = {}
        # Hands whose bodies were all in place a tick ago, and need not be placed again.
        self._settled: set[int] = set()
        self._items = items = Items(grid, bodies, joints)
        self._pictures = StorePictures(stores, grid.materials)
        self.detail = Detail(self.all, items)
        self.payloads = Payloads(items, stores, self.detail, events)
        self.throwing = throwing = Throwing(items, events)
        self._pickup = pickup = Pickup(self.all, items, stores, self.payloads, events)
        self._siphon = siphon = Siphon(items, stores, pickup, self.detail)
        # Orders are carried out phase by phase, and within a phase as they were given.
        self._phases: tuple[dict[str, Handler], ...] = (
            {"grab": pickup.grab, "pick_back": pickup.pick_back},
            {"charge": throwing.charge},
            {
                "drop": throwing.drop,
                "throw": throwing.throw,
                "prime": throwing.prime,
                "release": throwing.release,
                "release_all": throwing.release_all,
                "stow": pickup.stow,
            },
            {"siphon": siphon.siphon, "pour": siphon.pour},
        )
        context.hooks.body_split.add(self._follow_split)
        context.hooks.body_gone.add(self._follow_loss)
        context.hooks.gather_props.add(self._add_props)

    def work(self) -> Work:
        return {Stage.HANDS: self.act, Stage.PAYLOADS: self.payloads.land}

    def add(self, at: Point, traits: Traits) -> int:
        hand = HandState(self.ids.take(), traits, at)
        self.all[hand.id] = hand
        return hand.id

    def act(self, tick: int) -> None:
        if self.all:
            self._act(tick)
        self.detail.review()

    def remove(self, tick: int, hand: HandState) -> None:
        """Its bodies fall, and what it carries becomes a pile."""
        for body in hand.kept():
            if body in self._items:
                self._items.let_go(tick, body)
        if hand.load:
            self.payloads.heap(hand.position, hand.load)
        del self.all[hand.id]
        self.orders = [order for order in self.orders if order.hand != hand.id]
        self._regroup()

    def loads(self) -> list[Load]:
        """All that is carried, and in loaded payloads."""
        return [*(hand.load for hand in self.all.values()), *self._items.payloads.values()]

    def payload_of(self, body: int) -> Load | None:
        return self._items.payloads.get(body)

    def count(self, census: Census) -> None:
        census.resources += tally(stack for load in self.loads() for stack in load)

    def capture(self) -> State:
        return {
            "next_id": self.ids.next,
            "hands": self.all.values(),
            "orders": self.orders,
            "groups": self._groups,
            "cap": self.detail.cap,
        }

    def restore(self, state: State) -> None:
        self.ids.next = state["next_id"]
        self.orders, self._groups = state["orders"], state["groups"]
        self._settled.clear()
        self.all.clear()
        self.all.update((hand.id, hand) for hand in state["hands"])
        self.detail.restart(state["cap"])
        self._bodies.impose_groups(self._groups)

    def upgrade(self, tree: State, version: int) -> None:
        ids = upgraded_ids(tree, "hand_ids")
        tree[self.name] = hands_of_version_1(tree[self.name]) | tree.pop("detail") | ids

    def check(self, state: State, tree: State) -> None:
        check_hands(state, tree["tick"], tree[self._bodies.name]["next_id"])

    def _add_props(self, rect: Rect, props: list[Prop]) -> None:
        props += self._pictures.props(rect)
        for hand in self.all.values():
            props += morsel_props(hand, self._items.grid.materials)

    def _act(self, tick: int) -> None:
        hands, siphon = self.all.values(), self._siphon
        if self.orders or self._bodies.maybe_awake:
            self._settled.clear()
        for hand in hands:
            self._begin(tick, hand)
        if self.orders:
            self._carry_out(tick)
        for hand in hands:
            if hand.queue and hand.id not in self._settled:
                self.throwing.launch_released(tick, hand)
        for hand in hands:
            if hand.source == "bodies" and not hand.grip:
                self._settled.discard(hand.id)
                siphon.draw_bodies(tick, hand)
        for hand in hands:
            if hand.source == "stores":
                siphon.drain_stores(tick, hand)
            elif hand.source == "cells":
                siphon.suck_cells(tick, hand)
            if hand.pouring:
                siphon.pour_cells(tick, hand)
        self._regroup()
        for hand in hands:
            unsettled = (hand.grip or hand.queue) and hand.id not in self._settled
            if unsettled and follow(tick, hand, self._items):
                self._settled.add(hand.id)

    def _begin(self, tick: int, hand: HandState) -> None:
        if hand.destination or hand.moves or hand.velocity != ZERO:
            self._settled.discard(hand.id)
            hand.moves, hand.velocity = hand.next_swing()
            hand.position, hand.destination = hand.destination or hand.position, None
        if hand.thrown:
            hand.thrown = {b: at for b, at in hand.thrown.items() if tick < at + CLEARING_TICKS}
        if hand.morsels:
            flying = (morsel for morsel in hand.morsels if morsel.age < MORSEL_TICKS)
            hand.morsels = [morsel._replace(age=morsel.age + 1) for morsel in flying]

    def _carry_out(self, tick: int) -> None:
        orders, self.orders = self.orders, []
        for phase in self._phases:
            for order in orders:
                if order.verb in phase:
                    hand = self.all[order.hand]
                    try:
                        phase[order.verb](tick, hand, order)
                    except RejectedError as error:
                        bodies = (order.body,) if order.body else None
                        reason = f"{order.verb}: {error}"
                        self._events.add(
                            Happening("rejected", bodies, hand.position, reason=reason)
                        )

    def _regroup(self) -> None:
        """Hands with one holder share a group."""
        groups: dict[int, int] = {}
        shared: dict[int, int] = {}
        for hand in self.all.values():
            holder = hand.traits.holder
            if holder or hand.grip or hand.queue or hand.thrown:
                group = hand.id % MAX_GROUP + 1
                if holder:
                    group = shared.setdefault(holder, group)
                groups |= dict.fromkeys((*hand.kept(), *hand.thrown), group)
        self._groups = groups | shared
        self._bodies.impose_groups(self._groups)

    def _follow_split(self, split: Split) -> None:
        for hand in self.all.values():
            self._pickup.follow_split(hand, split)

    def _follow_loss(self, loss: Loss) -> None:
        for hand in self.all.values():
            if hand.grip and hand.grip.body == loss.body:
                hand.grip = hand.charging_since = None
            hand.queue = [entry for entry in hand.queue if entry.body != loss.body]
        self.payloads.spill(loss)
