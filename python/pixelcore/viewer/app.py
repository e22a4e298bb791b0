"""The whole viewer but for its window: events go in, and the shapes of a frame come out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from pixelcore import scenes
from pixelcore.api.world import World
from pixelcore.diorama import Diorama
from pixelcore.errors import PixelcoreError
from pixelcore.viewer import panel, text
from pixelcore.viewer.drawing import ACCENT, FAINT, PANEL, TEXT, Area, Picture, Shape, box, faded
from pixelcore.viewer.mode import LEFT, Control, Mode, Stage
from pixelcore.viewer.orbit import Orbit
from pixelcore.viewer.panel import Button, Panel, Section
from pixelcore.viewer.playground import Playground
from pixelcore.viewer.time import HISTORY

SIZE = 1280, 720
_STATUS_HEIGHT = 26
_DIORAMA = "3D terrain to turn, sculpt and slice"


class App:
    def __init__(self, subject: World | Diorama, name: str) -> None:
        self.stage = Stage(Area(0, 0, 1, 1), 1, (-1, -1), set())
        self.resize(*SIZE, 1)
        self.panel = Panel()
        self.mode = self._mode_for(subject, name)
        self.helping = self.browsing = self.closed = False
        # What waits for the user to say whether their work should be saved first.
        self.pending: Callable[[], None] | None = None
        self._way_back: Mode | None = None
        self._scrolled = 0.0
        self.stage.say("Drag to play. Press H for every control.")

    @property
    def title(self) -> str:
        return f"{self.mode.name}{' *' if self.mode.unsaved_file else ''} - pixelcore"

    def resize(self, width: int, height: int, scale: float) -> None:
        self._size, self.stage.scale = (width, height), scale
        across, down = round(panel.WIDTH * scale), round(_STATUS_HEIGHT * scale)
        self.stage.area = Area(0, 0, max(width - across, 1), max(height - down, 1))

    def key_down(self, key: str) -> None:
        """A key that is pressed with Ctrl comes as "ctrl+s"."""
        with self._reporting():
            if self.pending:
                answers = {"s": self._save_and_go_on, "d": self._go_on, "escape": self._dismiss}
                answers.get(key.removeprefix("ctrl+"), lambda: None)()
                return
            self.stage.held.add(key)
            for controls in self.controls().values():
                for control in controls:
                    if key in control.actions:
                        control.actions[key]()

    def key_up(self, key: str) -> None:
        self.stage.held.discard(key)

    def press(self, button: str) -> None:
        with self._reporting():
            if not self.stage.pointed_at:
                found = self.panel.under(*self.stage.pointer)
                if button == LEFT and found and found[0].action:
                    found[0].action()
            elif self.helping:
                self.helping = False
            elif not self.pending:
                self.stage.held.add(button)
                self.mode.press(button)

    def release(self, button: str) -> None:
        if button in self.stage.held:
            self.stage.held.discard(button)
            with self._reporting():
                self.mode.release(button)

    def release_all(self) -> None:
        """For when the window loses the keyboard, and would never hear of a key coming up."""
        for held in list(self.stage.held):
            self.release(held)

    def point(self, x: float, y: float) -> None:
        (last_x, last_y), self.stage.pointer = self.stage.pointer, (x, y)
        if (x, y) != (last_x, last_y):
            with self._reporting():
                self.mode.move(x - last_x, y - last_y)

    def scroll(self, clicks: float) -> None:
        if not self.stage.pointed_at:
            self.panel.scroll(clicks)
            return
        # A touchpad sends fractions of a click.
        whole = int(self._scrolled + clicks)
        self._scrolled += clicks - whole
        if whole:
            self.mode.scroll(whole)

    def drop(self, path: Path) -> None:
        with self._reporting():
            if path.suffix.lower() == ".pxw":
                self._leave(lambda: self._show(World.open(path, history=HISTORY), path.stem))
            else:
                self.mode.drop(path)

    def close(self) -> None:
        with self._reporting():
            self._leave(partial(setattr, self, "closed", True))

    def frame(self, seconds: float) -> list[Shape]:
        stage = self.stage
        if not self.pending:
            with self._reporting():
                self.mode.advance(seconds)
        stage.notice_seconds -= min(seconds, 0.1)
        width, height = self._size
        panel_area = Area(stage.area.width, 0, width - stage.area.width, height)
        self.panel.show(self._sections(), panel_area, stage.scale)
        shapes = [*self.mode.shapes(), *self._status_bar(), *self.panel.shapes(stage.pointer)]
        if self.pending:
            shapes += self._sheet(self._question())
        elif self.helping:
            shapes += self._sheet(self._help())
        if stage.notice_seconds > 0:
            notice = text.label(
                stage.notice, stage.scale, TEXT, stage.area.width - 40 * stage.scale
            )
            x, y, pad = (stage.area.width - notice.width) // 2, 16 * stage.scale, 7 * stage.scale
            behind = Area(x - 2 * pad, y - pad, notice.width + 4 * pad, notice.height + 2 * pad)
            shapes += [box(behind, faded(PANEL, 230)), notice.at(x, y)]
        return shapes

    def controls(self) -> dict[str, list[Control]]:
        toggle_help = dict.fromkeys(("h", "f1"), self._toggle_help)
        window = [
            Control("H, F1", "this sheet", toggle_help),
            Control("Esc", "close a sheet, or leave a slice", {"escape": self._dismiss}),
            Control("Ctrl+Q", "quit", {"ctrl+q": self.close}),
        ]
        return {**self.mode.controls(), "Window": window}

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """A refusal leaves the world as it was, so it is shown and play goes on."""
        try:
            yield
        except PixelcoreError as error:
            self.stage.say(" ".join(str(error).split()))

    def _mode_for(self, subject: World | Diorama, name: str) -> Mode:
        if isinstance(subject, World):
            return Playground(self.stage, name, subject)
        return Orbit(self.stage, name, subject, self._enter_slice)

    def _show(self, subject: World | Diorama, name: str) -> None:
        self.mode, self._way_back, self.browsing = self._mode_for(subject, name), None, False

    def _show_scene(self, name: str) -> None:
        if name == "diorama":
            self._show(Diorama(), name)
            self.stage.say(_DIORAMA)
        else:
            self._show(scenes.load(name, history=HISTORY), name)
            self.stage.say(scenes.summary(name))

    def _enter_slice(self, world: World) -> None:
        self._way_back, self.mode = self.mode, Playground(self.stage, "slice", world)
        self.stage.say("This slice is a world of its own. Esc goes back to the diorama.")

    def _leave_slice(self) -> None:
        self.mode, self._way_back = self._way_back or self.mode, None

    def _leave(self, then: Callable[[], None]) -> None:
        self.release_all()
        self.pending = then
        if not self.mode.unsaved_file:
            self._go_on()

    def _save_and_go_on(self) -> None:
        self.mode.save()
        self._go_on()

    def _go_on(self) -> None:
        then, self.pending = self.pending, None
        self.mode.finish()
        if then:
            then()

    def _dismiss(self) -> None:
        if self.pending or self.helping or self.browsing:
            self.pending, self.helping, self.browsing = None, False, False
        elif self._way_back:
            self._leave(self._leave_slice)

    def _toggle_help(self) -> None:
        self.helping = not self.helping

    def _sections(self) -> list[Section]:
        if self.pending:
            answers = {
                "Save": self._save_and_go_on,
                "Discard": self._go_on,
                "Cancel": self._dismiss,
            }
            return [Section("Unsaved work", 1, [Button(*each) for each in answers.items()], 30)]
        browse = partial(setattr, self, "browsing", not self.browsing)
        top = [
            Button("Scenes", browse, self.browsing, hint="Open another scene"),
            Button("Help", self._toggle_help, self.helping, hint="H: every control"),
        ]
        if not self.browsing:
            return [Section("", 2, top), *self.mode.sections()]
        hints = {name: scenes.summary(name) for name in scenes.NAMES}
        hints["diorama"] = _DIORAMA
        choices = [
            Button(
                name,
                partial(self._leave, partial(self._show_scene, name)),
                name == self.mode.name,
                hint=hint,
            )
            for name, hint in hints.items()
        ]
        return [Section("", 2, top), Section("Scenes", 1, choices, 30)]

    def _status_bar(self) -> list[Shape]:
        area, scale = self.stage.area, self.stage.scale
        left, right = self.mode.status()
        if (hovered := self.panel.under(*self.stage.pointer)) and hovered[0].hint:
            left = hovered[0].hint
        state, pad = text.label(right, scale, FAINT), 10 * scale
        readout = text.label(left, scale, TEXT, area.width * 0.7)
        bar = Area(0, area.height, area.width, self._size[1] - area.height)
        y = bar.y + (bar.height - readout.height) // 2
        return [box(bar, PANEL), readout.at(pad, y), state.at(area.width - state.width - pad, y)]

    def _sheet(self, card: Picture) -> list[Shape]:
        area = self.stage.area
        zoom = min(area.width / card.width, area.height / card.height, 1)
        x, y = (area.width - card.width * zoom) // 2, (area.height - card.height * zoom) // 2
        return [box(area, (0, 0, 0, 110)), card.at(x, y, zoom)]

    def _question(self) -> Picture:
        rows = (
            (f"{self.mode.unsaved_file} does not hold your latest changes.", "", TEXT),
            ("S", "save them", ACCENT),
            ("D", "discard them", ACCENT),
            ("Esc", "go back", ACCENT),
        )
        return text.card((rows,), self.stage.scale)

    def _help(self) -> Picture:
        groups = [
            [
                (title.upper(), "", FAINT),
                *((c.shown, c.meaning, ACCENT) for c in rows),
                ("", "", TEXT),
            ]
            for title, rows in self.controls().items()
        ]
        half = sum(map(len, groups)) / 2
        left: list[text.Row] = []
        right: list[text.Row] = []
        for group in groups:
            (left if not right and len(left) + len(group) / 2 <= half else right).extend(group)
        return text.card((tuple(left[:-1]), tuple(right[:-1])), self.stage.scale)
