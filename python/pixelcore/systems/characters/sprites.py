"""The images that characters are drawn with.

Setting one is not an input, so a rewind leaves each as it was last set. Saves, copies and snapshots
hold them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.context import Context
from pixelcore.core.forms import COUNT, Array, ListOf, Record, require
from pixelcore.core.part import Part
from pixelcore.core.props import Prop
from pixelcore.core.regions import Rect
from pixelcore.core.state import State
from pixelcore.systems.characters.characters import Characters

LARGEST_SPRITE = 512
# The sprites of this many removed characters are kept, in case a rewind brings them back.
_MOST_DEPARTED = 1024

Image = NDArray[np.uint8]


class _Costume(NamedTuple):
    """An image is stored once, however many characters have it."""

    rgba: Image
    characters: list[int]


class Sprites(Part):
    name = "sprites"
    form = Record(
        costumes=ListOf(Record(_Costume, rgba=Array(np.uint8, 3), characters=ListOf(COUNT)))
    )
    checksummed = False

    def __init__(self, context: Context, characters: Characters) -> None:
        self._characters = characters
        self._images: dict[int, Image | None] = {}
        context.hooks.gather_props.add(self._gather)

    def of(self, character: int) -> Image | None:
        return self._images.get(character)

    def set(self, character: int, rgba: Image | None) -> None:
        """It takes the array over. An equal one is not taken, which saves a redraw."""
        images, present = self._images, self.of(character)
        if rgba is not None:
            if present is not None and _key(present) == _key(rgba):
                return
            rgba.flags.writeable = False
        images[character] = rgba
        if len(images) > len(self._characters.living) + 2 * _MOST_DEPARTED:
            departed = [other for other in images if other not in self._characters]
            for other in departed[:-_MOST_DEPARTED]:
                del images[other]

    def replace(self, tree: State) -> None:
        """Takes those of a whole world's tree in place of all that were set."""
        self._images.clear()
        self.restore(self.form.rebuilt(tree.get(self.name, {})))

    def capture(self) -> State:
        costumes: dict[tuple[int, bytes], _Costume] = {}
        for character in self._characters.living:
            if (rgba := self.of(character)) is not None:
                costumes.setdefault(_key(rgba), _Costume(rgba, [])).characters.append(character)
        return {"costumes": list(costumes.values())}

    def restore(self, state: State) -> None:
        for stored, characters in state["costumes"]:
            rgba = stored.copy()
            rgba.flags.writeable = False
            for character in characters:
                self._images.setdefault(character, rgba)

    def check(self, state: State, tree: State) -> None:
        for rgba, _ in state["costumes"]:
            *sides, channels = rgba.shape
            require(self.name, channels == 4 and 1 <= min(sides) <= max(sides) <= LARGEST_SPRITE)

    def _gather(self, rect: Rect, props: list[Prop]) -> None:
        if not self._images:
            return
        ids, boxes = self._characters.boxes()
        middles = (boxes[:, :2] + boxes[:, 2:]) / 2
        for character, (x, y) in zip(ids.tolist(), middles.tolist(), strict=True):
            if (rgba := self.of(character)) is not None:
                height, width, _ = rgba.shape
                left, top = int((x - (width - 1) / 2) // 1), int((y - (height - 1) / 2) // 1)
                if -width < left - rect.x < rect.width and -height < top - rect.y < rect.height:
                    props.append(Prop(left, top, rgba))


def _key(rgba: Image) -> tuple[int, bytes]:
    return len(rgba), rgba.tobytes()
