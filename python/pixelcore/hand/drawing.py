"""Piles, storehouses and siphoned chunks, as props for the painter. It changes no state."""

import math
from collections.abc import Iterator

from pixelcore.grid.blocks import first_cell
from pixelcore.hand import sprites
from pixelcore.hand.boxes import grown
from pixelcore.hand.siphon import CHUNK_TICKS
from pixelcore.hand.state import HandState
from pixelcore.hand.stores import UNLIMITED, Depot, Stores
from pixelcore.materials import Materials
from pixelcore.regions import Rect
from pixelcore.rendering.props import Prop


def store_props(stores: Stores, materials: Materials, rect: Rect) -> Iterator[Prop]:
    box = rect.x, rect.y, rect.x + rect.width, rect.y + rect.height
    for house in stores.storehouses_in(box):
        left, top, right, bottom = map(first_cell, house.box)
        if left < right and top < bottom:
            size = right - left, bottom - top
            yield Prop(
                left, top, sprites.storehouse(*size, _fullness(house), house.load, materials)
            )
    for pile in stores.piles_in(grown(box, 2 * sprites.PILE_HEIGHT)):
        if pile.load:
            picture = sprites.pile(pile.load, materials)
            height, width = picture.shape[:2]
            yield Prop(
                math.floor(pile.box[0]) - width // 2, first_cell(pile.box[1]) - height, picture
            )


def chunk_props(hand: HandState, materials: Materials) -> Iterator[Prop]:
    """Chunks speed up on their way to the hand, and swerve to either side."""
    for chunk in hand.chunks:
        way = (chunk.age / (CHUNK_TICKS + 1)) ** 1.5
        (x, y), swerve = chunk.start, (chunk.tick * 5 % 11 - 5) / 6 * way * (1 - way)
        dx, dy = hand.position[0] - x, hand.position[1] - y
        picture = sprites.chunk(sprites.colour_of(chunk.resource, materials), 2 if way < 0.7 else 1)
        x, y = x + dx * way - dy * swerve, y + dy * way + dx * swerve
        yield Prop(math.floor(x), math.floor(y) - 1, picture)


def _fullness(house: Depot) -> float:
    """With no capacity, it is half full at a unit for each cell, and never quite full."""
    left, top, right, bottom = house.box
    total = house.load.total
    if house.capacity == UNLIMITED:
        return total / (total + (right - left) * (bottom - top))
    return total / max(house.capacity, 1)
