"""Piles, storehouses and siphoned morsels, as props for the painter. It changes no state."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from pixelcore.core.grid.blocks import first_cell
from pixelcore.core.materials import Materials
from pixelcore.core.props import Prop
from pixelcore.core.regions import Rect
from pixelcore.core.resources import Stack
from pixelcore.systems.hand import sprites
from pixelcore.systems.hand.boxes import grown
from pixelcore.systems.hand.siphon import MORSEL_TICKS
from pixelcore.systems.hand.state import HandState
from pixelcore.systems.hand.stores import UNLIMITED, Depot, Stores


class _Drawn(NamedTuple):
    stacks: list[Stack]
    look: object
    prop: Prop


class StorePictures:
    """Keeps the props of the latest picture, so a store is drawn again only when it looks new."""

    def __init__(self, stores: Stores, materials: Materials) -> None:
        self._stores, self._materials = stores, materials
        self._drawn: dict[Depot, _Drawn] = {}

    def props(self, rect: Rect) -> list[Prop]:
        box = rect.x, rect.y, rect.x + rect.width, rect.y + rect.height
        piles = self._stores.piles_in(grown(box, 2 * sprites.PILE_HEIGHT))
        depots = *self._stores.storehouses_in(box), *(pile for pile in piles if pile.load)
        self._drawn = {depot: self._draw(depot) for depot in depots}
        return [drawn.prop for drawn in self._drawn.values()]

    def _draw(self, depot: Depot) -> _Drawn:
        load, before = depot.load, self._drawn.get(depot)
        if before and before.stacks == load.stacks:
            return before
        left, top, right, bottom = map(first_cell, depot.box)
        if depot.is_pile:
            picture = sprites.pile(load, self._materials)
            height, width = picture.shape[:2]
            return _Drawn(load.stacks, None, Prop(left - width // 2, top - height, picture))
        width, height = max(right - left, 1), max(bottom - top, 1)
        look = sprites.level_of(height, _fullness(depot)), sprites.shares_of(load, self._materials)
        if before and before.look == look:
            return before._replace(stacks=load.stacks)
        return _Drawn(load.stacks, look, Prop(left, top, sprites.storehouse(width, height, *look)))


def morsel_props(hand: HandState, materials: Materials) -> Iterator[Prop]:
    """Morsels speed up on their way to the hand, and swerve to either side."""
    for morsel in hand.morsels:
        way = (morsel.age / (MORSEL_TICKS + 1)) ** 1.5
        (x, y), swerve = morsel.start, (morsel.tick * 5 % 11 - 5) / 6 * way * (1 - way)
        dx, dy = hand.position[0] - x, hand.position[1] - y
        picture = sprites.morsel(
            sprites.colour_of(morsel.resource, materials), 2 if way < 0.7 else 1
        )
        x, y = x + dx * way - dy * swerve, y + dy * way + dx * swerve
        yield Prop(math.floor(x), math.floor(y) - 1, picture)


def _fullness(house: Depot) -> float:
    """With no capacity, it is half full at a unit for each cell, and never quite full."""
    left, top, right, bottom = house.box
    total = house.load.total
    if house.capacity == UNLIMITED:
        return total / max(total + (right - left) * (bottom - top), 1)
    return total / max(house.capacity, 1)
