"""The pyglet window. It turns events into calls on the app, and puts its frames on the screen."""

from pathlib import Path

import pyglet

# Checking after every OpenGL call would double its cost. This must precede the imports below.
pyglet.options.debug_gl = False

from pyglet.window import key, mouse  # noqa: E402

from pixelcore.core.units import TICKS_PER_SECOND  # noqa: E402
from pixelcore.viewer.app import SIZE, App  # noqa: E402
from pixelcore.viewer.drawing import Shape  # noqa: E402
from pixelcore.viewer.mode import LEFT, MIDDLE, RIGHT  # noqa: E402
from pixelcore.viewer.screen import Screen  # noqa: E402

_SMALLEST = 640, 400
_BUTTONS = {mouse.LEFT: LEFT, mouse.MIDDLE: MIDDLE, mouse.RIGHT: RIGHT}
_KEYS = {
    **dict.fromkeys((key.LSHIFT, key.RSHIFT), "shift"),
    **dict.fromkeys((key.LCTRL, key.RCTRL, key.LCOMMAND, key.RCOMMAND), "ctrl"),
    **dict.fromkeys((key.RETURN, key.NUM_ENTER, key.LINEFEED), "enter"),
    **dict.fromkeys((key.PLUS, key.NUM_ADD), "equal"),
    key.NUM_SUBTRACT: "minus",
    key.LEFT: "arrow_left",
    key.RIGHT: "arrow_right",
    key.UP: "arrow_up",
    key.DOWN: "arrow_down",
}
_EDITING_KEYS = {
    key.MOTION_BACKSPACE: "backspace",
    key.MOTION_LEFT: "arrow_left",
    key.MOTION_RIGHT: "arrow_right",
    key.MOTION_UP: "arrow_up",
    key.MOTION_DOWN: "arrow_down",
}


class Window:
    def __init__(self, app: App) -> None:
        self.app = app
        self.native = pyglet.window.Window(
            *SIZE,
            caption=app.title,
            resizable=True,
            file_drops=True,
        )
        try:
            self._screen = Screen()
        except Exception:
            self.native.close()
            raise
        self._shown: list[Shape] = []
        self.native.set_minimum_size(*_SMALLEST)
        self._grow_for_dense_screens()
        self.native.push_handlers(self)

    def run(self) -> None:
        pyglet.clock.schedule_interval(self.frame, 1 / TICKS_PER_SECOND)
        try:
            pyglet.app.run(None)
        finally:
            pyglet.clock.unschedule(self.frame)
            self.native.close()
            self.app.mode.finish()

    def frame(self, seconds: float) -> None:
        if self.app.closed:
            pyglet.app.exit()
            return
        width, height = self.native.get_framebuffer_size()
        self.app.resize(width, height, self._scale)
        shapes = self.app.frame(seconds)
        if shapes != self._shown or any(
            shape.picture and shape.picture.changed for shape in shapes
        ):
            self.native.switch_to()
            self._screen.draw(shapes, (width, height))
            self.native.flip()
            self._shown = shapes
        if self.native.caption != self.app.title:
            self.native.set_caption(self.app.title)

    def on_expose(self) -> None:
        self._shown = []

    def on_close(self) -> bool:
        self.app.close()
        return True

    def on_deactivate(self) -> None:
        self.app.release_all()

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        name = _name(symbol)
        # Windows gives AltGr, which types letters, as Ctrl with Alt.
        with_ctrl = modifiers & key.MOD_ACCEL and not modifiers & key.MOD_ALT and name != "ctrl"
        self.app.key_down(f"ctrl+{name}" if with_ctrl else name)
        return True  # Otherwise Esc would close the window.

    def on_text(self, typed: str) -> None:
        self.app.type(typed)

    def on_text_motion(self, motion: int) -> None:
        if motion in _EDITING_KEYS:
            self.app.edit(_EDITING_KEYS[motion])

    on_text_motion_select = on_text_motion

    def on_key_release(self, symbol: int, _modifiers: int) -> None:
        self.app.key_up(_name(symbol))
        self.app.key_up(f"ctrl+{_name(symbol)}")

    def on_mouse_motion(self, x: float, y: float, *_: object) -> None:
        width, height = self.native.get_framebuffer_size()
        density = width / max(self.native.get_size()[0], 1)
        self.app.point(x * density, height - (y + 1) * density)

    on_mouse_drag = on_mouse_motion

    def on_mouse_press(self, x: float, y: float, button: int, _modifiers: int) -> None:
        self.on_mouse_motion(x, y)
        if button in _BUTTONS:
            self.app.press(_BUTTONS[button])

    def on_mouse_release(self, x: float, y: float, button: int, _modifiers: int) -> None:
        self.on_mouse_motion(x, y)
        if button in _BUTTONS:
            self.app.release(_BUTTONS[button])

    def on_mouse_scroll(self, _x: float, _y: float, _sideways: float, clicks: float) -> None:
        self.app.scroll(clicks)

    def on_file_drop(self, x: float, y: float, paths: list[str]) -> None:
        self.on_mouse_motion(x, y)
        for path in paths:
            self.app.drop(Path(path))

    @property
    def _scale(self) -> float:
        """The screen's density, in quarters, so that lettering stays sharp."""
        return max(round(self.native.dpi / 24) / 4, 1)

    def _grow_for_dense_screens(self) -> None:
        screen, width = self.native.screen, self.native.get_framebuffer_size()[0]
        growth = min(self._scale * SIZE[0] / width, screen.width / SIZE[0], screen.height / SIZE[1])
        if growth > 1:
            self.native.set_size(round(SIZE[0] * growth), round(SIZE[1] * growth))


def _name(symbol: int) -> str:
    return _KEYS.get(symbol) or key.symbol_string(symbol).lower().removeprefix("_")
