"""Loads that have become bodies, and how they turn back into numbers."""

import numpy as np

from pixelcore.core.checks import Point
from pixelcore.core.events import EventQueue, Happening
from pixelcore.core.hooks import Loss
from pixelcore.core.resources import Load
from pixelcore.core.units import TIME_STEP
from pixelcore.errors import PixelcoreError
from pixelcore.systems.bodies.sources import fresh_pixels
from pixelcore.systems.hand import sprites
from pixelcore.systems.hand.boxes import distance_to, entry, grown
from pixelcore.systems.hand.detail import Detail
from pixelcore.systems.hand.items import PAYLOAD, Items
from pixelcore.systems.hand.state import RejectedError
from pixelcore.systems.hand.stores import Depot, Stores
from pixelcore.systems.hand.vectors import length, minus, plus, scaled
from pixelcore.systems.physics.port import IMPACT_SPEED, BodyKind, Motion

# A payload that lands this close to a storehouse is waiting at its door.
_DOORSTEP = 3.0


def payload_columns(load: Load) -> dict[str, object]:
    """What makes a new body stand for a load."""
    return {"inert": True, PAYLOAD.name: load}


class Payloads:
    def __init__(self, items: Items, stores: Stores, detail: Detail, events: EventQueue) -> None:
        self._items, self._stores, self._detail, self._events = items, stores, detail, events
        self._bodies, self._loads = items.bodies, items.payloads

    def pack(self, tick: int, load: Load, places: list[Point]) -> int:
        """A new body that stands for a copy of `load`, on or above the first place with room."""
        if not self._detail.has_room():
            raise RejectedError("too many payloads are active")
        items, materials = self._items, self._items.grid.materials
        rgba = sprites.bundle(load, materials)
        mask = rgba[..., 3] > 0
        tries = (plus(place, (0, -lift)) for place in places for lift in (0, len(mask) / 2))
        at = next(filter(None, (items.slide(mask, place, place) for place in tries)), None)
        if at is None:
            raise RejectedError("there is no room for a payload")
        solids = [material for material in materials if material.state == "solid"]
        wrapping = min(solids, key=lambda material: (material.name != "wood", material.name))
        pixels = fresh_pixels((mask * wrapping.id).astype(np.uint8), materials, rgba)
        motion = Motion(*items.grid.in_window(at))
        try:
            return self._bodies.spawn(pixels, motion, payload_columns(Load(load.stacks)))
        except PixelcoreError as error:
            raise RejectedError(str(error)) from None

    def deposit(self, body: int, load: Load, depot: Depot) -> int:
        """Moves what it can of a body's load to a store. A body with nothing left is gone."""
        moved = self._stores.deposit(depot, load)
        if moved:
            self._events.add(Happening("deposited", (body,), self._items.position(body)))
            if not load:
                self._bodies[body].remove()
        return moved

    def land(self, tick: int) -> None:
        """Follows physics. Payloads that knock into each other or a held body fly on."""
        bodies, loads = self._bodies, self._loads
        if not loads or not bodies.maybe_awake:
            return
        struck = {
            body
            for impact in bodies.impacts
            for body, other in ((impact.body, impact.other), (impact.other, impact.body))
            if other is None
            or (
                other in bodies and other not in loads and bodies[other]["kind"] == BodyKind.DYNAMIC
            )
        }
        ids = np.array(sorted(loads), np.int64)
        awake, kinds = bodies.gather("awake", ids), bodies.gather("kind", ids)
        for body in ids[(awake != 0) & (kinds == BodyKind.DYNAMIC)].tolist():
            if loads.get(body):
                self._arrive(tick, body, struck=body in struck)

    def spill(self, loss: Loss) -> None:
        if loss.destroyed and (load := loss.columns.get(PAYLOAD.name)):
            self.heap(self._items.grid.in_world(loss.point), load, (loss.body,))

    def heap(self, at: Point, load: Load, bodies: tuple[int, ...] | None = None) -> None:
        pile = self._stores.heap(self._items.ground_below(at), load)
        self._events.add(Happening("piled", bodies, pile.center))

    def _arrive(self, tick: int, body: int, *, struck: bool) -> None:
        items, load = self._items, self._loads[body]
        end, velocity = items.position(body), items.velocity(body)
        start, radius = minus(end, scaled(velocity, TIME_STEP)), items.radius(body)
        (left, right), (top, bottom) = map(sorted, zip(start, end, strict=True))
        nearby = self._stores.storehouses_in(grown((left, top, right, bottom), radius + _DOORSTEP))
        houses = sorted(nearby, key=lambda house: distance_to(house.box, start))
        for house in houses:
            box = grown(house.box, radius + _DOORSTEP * struck)
            share = entry(box, start, end)
            if share is None or not (
                struck or share or _is_arriving(house.center, start, velocity)
            ):
                continue
            if self.deposit(body, load, house):
                if not load:
                    return
                # The remainder has hit the storehouse, and falls there.
                beyond = distance_to(box, end) and not struck
                items.put(
                    tick, body, plus(start, scaled(minus(end, start), share)) if beyond else end
                )
        if struck and not houses:
            self.heap(end, load, (body,))
            self._bodies[body].remove()


def _is_arriving(center: Point, at: Point, velocity: Point) -> bool:
    """False for a payload that is being thrown out of the storehouse."""
    dx, dy = minus(center, at)
    return length(velocity) < IMPACT_SPEED or dx * velocity[0] + dy * velocity[1] > 0
