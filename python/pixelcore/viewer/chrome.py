"""All that surrounds the stage: the toolbar, the side panel, the status bar and their messages."""

from collections.abc import Sequence
from itertools import takewhile

from pixelcore.viewer import text
from pixelcore.viewer.drawing import ALARM, BUTTON, FAINT, PANEL, TEXT, Area, Shape, box
from pixelcore.viewer.mode import Stage
from pixelcore.viewer.panel import Button, Panel, Section

_SIDE_WIDTH, _TOOLBAR_HEIGHT, _STATUS_HEIGHT = 224, 26, 22
_WIDEST_TOOLBAR_BUTTON, _WIDEST_HINT, _WIDEST_MESSAGE = 84, 260, 720


class Chrome:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._toolbar, self._head, self.list = Panel(), Panel(), Panel()
        self.window = Area(0, 0, 1, 1)

    def resize(self, width: int, height: int, scale: float) -> None:
        self.window, self._stage.scale = Area(0, 0, width, height), scale
        side, top, bottom = (
            round(n * scale) for n in (_SIDE_WIDTH, _TOOLBAR_HEIGHT, _STATUS_HEIGHT)
        )
        self._stage.area = Area(0, top, max(width - side, 1), max(height - top - bottom, 1))

    def show(self, toolbar: Sequence[Button], sections: Sequence[Section]) -> None:
        stage, scale = self._stage.area, self._stage.scale
        width = min(self.window.width, round(len(toolbar) * _WIDEST_TOOLBAR_BUTTON * scale))
        self._toolbar.show([Section("", len(toolbar), toolbar)], Area(0, 0, width, stage.y), scale)
        side = Area(stage.width, stage.y, round(_SIDE_WIDTH * scale), stage.height)
        fixed = list(takewhile(lambda section: section.fixed, sections))
        self._head.show(fixed, side, scale)
        taken = self._head.full_height
        self._head.area = side._replace(height=taken)
        rest = side._replace(y=side.y + taken, height=max(side.height - taken, 1))
        self.list.show(sections[len(fixed) :], rest, scale)

    def buttons(self) -> list[tuple[Button, Area]]:
        return [each for panel in self._panels for each in panel.buttons()]

    def hovered(self) -> tuple[Button, Area] | None:
        found = (panel.under(*self._stage.pointer) for panel in self._panels)
        return next(filter(None, found), None)

    def shapes(self, readout: str, state: str) -> list[Shape]:
        """Each part covers what the one before it has drawn out of bounds."""
        pointer, scale = self._stage.pointer, self._stage.scale
        shapes = [*self.list.shapes(pointer), *self._head.shapes(pointer)]
        shapes.append(box(self.window._replace(height=self._stage.area.y), PANEL))
        stage = self._stage.area
        edges = (
            stage._replace(y=stage.y - scale, height=scale),
            stage._replace(x=stage.width, width=scale),
        )
        lines = [box(edge, BUTTON) for edge in edges]
        if self.list.full_height > self.list.area.height:
            lines.append(box(self.list.area._replace(height=scale), BUTTON))
        return [*shapes, *self._toolbar.shapes(pointer), *lines, *self._status_bar(readout, state)]

    def messages(self, problem: str) -> list[Shape]:
        """A problem stays at the top of the stage, with any passing notice below it."""
        stage, shapes = self._stage, []
        y, room = stage.area.y + 8 * stage.scale, stage.area.width - 16 * stage.scale
        room = min(room, _WIDEST_MESSAGE * stage.scale)
        for words, edge in ((problem, ALARM), (stage.notice * (stage.notice_seconds > 0), BUTTON)):
            if words:
                bubble = text.bubble(words, stage.scale, room, edge)
                shapes.append(bubble.at((stage.area.width - bubble.width) // 2, y))
                y += bubble.height + 4 * stage.scale
        return shapes

    def hint(self) -> list[Shape]:
        """Below a button of the toolbar, and left of the side panel, so that it covers no other."""
        if not (hovered := self.hovered()) or not hovered[0].hint:
            return []
        (button, place), area, scale = hovered, self._stage.area, self._stage.scale
        bubble = text.bubble(button.hint, scale, _WIDEST_HINT * scale, FAINT)
        x = place.x if place.y < area.y else area.width
        y = min(place.y + (place.height - bubble.height) / 2, area.y + area.height - bubble.height)
        return [
            bubble.at(min(x, area.width - bubble.width - 4 * scale), max(y, area.y + 4 * scale))
        ]

    @property
    def _panels(self) -> tuple[Panel, ...]:
        return self._toolbar, self._head, self.list

    def _status_bar(self, readout: str, state: str) -> list[Shape]:
        scale, top = self._stage.scale, self._stage.area.y + self._stage.area.height
        bar, pad = Area(0, top, self.window.width, self.window.height - top), 10 * scale
        right = text.label(state, scale, FAINT)
        left = text.label(readout, scale, TEXT, bar.width - right.width - 3 * pad)
        y = top + (bar.height - left.height) // 2
        return [box(bar, PANEL), left.at(pad, y), right.at(bar.width - right.width - pad, y)]
