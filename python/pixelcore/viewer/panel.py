"""The column of buttons beside the stage. It is redrawn only when what it shows has changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from pixelcore.viewer import text
from pixelcore.viewer.drawing import (
    ACCENT,
    BUTTON,
    FAINT,
    PANEL,
    TEXT,
    Area,
    Picture,
    Shape,
    box,
    faded,
)

WIDTH = 224
_MARGIN, _GAP, _HEADING = 8, 3, 22


@dataclass(frozen=True, slots=True)
class Button:
    """Without an action it is a line of text. `hint` shows in the status bar under the pointer."""

    label: str
    action: Callable[[], object] | None = field(default=None, compare=False)
    chosen: bool = False
    icon: Picture | None = None
    hint: str = ""


class Section(NamedTuple):
    title: str
    columns: int
    buttons: Sequence[Button]
    row_height: int = 22


class Panel:
    def __init__(self) -> None:
        self._sections: Sequence[Section] = ()
        self._area, self._scale = Area(0, 0, 0, 0), 1.0
        self._places: list[Area] = []
        self._picture = Picture(np.zeros((1, 1, 4), np.uint8))
        self._scrolled = 0.0

    def show(self, sections: Sequence[Section], area: Area, scale: float) -> None:
        same = sections == self._sections and scale == self._scale
        self._sections, self._area, self._scale = sections, area, scale
        if not same:
            self._paint()
        self.scroll(0)

    def scroll(self, clicks: float) -> None:
        hidden = max(self._picture.height - self._area.height, 0)
        self._scrolled = round(min(max(self._scrolled - 44 * self._scale * clicks, 0), hidden))

    def buttons(self) -> list[tuple[Button, Area]]:
        """Each button, with its place in the window."""
        return [
            (button, Area(x + self._area.x, y - self._scrolled, width, height))
            for button, (x, y, width, height) in zip(self._all(), self._places, strict=True)
        ]

    def under(self, x: float, y: float) -> tuple[Button, Area] | None:
        if not self._area.holds(x, y):
            return None
        return next((each for each in self.buttons() if each[1].holds(x, y)), None)

    def shapes(self, pointer: tuple[float, float]) -> list[Shape]:
        x, _, width, height = self._area
        shapes = [box(self._area, PANEL), self._picture.at(x, -self._scrolled)]
        if (hovered := self.under(*pointer)) and hovered[0].action:
            shapes.append(box(hovered[1], faded(TEXT, 28)))
        if (share := height / self._picture.height) < 1:
            thick = 3 * self._scale
            bar = Area(x + width - thick, self._scrolled * share, thick, height * share)
            shapes.append(box(bar, FAINT))
        return shapes

    def _paint(self) -> None:
        scale, top = self._scale, 0
        headings, self._places = [], []
        for title, columns, buttons, row_height in self._sections:
            headings.append((title, top + _HEADING * 0.6))
            top += _HEADING if title else _MARGIN
            step = (WIDTH - 2 * _MARGIN + _GAP) / columns
            for number in range(len(buttons)):
                row, column = divmod(number, columns)
                place = _MARGIN + column * step, top + row * row_height, step - _GAP, row_height - 2
                self._places.append(Area(*(round(length * scale) for length in place)))
            top += -(-len(buttons) // columns) * row_height
        image = Image.new("RGBA", (round(WIDTH * scale), round((top + _MARGIN) * scale)), PANEL)
        for title, middle in headings:
            text.write(image, title.upper(), _MARGIN * scale, middle * scale, 10 * scale, FAINT)
        for button, (x, y, width, height) in zip(self._all(), self._places, strict=True):
            live = button.action is not None
            face = _face(button.label, button.icon, live, button.chosen, (width, height), scale)
            image.paste(face, (int(x), int(y)))
        self._picture = Picture(np.array(image))

    def _all(self) -> list[Button]:
        return [button for section in self._sections for button in section.buttons]


@lru_cache(maxsize=512)
def _face(
    label: str, icon: Picture | None, live: bool, chosen: bool, size: tuple[int, int], scale: float
) -> Image.Image:
    width, height = size
    image = Image.new("RGBA", size, PANEL)
    if live:
        fill, outline = ((72, 58, 40, 255), ACCENT) if chosen else (BUTTON, None)
        frame = (0, 0, width - 1, height - 1)
        ImageDraw.Draw(image).rounded_rectangle(frame, 3 * scale, fill, outline, round(scale))
    left, pad = 0, round(3 * scale)
    if icon:
        side = height - 2 * pad
        zoom = side / max(icon.width, icon.height)
        zoom = zoom if zoom < 1 else int(zoom)
        shown = Image.fromarray(icon.rgba).resize(
            (max(round(icon.width * zoom), 1), max(round(icon.height * zoom), 1)),
            Image.Resampling.BOX,
        )
        image.alpha_composite(
            shown, (pad + (side - shown.width) // 2, (height - shown.height) // 2)
        )
        left = height + round(scale)
    centred = live and not icon
    text.write(
        image,
        label,
        width / 2 if centred else left,
        height / 2,
        11 * scale,
        ACCENT if chosen else TEXT,
        room=width - left - scale,
        align=0.5 * centred,
    )
    return image
