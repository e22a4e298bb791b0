"""Keeps held and primed bodies in their places about a hand."""

from collections.abc import Iterator

from pixelcore.core.checks import Point
from pixelcore.systems.hand.items import Items
from pixelcore.systems.hand.state import HandState
from pixelcore.systems.hand.vectors import ZERO, plus, scaled, towards, unit
from pixelcore.systems.physics.port import BodyKind

# In cells a tick. A body that jumped to a new place would bat away what lay there.
_GLIDE = 3.0
_GAP = 2.0
_LEAST_RING = 14.0
_FIRST_RING_SLOTS, _MORE_SLOTS = 5, 2


def follow(tick: int, hand: HandState, items: Items) -> bool:
    """Gives whether every body was in its place already, and none is due to leave."""
    settled = True
    if hand.grip and hand.grip.body in items:
        body, offset, drawing_in = hand.grip
        if drawing_in:
            offset = towards(offset, ZERO, _GLIDE)
            hand.grip = hand.grip._replace(offset=offset, drawing_in=offset != ZERO)
        settled = not drawing_in
        settled &= items.keep(tick, body, BodyKind.KINEMATIC, plus(hand.position, offset))
    loaded = [(slot, entry) for slot, entry in enumerate(hand.queue) if entry.body in items]
    radii = [items.radius(entry.body) for _, entry in loaded if entry.offset]
    places = _places(2 * max(radii, default=0) + _GAP)
    for slot, entry in loaded:
        goal = None
        if entry.offset:
            offset = towards(entry.offset, next(places), _GLIDE)
            if offset != entry.offset:
                hand.queue[slot] = entry._replace(offset=offset)
                settled = False
            goal = plus(hand.position, offset)
        kind = BodyKind.KINEMATIC if entry.collide else BodyKind.GHOST
        settled &= items.keep(tick, entry.body, kind, goal) and entry.aim is None
    return settled


def _places(spacing: float) -> Iterator[Point]:
    """Arches over the hand, each filled from left to right. Below it there is usually ground."""
    radius, slots = max(1.6 * spacing, _LEAST_RING), _FIRST_RING_SLOTS
    while True:
        for slot in range(slots):
            # Half a circle without sines, which differ between platforms.
            t = 2 * slot / (slots - 1) - 1
            yield scaled(unit((t * (2 - abs(t) * 0.8), t * t - 1)), radius)
        radius, slots = radius + spacing, slots + _MORE_SLOTS
