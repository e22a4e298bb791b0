"""Charging, throwing and the queue of primed bodies. A launch is one impulse, and nothing after."""

from itertools import islice

import numpy as np

from pixelcore.core.checks import Point
from pixelcore.core.events import EventQueue, Happening
from pixelcore.core.units import GRAVITY, TIME_STEP
from pixelcore.systems.hand.items import Items
from pixelcore.systems.hand.pickup import held, primed
from pixelcore.systems.hand.state import HandState, Order, Primed, RejectedError
from pixelcore.systems.hand.vectors import ZERO, length, minus, plus, scaled, unit
from pixelcore.systems.physics.port import Motion

LAUNCHES_PER_TICK = 8
# A throw with no aim goes a little higher than the swing.
_LIFT = (0.0, -0.3)


class Throwing:
    def __init__(self, items: Items, events: EventQueue) -> None:
        self._items, self._events = items, events

    def charge(self, tick: int, hand: HandState, order: Order) -> None:
        held(hand, self._items)
        if hand.charging_since is None:
            hand.charging_since = tick

    def drop(self, tick: int, hand: HandState, order: Order) -> None:
        if hand.grip and hand.grip.body not in self._items:
            # It will come back from the chunks as a free body.
            body = hand.grip.body
        else:
            body = self._clear_of_ground(held(hand, self._items))
            self._items.let_go(tick, body, hand.velocity)
        hand.grip = hand.charging_since = None
        self._events.add(Happening("dropped", (body,), hand.position))

    def throw(self, tick: int, hand: HandState, order: Order) -> None:
        body = self._clear_of_ground(held(hand, self._items))
        impulse = scaled(
            _aim(order.aim, hand.velocity), self._power(tick, hand, body, order.impulse)
        )
        hand.grip = hand.charging_since = None
        self._launch(tick, hand, body, hand.velocity, 0, impulse, order.point)

    def prime(self, tick: int, hand: HandState, order: Order) -> None:
        body = held(hand, self._items)
        if len(hand.queue) >= hand.traits.queue_size:
            raise RejectedError("the queue is full")
        at = self._items.position(body)
        offset = minus(at, hand.position) if order.word == "orbit" else None
        power = self._power(tick, hand, body, order.impulse)
        hand.queue.append(Primed(body, offset, power, order.spin, order.collide))
        hand.grip = hand.charging_since = None
        self._events.add(Happening("primed", (body,), at))

    def release(self, tick: int, hand: HandState, order: Order) -> None:
        waiting = (entry for entry in hand.queue if order.body is not None or entry.aim is None)
        entry = primed(hand, self._items, order.body, waiting)
        self._clear_of_ground(entry.body)
        hand.queue[hand.queue.index(entry)] = entry._replace(aim=order.aim)

    def release_all(self, tick: int, hand: HandState, order: Order) -> None:
        primed(hand, self._items, None, hand.queue)
        hand.queue = [
            entry._replace(aim=order.aim) if entry.body in self._items else entry
            for entry in hand.queue
        ]

    def launch_released(self, tick: int, hand: HandState) -> None:
        items = self._items
        due = [entry for entry in hand.queue if entry.aim is not None and entry.body in items]
        clear = (entry for entry in due if items.reachable(entry.body) is not None)
        for entry in list(islice(clear, LAUNCHES_PER_TICK)):
            hand.queue.remove(entry)
            impulse = scaled(_aim(entry.aim, ZERO), entry.impulse)
            self._launch(tick, hand, entry.body, ZERO, entry.spin, impulse, None)

    def arc(self, tick: int, hand: HandState, order: Order, ticks: int) -> list[Point]:
        """The centre of mass now and after each tick of free flight, until it meets the ground."""
        items, holding = self._items, hand.grip and order.body in (None, hand.grip.body)
        try:
            if holding:
                body, velocity = held(hand, items), hand.next_swing()[1]
                power = self._power(tick, hand, body, order.impulse)
            else:
                entry = primed(hand, items, order.body, hand.queue)
                body, velocity = entry.body, ZERO
                power = entry.impulse if order.impulse is None else order.impulse
        except RejectedError:
            return []
        limits = items.bodies.limits
        velocity = plus(velocity, scaled(_aim(order.aim, velocity), power / items.mass(body)))
        launch = limits.capped(Motion(0, 0, vx=velocity[0], vy=velocity[1]))
        times = np.arange(ticks + 1) * TIME_STEP
        x, y = items.grid.in_window(items.center(body))
        xs = x + launch.vx * times
        ys = y + (launch.vy + GRAVITY / 2 * (times + TIME_STEP / limits.substeps)) * times
        free = (xs >= 0) & (xs < items.grid.width) & (ys >= 0) & (ys < items.grid.height)
        free[free] = ~items.ground(xs[free].astype(np.intp), ys[free].astype(np.intp))
        free[0] = True
        count = len(free) if free.all() else int(free.argmin())
        return [
            items.grid.in_world(p)
            for p in zip(xs[:count].tolist(), ys[:count].tolist(), strict=True)
        ]

    def _power(self, tick: int, hand: HandState, body: int, impulse: float | None) -> float:
        return hand.charged_impulse(tick, self._items.mass(body)) if impulse is None else impulse

    def _clear_of_ground(self, body: int) -> int:
        if self._items.reachable(body) is None:
            raise RejectedError("the body is inside the ground")
        return body

    def _launch(
        self,
        tick: int,
        hand: HandState,
        body: int,
        velocity: Point,
        spin: float,
        impulse: Point,
        point: Point | None,
    ) -> None:
        items = self._items
        items.let_go(tick, body, velocity, spin)
        items.bodies[body].apply_impulse(impulse, point and items.grid.in_window(point))
        hand.thrown[body] = tick
        speed = length(items.velocity(body))
        self._events.add(Happening("thrown", (body,), items.center(body), speed))


def _aim(aim: Point | None, swing: Point) -> Point:
    return unit(aim or plus(unit(swing), _LIFT))
