"""The cards that cover the stage: the help, and the question about unsaved work."""

from pixelcore.viewer import text
from pixelcore.viewer.drawing import ACCENT, FAINT, TEXT, Area, Shape, box
from pixelcore.viewer.mode import Control

_VEIL = (0, 0, 0, 150)
_PIXELS_PER_CLICK = 57


class HelpSheet:
    """In a small window it has one column, and scrolls."""

    def __init__(self) -> None:
        self._scrolled = 0.0

    def scroll(self, clicks: float) -> None:
        self._scrolled -= _PIXELS_PER_CLICK * clicks

    def shapes(self, controls: dict[str, list[Control]], area: Area, scale: float) -> list[Shape]:
        groups = [
            [
                (title.upper(), "", FAINT),
                *((c.shown, c.meaning, ACCENT) for c in rows),
                ("", "", TEXT),
            ]
            for title, rows in controls.items()
        ]
        half = sum(map(len, groups)) / 2
        left: list[text.Row] = []
        right: list[text.Row] = []
        for group in groups:
            (left if not right and len(left) + len(group) / 2 <= half else right).extend(group)
        card = text.card((tuple(left[:-1]), tuple(right[:-1])), scale)
        if card.width > area.width:
            card = text.card((tuple(left + right[:-1]),), scale)
        hidden = max(card.height - area.height, 0)
        self._scrolled = min(max(self._scrolled, 0), hidden / scale)
        x, y = (area.width - card.width) // 2, max(area.height - card.height, 0) // 2
        shapes = [box(area, _VEIL), card.at(x, y - self._scrolled * scale)]
        if hidden:
            share = area.height / card.height
            top, thick = self._scrolled * scale * share, 4 * scale
            shapes.append(
                box(Area(x + card.width - 2 * thick, top, thick, area.height * share), FAINT)
            )
        return shapes


def question(unsaved_work: str, area: Area, scale: float) -> list[Shape]:
    lines = text.wrapped(unsaved_work, text.SIZE * scale, area.width - 48 * scale, 4)
    rows = (
        *((line, "", TEXT) for line in lines),
        ("S", "save", ACCENT),
        ("D", "discard", ACCENT),
        ("Esc", "go back", ACCENT),
    )
    card = text.card((rows,), scale)
    x, y = (area.width - card.width) // 2, area.y + (area.height - card.height) // 2
    return [box(area, _VEIL), card.at(x, y)]
