"""A block of buttons. It is redrawn only when what it shows has changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from pixelcore.viewer import text
from pixelcore.viewer.drawing import (
    ACCENT,
    BACKGROUND,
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

_MARGIN, _GAP, _HEADING, _SPACE = 8, 3, 20, 3
_LETTERS, _NOTE_LINE, _NOTE_LINES = 11, 14, 3


@dataclass(frozen=True, slots=True)
class Button:
    """Without an action it is only text. `hint` shows beside it, while it is pointed at."""

    label: str
    action: Callable[[], object] | None = field(default=None, compare=False)
    chosen: bool = False
    icon: Picture | None = None
    hint: str = ""
    # How many columns it takes.
    span: int = 1
    centred: bool = False
    # The key that counts as held for as long as the button is.
    holds: str = ""
    # This makes it a field for typing, and shows there while the label is empty.
    prompt: str = ""


class Section(NamedTuple):
    """One that is `fixed` stays in sight while those below it scroll."""

    title: str
    columns: int
    buttons: Sequence[Button]
    row_height: int = 22
    fixed: bool = False


def choices(owner: object, setting: str, *options: tuple[str, object, str]) -> list[Button]:
    """A button for each label, value and hint, which gives that value to an attribute."""
    present = getattr(owner, setting)
    return [
        Button(label, partial(setattr, owner, setting, value), value == present, hint=hint)
        for label, value, hint in options
    ]


def note(words: str, *, fixed: bool = False) -> Section:
    """A few lines of text. Its height is always the same, so that nothing below it jumps."""
    return Section("", 1, [Button(words)], _NOTE_LINES * _NOTE_LINE + 2, fixed)


class Panel:
    def __init__(self) -> None:
        self._sections: Sequence[Section] = ()
        self.area, self._scale = Area(0, 0, 0, 0), 1.0
        self._places: list[tuple[int, int, int, int]] = []
        self._picture = Picture(np.zeros((1, 1, 4), np.uint8))
        self._scrolled = 0.0

    @property
    def full_height(self) -> int:
        return self._picture.height

    def show(self, sections: Sequence[Section], area: Area, scale: float) -> None:
        same = sections == self._sections and (scale, area.width) == (self._scale, self.area.width)
        before, self._sections, self.area, self._scale = self._sections, sections, area, scale
        if not same:
            self._paint()
            if [each.title for each in before] != [each.title for each in sections]:
                self._scrolled = 0
            self._reveal_new_choice(before)
        self.scroll(0)

    def scroll(self, clicks: float) -> None:
        hidden = max(self.full_height - self.area.height, 0)
        self._scrolled = round(min(max(self._scrolled - 44 * self._scale * clicks, 0), hidden))

    def has_scroll_bar_at(self, x: float, y: float) -> bool:
        in_margin = x >= self.area.x + self.area.width - _MARGIN * self._scale
        return in_margin and self.area.holds(x, y) and self.full_height > self.area.height

    def drag_scroll_bar(self, y: float) -> None:
        share = (y - self.area.y) / self.area.height
        self._scrolled = share * self.full_height - self.area.height / 2
        self.scroll(0)

    def buttons(self) -> list[tuple[Button, Area]]:
        """Each button, with its place in the window, in sight or not."""
        places = map(self._in_window, self._places)
        return list(zip(_buttons_of(self._sections), places, strict=True))

    def under(self, x: float, y: float) -> tuple[Button, Area] | None:
        if not self.area.holds(x, y):
            return None
        return next((each for each in self.buttons() if each[1].holds(x, y)), None)

    def shapes(self, pointer: tuple[float, float]) -> list[Shape]:
        """What has scrolled out of the area is drawn too, and must be covered."""
        x, y, width, height = self.area
        shapes = [box(self.area, PANEL), self._picture.at(x, y - self._scrolled)]
        if (hovered := self.under(*pointer)) and hovered[0].action:
            shapes.append(box(hovered[1], faded(TEXT, 28)))
        if (share := height / self.full_height) < 1:
            thick = 4 * self._scale
            bar = Area(x + width - 1.5 * thick, y + self._scrolled * share, thick, height * share)
            shapes.append(box(bar, faded(FAINT, 170)))
        return shapes

    def _in_window(self, place: tuple[int, int, int, int]) -> Area:
        x, y, width, height = place
        return Area(x + self.area.x, y + self.area.y - self._scrolled, width, height)

    def _reveal_new_choice(self, before: Sequence[Section]) -> None:
        """A key can choose a button that is out of sight."""
        earlier = {button.label for button in _buttons_of(before) if button.chosen}
        buttons = zip(_buttons_of(self._sections), self._places, strict=True)
        for button, (_, top, _, height) in buttons:
            if before and button.chosen and button.label not in earlier:
                self._scrolled = min(max(self._scrolled, top + height - self.area.height), top)
                return

    def _paint(self) -> None:
        scale, top = self._scale, 0
        headings, self._places = [], []
        for title, columns, buttons, row_height, _ in self._sections:
            headings.append((title, top + _HEADING * 0.55))
            top += _HEADING if title else _SPACE
            step, taken = (self.area.width / scale - 2 * _MARGIN + _GAP) / columns, 0
            for button in buttons:
                row, column = divmod(taken, columns)
                x = round((_MARGIN + column * step) * scale)
                y = round((top + row * row_height) * scale)
                right = round((_MARGIN + (column + button.span) * step - _GAP) * scale)
                self._places.append((x, y, right - x, round((row_height - 2) * scale)))
                taken += button.span
            top += -(-taken // columns) * row_height
        image = Image.new("RGBA", (round(self.area.width), max(round(top * scale), 1)), PANEL)
        for title, middle in headings:
            room = self.area.width - 2 * _MARGIN * scale
            place = _MARGIN * scale, middle * scale
            text.write(image, title.upper(), *place, 10 * scale, FAINT, room=room)
        for button, (x, y, *size) in zip(_buttons_of(self._sections), self._places, strict=True):
            # Faces are cached, and an action in the cache would keep a whole world alive.
            looks = replace(button, action=None, hint="")
            image.paste(_face(looks, button.action is not None, *size, scale), (x, y))
        self._picture = Picture(np.array(image))


def _buttons_of(sections: Sequence[Section]) -> list[Button]:
    return [button for section in sections for button in section.buttons]


@lru_cache(maxsize=512)
def _face(button: Button, live: bool, width: int, height: int, scale: float) -> Image.Image:
    image, pixels = Image.new("RGBA", (max(width, 1), height), PANEL), _LETTERS * scale
    if not live and not button.centred:
        most = max(int(height / (_NOTE_LINE * scale)), 1)
        lines = text.wrapped(button.label, pixels, width, most)
        for number, line in enumerate(lines):
            text.write(image, line, 0, (number + 0.5) * height / most, pixels, room=width)
        return image
    if live:
        fill, outline = ((72, 58, 40, 255), ACCENT) if button.chosen else (BUTTON, None)
        if button.prompt:
            fill, outline = BACKGROUND, outline or BUTTON
        frame = (0, 0, image.width - 1, height - 1)
        ImageDraw.Draw(image).rounded_rectangle(frame, 3 * scale, fill, outline, round(scale))
    label, colour, left = button.label, ACCENT if button.chosen else TEXT, 0
    if button.prompt:
        left = round(6 * scale)
        label, colour = label + "|" * button.chosen, TEXT
        if not label:
            label, colour = button.prompt, FAINT
    elif button.icon:
        _add_icon(image, button.icon, round(3 * scale))
        left = height
    x, room = left or width / 2, width - left
    text.write(image, label, x, height / 2, pixels, colour, room=room, align=0.5 * (not left))
    return image


def _add_icon(image: Image.Image, icon: Picture, pad: int) -> None:
    side = image.height - 2 * pad
    zoom = side / max(icon.width, icon.height)
    zoom = zoom if zoom < 1 else int(zoom)
    size = max(round(icon.width * zoom), 1), max(round(icon.height * zoom), 1)
    shown = Image.fromarray(icon.rgba).resize(size, Image.Resampling.BOX)
    image.alpha_composite(shown, (pad + (side - size[0]) // 2, (image.height - size[1]) // 2))
