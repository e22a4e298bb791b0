"""The whole viewer but for its window: events go in, and the shapes of a frame come out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from pixelcore import scenes
from pixelcore.api.world import World
from pixelcore.core.materials import Materials
from pixelcore.diorama import Diorama
from pixelcore.errors import BadValueError, PixelcoreError
from pixelcore.viewer import blank, sheets
from pixelcore.viewer.chrome import Chrome
from pixelcore.viewer.drawing import Area, Shape
from pixelcore.viewer.field import Field
from pixelcore.viewer.materials.watching import MaterialsFile
from pixelcore.viewer.mode import LEFT, Control, Mode, Stage
from pixelcore.viewer.orbit import Orbit
from pixelcore.viewer.panel import Button, Section
from pixelcore.viewer.playground import Playground
from pixelcore.viewer.time import HISTORY

SIZE = 1280, 720
_DIORAMA = "3D terrain to turn, sculpt and slice"
_SCROLL_BAR = "scroll bar"
_KEYS_WHILE_TYPING = ("ctrl+q", "ctrl+s")


class App:
    """With `materials`, every world that it shows is kept in the materials of that file."""

    def __init__(
        self, subject: World | Diorama, name: str, materials: MaterialsFile | None = None
    ) -> None:
        self.stage = Stage(Area(0, 0, 1, 1), 1, (-1, -1), set())
        self.chrome, self._materials_file = Chrome(self.stage), materials
        self.resize(*SIZE, 1)
        self.mode = self._mode_for(subject, name)
        self.closed = False
        self.help: sheets.HelpSheet | None = None
        # The name of what the side panel shows in place of the tools, if anything.
        self.page = ""
        # What waits for the user to say whether their work should be saved first.
        self.pending: Callable[[], None] | None = None
        self._sizes = blank.SizePage(self.stage, self._start_canvas)
        self._way_back: Mode | None = None
        # What the left button holds down outside the stage: a key, or the scroll bar.
        self._holding = ""
        self._scrolled = 0.0
        self.stage.say("Drag to play. Press H for every control.")

    @property
    def title(self) -> str:
        return f"{self.mode.name}{' *' if self.mode.unsaved_work else ''} - pixelcore"

    def resize(self, width: int, height: int, scale: float) -> None:
        self.chrome.resize(width, height, scale)

    def key_down(self, key: str) -> None:
        """A key that is pressed with Ctrl comes as "ctrl+s"."""
        with self._reporting():
            if self.pending:
                answers = {"s": self._save_and_go_on, "d": self._go_on, "escape": self._dismiss}
                answers.get(key.removeprefix("ctrl+"), lambda: None)()
            elif self.stage.field and key not in _KEYS_WHILE_TYPING:
                self._end_typing(self.stage.field, key)
            else:
                self.stage.held.add(key)
                self._run_command(key)

    def key_up(self, key: str) -> None:
        self.stage.held.discard(key)

    def type(self, typed: str) -> None:
        """What a key writes. The search opens by that, since / is on no one key everywhere."""
        if self.stage.field:
            self.stage.field.add(typed)
        elif typed == "/" and not self.pending:
            self._run_command(typed)

    def edit(self, key: str) -> None:
        """Backspace or an arrow, again and again while it is held."""
        steps = {"arrow_up": -1, "arrow_left": -1, "arrow_down": 1, "arrow_right": 1}.get(key, 0)
        if self.help:
            self.help.scroll(-steps)
        elif field := self.stage.field:
            field.move(steps) if steps else field.rub_out()

    def press(self, button: str) -> None:
        self.stage.field = None
        with self._reporting():
            if self.help:
                self.help = None
            elif not self.stage.pointed_at:
                if button == LEFT:
                    self._press_chrome()
            elif not self.pending:
                self.stage.held.add(button)
                self.mode.press(button)

    def release(self, button: str) -> None:
        if button == LEFT:
            self.stage.held.discard(self._holding)
            self._holding = ""
        if button in self.stage.held:
            self.stage.held.discard(button)
            with self._reporting():
                self.mode.release(button)

    def release_all(self) -> None:
        """For when the window loses the keyboard, and would never hear of a key coming up."""
        for held in (LEFT, *self.stage.held):
            self.release(held)

    def point(self, x: float, y: float) -> None:
        (last_x, last_y), self.stage.pointer = self.stage.pointer, (x, y)
        if self._holding == _SCROLL_BAR:
            self.chrome.list.drag_scroll_bar(y)
        elif (x, y) != (last_x, last_y):
            with self._reporting():
                self.mode.move(x - last_x, y - last_y)

    def scroll(self, clicks: float) -> None:
        if self.help or not self.stage.pointed_at:
            (self.help or self.chrome.list).scroll(clicks)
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
            elif path.suffix.lower() == ".toml":
                raise BadValueError(f"To use it, start with pixelcore view --materials {path.name}")
            else:
                self.mode.drop(path)

    def close(self) -> None:
        with self._reporting():
            self._leave(partial(setattr, self, "closed", True))

    def frame(self, seconds: float) -> list[Shape]:
        stage, chrome = self.stage, self.chrome
        if self._materials_file:
            self._materials_file.watch(seconds)
        if not self.pending:
            with self._reporting():
                self.mode.advance(seconds)
        stage.notice_seconds -= min(seconds, 0.1)
        chrome.show(self._toolbar(), self._sections())
        shapes = [*self.mode.shapes(), *chrome.shapes(*self.mode.status())]
        if self.pending:
            shapes += sheets.question(self.mode.unsaved_work, stage.area, stage.scale)
        elif self.help:
            return shapes + self.help.shapes(self.controls(), chrome.window, stage.scale)
        return [*shapes, *chrome.messages(self.mode.problem), *chrome.hint()]

    def controls(self) -> dict[str, list[Control]]:
        toggle_help = dict.fromkeys(("h", "f1"), self._toggle_help)
        window = [
            Control("Ctrl+N", "a blank canvas", {"ctrl+n": partial(self._toggle_page, "New")}),
            Control("H, F1", "this sheet", toggle_help),
            Control("Esc", "close, cancel, or leave a slice", {"escape": self._dismiss}),
            Control("Ctrl+Q", "quit", {"ctrl+q": self.close}),
        ]
        return {**self.mode.controls(), "Window": window}

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """A refusal leaves the world as it was, so it is shown and play goes on."""
        try:
            yield
        except PixelcoreError as error:
            self.stage.say(str(error))

    def _run_command(self, key: str) -> None:
        was_typing = self.stage.field is not None
        for controls in self.controls().values():
            for control in controls:
                if key in control.actions:
                    control.actions[key]()
        # If the command has opened the search, nothing may cover it.
        if self.stage.field and not was_typing:
            self.page, self.help = "", None

    def _end_typing(self, field: Field, key: str) -> None:
        if key == "enter":
            field.accept()
        if key in ("enter", "escape"):
            field.clear()
            self.stage.field = None

    def _press_chrome(self) -> None:
        if self.chrome.list.has_scroll_bar_at(*self.stage.pointer):
            self._holding = _SCROLL_BAR
            self.chrome.list.drag_scroll_bar(self.stage.pointer[1])
        elif (found := self.chrome.hovered()) and (action := found[0].action):
            if key := found[0].holds:
                self._holding = key
                self.stage.held.add(key)
            action()

    @property
    def _materials(self) -> Materials | None:
        return self._materials_file.materials if self._materials_file else None

    def _mode_for(self, subject: World | Diorama, name: str) -> Mode:
        if isinstance(subject, World):
            return Playground(self.stage, name, subject, self._materials_file)
        return Orbit(self.stage, name, subject, self._enter_slice)

    def _show(self, subject: World | Diorama, name: str) -> None:
        self.mode, self._way_back, self.page = self._mode_for(subject, name), None, ""

    def _show_scene(self, name: str) -> None:
        if name == "diorama":
            self._show(Diorama(), name)
            self.stage.say(_DIORAMA)
        else:
            self._show(scenes.load(name, history=HISTORY, materials=self._materials), name)
            self.stage.say(scenes.summary(name))

    def _start_canvas(self, size: tuple[int, int]) -> None:
        make = partial(blank.canvas, size, self._materials, collapse=self._sizes.collapse)
        self._leave(lambda: self._show(make(), blank.NAME))

    def _enter_slice(self, world: World) -> None:
        self._way_back, self.mode = self.mode, self._mode_for(world, "slice")
        self.stage.say("This slice is a world of its own. Esc goes back to the diorama.")

    def _leave_slice(self) -> None:
        self.mode, self._way_back = self._way_back or self.mode, None

    def _leave(self, then: Callable[[], None]) -> None:
        self.release_all()
        self.pending, self.help, self.stage.field = then, None, None
        if not self.mode.unsaved_work:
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
        if self.pending or self.help or self.page:
            self.pending, self.help, self.page = None, None, ""
        elif not self.mode.escape() and self._way_back:
            self._leave(self._leave_slice)

    def _toggle_help(self) -> None:
        self.help = None if self.help else sheets.HelpSheet()

    def _toggle_page(self, name: str) -> None:
        self.page = "" if self.page == name else name

    def _toolbar(self) -> list[Button]:
        def opener(name: str, hint: str) -> Button:
            return Button(name, partial(self._toggle_page, name), self.page == name, hint=hint)

        buttons = [
            opener("New", "Ctrl+N: a blank canvas, with every material"),
            opener("Scenes", "Open another scene"),
            *self.mode.toolbar(),
            opener("Overlays", "See heat, flow and what the engine is doing"),
            Button("Help", self._toggle_help, bool(self.help), hint="H: every control"),
        ]
        return [Button(each.label, centred=True) for each in buttons] if self.pending else buttons

    def _sections(self) -> list[Section]:
        if self.pending:
            answers = {
                "Save": self._save_and_go_on,
                "Discard": self._go_on,
                "Cancel": self._dismiss,
            }
            # They lie above every button that asks, so that a double click cannot answer.
            return [Section("", 3, [Button(*each) for each in answers.items()], 24)]
        if not self.page:
            return self.mode.sections()
        pages = {
            "New": self._sizes.sections,
            "Scenes": self._scene_sections,
            "Overlays": self.mode.overlay_sections,
        }
        back = Button("Back to the tools", self._dismiss, hint="Esc")
        return [Section("", 1, [back], 24, fixed=True), *pages[self.page]()]

    def _scene_sections(self) -> list[Section]:
        hints = {name: scenes.summary(name) for name in scenes.NAMES} | {"diorama": _DIORAMA}
        choices = [
            Button(
                name.replace("_", " "),
                partial(self._leave, partial(self._show_scene, name)),
                name == self.mode.name,
                hint=hint,
            )
            for name, hint in hints.items()
        ]
        return [Section("Scenes", 2, choices, 30)]
