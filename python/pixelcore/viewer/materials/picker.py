"""The panel's list of materials: by group, or by what has been typed."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from pixelcore.viewer.field import Field
from pixelcore.viewer.materials.catalogue import Entry, built_in_lines, catalogue, search
from pixelcore.viewer.panel import Button, Section, note
from pixelcore.viewer.sandbox import Sandbox

_ALL = "All"
_MORE = "New starts a canvas with many more materials: plants, creatures, circuits and machines."
_COLUMNS, _ROW_HEIGHT = 2, 20


class Picker:
    """`choose` is given the name of a material."""

    def __init__(self, sandbox: Sandbox, choose: Callable[[str], None]) -> None:
        self._sandbox, self._choose = sandbox, choose
        self.field = Field("Search materials", self._take_marked, self._move_mark)
        self._group = _ALL
        # The query for which the arrow keys were last used, and the match that they came to.
        self._marked_query, self._marked_index = "", 0
        self._listed_for: object = None
        self._list: list[Section] = []

    def start_search(self) -> None:
        self._sandbox.stage.start_typing(self.field)

    def sections(self, chosen: str | None) -> list[Section]:
        is_typing = self._sandbox.stage.field is self.field
        if is_typing and (marked := self.marked):
            chosen = marked.name
        # Making a hundred buttons would take longer than all the rest of a frame.
        wanted = self._sandbox.world.materials, self.field.text, self._group, chosen
        if wanted != self._listed_for:
            self._listed_for, self._list = wanted, self._listing(chosen)
            if not all(name in self._sandbox.world.materials for name in built_in_lines()):
                self._list.append(note(_MORE))
        hint = "/ or Ctrl+F: search by name, or by what a material does"
        row = [self.field.button(self.start_search, is_typing, hint, span=3)]
        if self.field.text:
            row.append(Button("Clear", self.field.clear, hint="Esc"))
        return [Section("", sum(button.span for button in row), row, 24, fixed=True), *self._list]

    @property
    def marked(self) -> Entry | None:
        """The match that Enter would take."""
        matches = self._matches()
        return matches[self._mark % len(matches)] if matches else None

    @property
    def _mark(self) -> int:
        """It is back at the first match whenever the query has changed."""
        return self._marked_index if self._marked_query == self.field.text else 0

    def _matches(self) -> list[Entry]:
        entries = catalogue(self._sandbox.world.materials)
        return search(entries, self.field.text) if self.field.text.strip() else []

    def _listing(self, chosen: str | None) -> list[Section]:
        def section(title: str, entries: list[Entry]) -> Section:
            buttons = [
                Button(
                    entry.label,
                    partial(self._choose, entry.name),
                    entry.name == chosen,
                    entry.swatch,
                    f"{entry.label}: {entry.description}",
                )
                for entry in entries
            ]
            return Section(title, _COLUMNS, buttons, _ROW_HEIGHT)

        if self.field.text.strip():
            matches = self._matches()
            return [section(f"{len(matches)} found" if matches else "Nothing matches", matches)]
        everything = catalogue(self._sandbox.world.materials).values()
        groups = {name: list(each) for name, each in groupby(everything, lambda e: e.group)}
        shown = self._group if self._group in groups else _ALL
        tabs = [
            Button(name, partial(setattr, self, "_group", name), name == shown)
            for name in (_ALL, *groups)
        ]
        lists = [section(name, each) for name, each in groups.items() if shown in (name, _ALL)]
        return [Section("", 3, tabs, _ROW_HEIGHT), *lists]

    def _move_mark(self, steps: int) -> None:
        self._marked_query, self._marked_index = self.field.text, self._mark + steps

    def _take_marked(self) -> None:
        if marked := self.marked:
            self._group = _ALL if self._group != marked.group else self._group
            self._choose(marked.name)
        self._marked_index = 0
