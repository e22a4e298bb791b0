"""A world on the stage. Every change to it is one of its inputs, so all can be rewound."""

from functools import partial
from pathlib import Path

from pixelcore.api.world import World
from pixelcore.core.checks import Point
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.rendering.painter import enlarged
from pixelcore.viewer import blank, files
from pixelcore.viewer.display import Display
from pixelcore.viewer.drawing import Shape
from pixelcore.viewer.materials.reloading import Reloader
from pixelcore.viewer.materials.watching import MaterialsFile
from pixelcore.viewer.mode import MIDDLE, Control, Mode, Stage
from pixelcore.viewer.overlays import Overlays
from pixelcore.viewer.panel import Button, Section
from pixelcore.viewer.readout import readout
from pixelcore.viewer.sandbox import Sandbox
from pixelcore.viewer.time import Clock
from pixelcore.viewer.tools.toolbox import Toolbox

_PAN_PIXELS_PER_SECOND = 700
_REWIND_KEY = "r"


class Playground(Mode):
    def __init__(
        self, stage: Stage, name: str, world: World, materials: MaterialsFile | None = None
    ) -> None:
        super().__init__(stage, name)
        self.sandbox = sandbox = Sandbox(stage, world)
        self.camera, self.clock = sandbox.camera, Clock(self._tick)
        self.tools, self.display = Toolbox(sandbox), Display(sandbox)
        self.overlays = Overlays(sandbox)
        self._reloader = Reloader(sandbox, materials) if materials else None
        self._recorder: files.Recorder | None = None

    @property
    def world(self) -> World:
        return self.sandbox.world

    def controls(self) -> dict[str, list[Control]]:
        clock = self.clock
        speeds = {"minus": partial(clock.change_speed, -1), "equal": partial(clock.change_speed, 1)}
        zooms = {
            "pageup": partial(self.camera.zoom_by, 1),
            "pagedown": partial(self.camera.zoom_by, -1),
        }
        return {
            "Tools": self.tools.controls(),
            "Time": [
                Control("Space", "pause", {"space": clock.toggle}),
                Control(".", "one tick", {"period": clock.step}),
                Control("- =", "slower, faster", speeds),
                Control("Hold R", "rewind"),
                Control("Ctrl+Z", "undo the last stroke", {"ctrl+z": self._undo}),
            ],
            "View": [
                Control("Wheel, PgUp, PgDn", "zoom", zooms),
                Control("Middle drag, WASD", "pan, as the arrows do"),
                Control("0", "fit the window", {"0": self.camera.fit}),
                Control("L", "lights off or on", {"l": self.display.switch_lights}),
                self.overlays.control(),
            ],
            "A character": self.tools.walk.controls(),
            "The hand": self.tools.hand.controls(),
            "Files": [
                Control("Ctrl+S", "save", {"ctrl+s": self.save}),
                Control("P", "screenshot", {"p": self._screenshot}),
                Control("G", "start or stop recording a GIF", {"g": self._toggle_recording}),
            ],
        }

    def toolbar(self) -> list[Button]:
        is_rewinding, is_dark = _REWIND_KEY in self.stage.held, self.display.is_dark
        return [
            Button("Save", self.save, hint="Ctrl+S"),
            Button("GIF", self._toggle_recording, bool(self._recorder), hint="G: start or stop"),
            Button("Pause", self.clock.toggle, self.clock.paused, hint="Space"),
            Button(
                "Rewind", self.tools.cancel, is_rewinding, hint="Hold this, or R", holds=_REWIND_KEY
            ),
            Button("Undo", self._undo, hint="Ctrl+Z: go back to before the last stroke"),
            Button(
                "Dark", self.display.switch_lights, is_dark, hint="L: turn the lights off or on"
            ),
        ]

    def sections(self) -> list[Section]:
        return self.tools.sections()

    def overlay_sections(self) -> list[Section]:
        return self.overlays.sections()

    def status(self) -> tuple[str, str]:
        clock, cell = self.clock, self.sandbox.pointed_cell
        if _REWIND_KEY in self.stage.held:
            motion = "rewinding"
        elif clock.paused:
            motion = "paused"
        else:
            slowed = f", slowed to {clock.pace:.0%}" if clock.pace < 0.9 else ""
            motion = f"speed {clock.speed:g}×{slowed}"
        recording = "recording   " if self._recorder else ""
        state = f"{recording}{motion}   {self.world.tick / TICKS_PER_SECOND:.1f} s"
        return readout(self.world, cell) if cell else "", state

    @property
    def problem(self) -> str:
        return self._reloader.problem if self._reloader else ""

    def press(self, button: str) -> None:
        if button != MIDDLE:
            self.tools.press(button)

    def release(self, button: str) -> None:
        self.tools.release(button)

    def move(self, dx: float, dy: float) -> None:
        if MIDDLE in self.stage.held:
            self.camera.pan(-dx, -dy)
        else:
            self.tools.drag()

    def scroll(self, clicks: int) -> None:
        if "ctrl" in self.stage.held:
            self.tools.brush.resize(clicks)
        else:
            self.camera.zoom_by(clicks)

    def escape(self) -> bool:
        return self.tools.cancel() or self.tools.walk.let_go()

    def drop(self, path: Path) -> None:
        at = self.camera.pointed if self.stage.pointed_at else (self.camera.x, self.camera.y)
        chosen = self.tools.brush.material_in(self.world.materials)
        material = chosen.name if chosen.state == "solid" else "wood"
        with self.sandbox.editing() as world:
            world.spawn(path, at, material=material)
        self.stage.say(f"{path.name} is now a body of {material}")

    def advance(self, seconds: float) -> None:
        if _REWIND_KEY in self.stage.held:
            self.sandbox.rewind(self.clock.ticks_to_rewind(seconds))
            self._after_going_back()
        else:
            self._reload(seconds)
            self._pan(seconds)
            self.tools.hold(time_passes=not self.clock.paused)
            self.clock.run(seconds)
        if self._recorder:
            self._recorder.capture(self.world.tick, self.sandbox.view)
            if self._recorder.failed:
                self._toggle_recording()

    def shapes(self) -> list[Shape]:
        self.camera.settle(self.world.window)
        view = self.sandbox.view
        return [*self.display.shapes(view), *self.overlays.shapes(view), *self.tools.shapes()]

    @property
    def unsaved_work(self) -> str:
        if not self.sandbox.edited:
            return ""
        if self.sandbox.path:
            return f"{self.sandbox.path} does not hold your latest changes."
        return "This canvas has never been saved." if self.name == blank.NAME else ""

    def save(self) -> None:
        self.sandbox.save(self.name)
        self.stage.say(f"Saved {self.sandbox.path}")

    def finish(self) -> None:
        if self._recorder:
            self._toggle_recording()

    def _tick(self) -> None:
        self.tools.before_tick()
        self.tools.hand.report(self.world.step())

    def _reload(self, seconds: float) -> None:
        if self._reloader:
            world = self.world
            self._reloader.update(seconds)
            if self.world is not world:
                self.tools.cancel()

    def _undo(self) -> None:
        self.sandbox.undo()
        self._after_going_back()

    def _after_going_back(self) -> None:
        """The camera goes where the window went, rather than bringing the window back to it."""
        self.tools.cancel()
        self._follow_player()
        self.camera.settle(self.world.window)

    def _follow_player(self) -> Point | None:
        """Gives its place if it is moving. While it stands still, the user may look elsewhere."""
        if not (player := self.tools.walk.player) or not any(player.velocity):
            return None
        self.camera.follow(*player.position)
        return player.position

    def _pan(self, seconds: float) -> None:
        camera = self.camera
        if not self.tools.walk.player:
            across, down = self.stage.direction
            pixels = _PAN_PIXELS_PER_SECOND * self.stage.scale * min(seconds, 0.1)
            camera.pan(across * pixels, down * pixels)
        if focus := self._follow_player() or camera.take_focus():
            self.world.focus(*focus)
        camera.settle(self.world.window)

    def _screenshot(self) -> None:
        picture = self.display.photograph(self.sandbox.view)
        path = files.screenshot(self.name, enlarged(picture, max(int(self.camera.zoom), 1)))
        self.stage.say(f"Wrote {path}")

    def _toggle_recording(self) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder:
            recorder.finish()
            self.stage.say(f"Wrote {recorder.path}")
        else:
            view = self.sandbox.view
            self._recorder = files.Recorder(
                self.name, self.display.photograph, view, self.camera.zoom
            )
            self._recorder.capture(self.world.tick, view)
            self.stage.say("Recording; press G to stop")
