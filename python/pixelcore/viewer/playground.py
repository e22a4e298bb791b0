"""A world on the stage. It is changed through its public methods alone, so all can be rewound."""

import math
from functools import partial
from pathlib import Path

from pixelcore.api.inspector import CellReading, Inspector
from pixelcore.api.world import World
from pixelcore.core.materials.material import ROOM_TEMPERATURE
from pixelcore.core.regions import Rect
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.viewer import files
from pixelcore.viewer.brush import TOOLS, Brush
from pixelcore.viewer.camera import Camera
from pixelcore.viewer.drawing import Picture, Shape
from pixelcore.viewer.hand import HandTool
from pixelcore.viewer.mode import LEFT, MIDDLE, RIGHT, Control, Mode, Stage
from pixelcore.viewer.overlays import NAMES as OVERLAY_NAMES
from pixelcore.viewer.overlays import Overlays
from pixelcore.viewer.panel import Button, Section
from pixelcore.viewer.time import Clock

_PAN_PIXELS_PER_SECOND = 700
_PAN_KEYS = (("arrow_left", "a"), ("arrow_right", "d"), ("arrow_up", "w"), ("arrow_down", "s"))


class Playground(Mode):
    def __init__(self, stage: Stage, name: str, world: World) -> None:
        super().__init__(stage, name)
        self.world = world
        self._inspector = Inspector(world)
        self._canvas = self._inspector.new_canvas()
        self.camera = Camera(stage, world.window, self._inspector.is_endless)
        self._picture = Picture(self._canvas.rgba)
        self.clock = Clock(world, self._tick)
        self.brush = Brush(world)
        self.hand = HandTool(world, self.camera, stage, self._begin_edit)
        self.overlays = Overlays(world, self.camera, stage)
        self._stroke: tuple[str, str] | None = None  # the button that is down, and its tool
        self._recorder: files.Recorder | None = None
        self._edited = False
        self._focus = self.camera.x, self.camera.y
        if world.hands:
            self.brush.choose("hand")

    def controls(self) -> dict[str, list[Control]]:
        brush, clock = self.brush, self.clock
        tools = {str(key): partial(brush.choose, tool) for key, tool in enumerate(TOOLS, 1)}
        sizes = {"bracketleft": partial(brush.resize, -1), "bracketright": partial(brush.resize, 1)}
        speeds = {"minus": partial(clock.change_speed, -1), "equal": partial(clock.change_speed, 1)}
        zooms = {
            "pageup": partial(self.camera.zoom_by, 1),
            "pagedown": partial(self.camera.zoom_by, -1),
        }
        return {
            "Tools": [
                Control("Left drag", "use the tool"),
                Control("Right drag", "erase"),
                Control("1 to 8", "choose a tool", tools),
                Control("[ ] or Ctrl+wheel", "brush size", sizes),
                Control("I", "pick the material under the pointer", {"i": self._pick}),
                Control("Drop a PNG", "make it a body"),
            ],
            "Time": [
                Control("Space", "pause", {"space": clock.toggle}),
                Control(".", "one tick", {"period": clock.step}),
                Control("- =", "slower, faster", speeds),
                Control("Hold R", "rewind"),
                Control("Ctrl+Z", "undo the last stroke", {"ctrl+z": self._undo}),
            ],
            "Camera": [
                Control("Wheel, PgUp, PgDn", "zoom", zooms),
                Control("Middle drag, WASD, arrows", "pan"),
                Control("0", "fit the window", {"0": self.camera.fit}),
            ],
            "The hand": self.hand.controls(),
            "Overlays": [
                Control(f"F{key}", name, {f"f{key}": partial(self.overlays.toggle, name)})
                for key, name in enumerate(OVERLAY_NAMES, 2)
            ],
            "Files": [
                Control("Ctrl+S", "save", {"ctrl+s": self.save}),
                Control("P", "screenshot", {"p": self._screenshot}),
                Control("G", "start or stop recording a GIF", {"g": self._toggle_recording}),
            ],
        }

    def sections(self) -> list[Section]:
        shown = self.overlays.shown
        actions = [
            Button("Pause", self.clock.toggle, self.clock.paused, hint="Space; hold R to rewind"),
            Button("Undo", self._undo, hint="Ctrl+Z: go back to before the last stroke"),
            Button("Save", self.save, hint="Ctrl+S"),
            Button("GIF", self._toggle_recording, bool(self._recorder), hint="G: start or stop"),
        ]
        overlays = [
            Button(name, partial(self.overlays.toggle, name), name in shown, hint=f"F{key}")
            for key, name in enumerate(OVERLAY_NAMES, 2)
        ]
        tools, size = self.brush.tool_sections()
        details = (
            self.hand.sections() if self.brush.tool == "hand" else [size, self.brush.palette()]
        )
        return [Section("", 4, actions), tools, *details, Section("Overlays", 3, overlays)]

    def status(self) -> tuple[str, str]:
        clock, readout = self.clock, TOOLS[self.brush.tool]
        if self.stage.pointed_at and (cell := self._cell()):
            x, y = map(math.floor, self.camera.pointed)
            readout = f"{cell.material.replace('_', ' ')}   {cell[1]:,.0f} °C   ({x}, {y})"
        if "r" in self.stage.held:
            motion = "rewinding"
        elif clock.paused:
            motion = "paused"
        else:
            motion = f"speed {clock.speed:g}×" + (
                f", slowed to {clock.pace:.0%}" * (clock.pace < 0.9)
            )
        recording = "recording   " if self._recorder else ""
        return readout, f"{recording}{motion}   {self.world.tick / TICKS_PER_SECOND:.1f} s"

    def press(self, button: str) -> None:
        if button == MIDDLE or self._stroke:
            return
        if self.brush.tool == "hand":
            self.hand.press(button)
            return
        tool = "erase" if button == RIGHT else self.brush.tool
        self._begin_edit()
        self._stroke = button, tool
        cell = self._cell()
        self.brush.begin(tool, self.camera.pointed, cell[1] if cell else ROOM_TEMPERATURE)

    def release(self, button: str) -> None:
        if self._stroke and self._stroke[0] == button:
            self._stroke = None
        elif button == LEFT:
            self.hand.release()

    def move(self, dx: float, dy: float) -> None:
        if MIDDLE in self.stage.held:
            self.camera.pan(-dx, -dy)
        elif self._stroke:
            self.brush.drag(self._stroke[1], self.camera.pointed)

    def scroll(self, clicks: int) -> None:
        if "ctrl" in self.stage.held:
            self.brush.resize(clicks)
        else:
            self.camera.zoom_by(clicks)

    def drop(self, path: Path) -> None:
        at = self.camera.pointed if self.stage.pointed_at else (self.camera.x, self.camera.y)
        solid = self.world.materials[self.brush.material].state == "solid"
        material = self.brush.material if solid else "wood"
        self.clock.begin_stroke()
        self.world.spawn(path, at, material=material)
        self._edited = True
        self.stage.say(f"{path.name} is now a body of {material}")

    def advance(self, seconds: float) -> None:
        self._pan(seconds)
        if "r" in self.stage.held:
            self._stroke = None
            self.clock.rewind(seconds)
            self.hand.let_go()
        else:
            if self._stroke:
                time_passes = not self.clock.paused
                self.brush.hold(self._stroke[1], self.camera.pointed, time_passes=time_passes)
            self.clock.run(seconds)
        if self._recorder:
            self._recorder.capture(self.world, self._view)
            if self._recorder.failed:
                self._toggle_recording()

    def shapes(self) -> list[Shape]:
        window = self.world.window
        self.camera.settle(window)
        view = self._view
        self._picture.changed += self._inspector.redraw(self._canvas, view)
        shapes = [self._picture.at(*self.camera.on_screen(window.x, window.y), self.camera.zoom)]
        if self.brush.tool == "hand":
            shapes += self.hand.shapes()
        elif self.stage.pointed_at:
            shapes.append(self.brush.outline(self.camera, self.stage.scale))
        return [shapes[0], *self.overlays.shapes(view), *shapes[1:]]

    @property
    def unsaved_file(self) -> Path | None:
        return self.world.path if self._edited else None

    def save(self) -> None:
        self.world.save(self.world.path or files.unused_path(self.name, ".pxw"))
        self._edited = False
        self.stage.say(f"Saved {self.world.path}")

    def finish(self) -> None:
        if self._recorder:
            self._toggle_recording()

    @property
    def _view(self) -> Rect:
        return self.camera.visible(self.world.window)

    def _tick(self) -> None:
        self.hand.steer(active=self.brush.tool == "hand")
        self.hand.report(self.world.step())

    def _begin_edit(self) -> None:
        self._edited = True
        self.clock.begin_stroke()

    def _undo(self) -> None:
        self._stroke = None
        self.clock.undo()
        self.hand.let_go()
        self._edited = True

    def _pan(self, seconds: float) -> None:
        held, camera = self.stage.held, self.camera
        left, right, up, down = (not held.isdisjoint(keys) for keys in _PAN_KEYS)
        pixels = _PAN_PIXELS_PER_SECOND * self.stage.scale * min(seconds, 0.1)
        camera.pan((right - left) * pixels, (down - up) * pixels)
        if self._focus != (camera.x, camera.y):
            self._focus = camera.x, camera.y
            self.world.focus(*self._focus)
        camera.settle(self.world.window)

    def _cell(self) -> CellReading | None:
        return self._inspector.cell(self.camera.pointed)

    def _pick(self) -> None:
        if cell := self._cell():
            self.brush.choose_material(cell.material)

    def _screenshot(self) -> None:
        picture = self.world.render(self._view, scale=max(int(self.camera.zoom), 1))
        self.stage.say(f"Wrote {files.screenshot(self.name, picture)}")

    def _toggle_recording(self) -> None:
        recorder, self._recorder = self._recorder, None
        if recorder:
            recorder.finish()
            self.stage.say(f"Wrote {recorder.path}")
        else:
            self._recorder = files.Recorder(self.name, self._view, self.camera.zoom)
            self._recorder.capture(self.world, self._view)
            self.stage.say("Recording; press G to stop")
