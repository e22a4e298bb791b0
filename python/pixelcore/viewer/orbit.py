"""A diorama on the stage, to turn, sculpt and slice."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from pixelcore.api.world import World
from pixelcore.diorama import Diorama
from pixelcore.diorama.camera import Camera
from pixelcore.diorama.shot import Shot
from pixelcore.errors import BadValueError
from pixelcore.rendering.painter import enlarged
from pixelcore.viewer import files
from pixelcore.viewer.drawing import ACCENT, TEXT, Picture, Shape, box, faded, ring, strokes
from pixelcore.viewer.mode import LEFT, RIGHT, Control, Mode, Stage
from pixelcore.viewer.panel import Button, Section
from pixelcore.viewer.time import HISTORY

_TOOLS = {"orbit": "Drag to turn", "add": "Drag to add ground", "carve": "Drag to carve"}
_OVERLAYS = ("wireframe", "detail")
_BACKDROP = (27, 31, 51, 255)
_PICTURE_HEIGHT = 240
_RADIANS_PER_PIXEL, _RADIANS_PER_SECOND, _IDLE_TURN = 0.008, 1.5, 0.15
_SECONDS_PER_DAB = 0.07


class Orbit(Mode):
    """`enter` puts a slice on the stage."""

    def __init__(
        self, stage: Stage, name: str, diorama: Diorama, enter: Callable[[World], None]
    ) -> None:
        super().__init__(stage, name)
        self.diorama, self._enter = diorama, enter
        self.azimuth, self.elevation, self.zoom = math.pi / 4, math.pi / 6, 1.0
        self.tool, self.radius, self.turning = "orbit", 6, True
        self.overlays: set[str] = set()
        self._until_dab = 0.0
        self._drawn: object = None
        self._redraw()

    def controls(self) -> dict[str, list[Control]]:
        tools = {str(key): partial(self._choose, tool) for key, tool in enumerate(_TOOLS, 1)}
        sizes = {"bracketleft": partial(self._resize, -1), "bracketright": partial(self._resize, 1)}
        return {
            "Diorama": [
                Control("Left drag", "use the tool"),
                Control("Right drag, arrows", "turn"),
                Control("Wheel", "zoom"),
                Control("Space", "start or stop turning", {"space": self._toggle_turning}),
                Control("1 to 3", "orbit, add, carve", tools),
                Control("[ ] or Ctrl+wheel", "brush size", sizes),
                Control("Enter", "enter the slice under the pointer", {"enter": self._slice}),
            ],
            "Overlays": [
                Control("F2", "wireframe", {"f2": partial(self._toggle, "wireframe")}),
                Control("F3", "level of detail", {"f3": partial(self._toggle, "detail")}),
            ],
            "Files": [
                Control("Ctrl+S", "save the mesh", {"ctrl+s": self.save}),
                Control("P", "screenshot", {"p": self._screenshot}),
            ],
        }

    def toolbar(self) -> list[Button]:
        return [
            Button("Save", self.save, hint="Ctrl+S: write the mesh as a .glb"),
            Button("Turn", self._toggle_turning, self.turning, hint="Space"),
            Button("Slice", self._slice, hint="Enter: play the cross-section as a 2D world"),
        ]

    def sections(self) -> list[Section]:
        tools = [
            Button(tool.title(), partial(self._choose, tool), tool == self.tool, hint=hint)
            for tool, hint in _TOOLS.items()
        ]
        sizes = [
            Button("Smaller", partial(self._resize, -1)),
            Button("Larger", partial(self._resize, 1)),
        ]
        return [Section("Tools", 3, tools, 26), Section(f"Brush: radius {self.radius}", 2, sizes)]

    def overlay_sections(self) -> list[Section]:
        overlays = [
            Button(name, partial(self._toggle, name), name in self.overlays, hint=f"F{key}")
            for key, name in enumerate(_OVERLAYS, 2)
        ]
        return [Section("Overlays", 2, overlays, 30)]

    def status(self) -> tuple[str, str]:
        readout = _TOOLS[self.tool]
        if point := self._pointed():
            readout = "({:.0f}, {:.0f}, {:.0f})   Enter plays this slice in 2D".format(*point)
        return readout, f"{len(self._mesh.faces):,} triangles"

    def press(self, button: str) -> None:
        self.turning, self._until_dab = False, 0
        if button == LEFT:
            self._dab(0)

    def release(self, button: str) -> None:
        pass

    def move(self, dx: float, dy: float) -> None:
        held = self.stage.held
        if RIGHT in held or (LEFT in held and self.tool == "orbit"):
            rate = _RADIANS_PER_PIXEL / self.stage.scale
            self._turn(-dx * rate, dy * rate)

    def scroll(self, clicks: int) -> None:
        if "ctrl" in self.stage.held:
            self._resize(clicks)
        else:
            self.zoom = min(max(self.zoom * 1.15**clicks, 0.5), 6)

    def advance(self, seconds: float) -> None:
        held, seconds = self.stage.held, min(seconds, 0.1)
        across = ("arrow_left" in held) - ("arrow_right" in held)
        up = ("arrow_up" in held) - ("arrow_down" in held)
        idle = _IDLE_TURN * self.turning
        self._turn((across * _RADIANS_PER_SECOND + idle) * seconds, up * seconds)
        if LEFT in held:
            self._dab(seconds)

    def shapes(self) -> list[Shape]:
        self._redraw()
        area, scale = self.stage.area, self.stage.scale
        shapes = [box(area, _BACKDROP), self._shown.at(area.x, area.y, self._pixel)]
        if (point := self._pointed()) and self.tool == "orbit":
            width, height, _ = self.diorama.size
            corners = [
                (x, y, point[2], 1) for x, y in ((0, 0), (width, 0), (width, height), (0, height))
            ]
            frame = (np.array(corners) @ self._camera.projection.T)[:, :2] * self._pixel
            frame += area.x, area.y
            shapes.append(strokes(frame, np.roll(frame, 1, axis=0), scale, faded(ACCENT, 130)))
        elif point:
            radius = self.radius * self._camera.pixels_per_cell * self._pixel
            shapes.append(ring(*self.stage.pointer, radius, scale, faded(TEXT, 200)))
        return shapes

    def save(self) -> None:
        path = files.unused_path(self.name, ".glb")
        self.diorama.mesh().save(path)
        self.stage.say(f"Saved {path}")

    def _redraw(self) -> None:
        area = self.stage.area
        # A wireframe needs finer pixels, since a triangle is smaller than a usual one.
        fine = "wireframe" in self.overlays
        self._pixel = max(round(self.stage.scale if fine else area.height / _PICTURE_HEIGHT), 1)
        size = math.ceil(area.width / self._pixel), math.ceil(area.height / self._pixel)
        extent = self.diorama.size
        camera = Camera.fitting(extent, self.azimuth, self.elevation, size, self.zoom)
        # The eye stands over the near edge, where the rings of detail can all be seen.
        eye = np.multiply(extent, 0.5 + 0.7 * camera.towards)
        mesh = self.diorama.mesh(viewpoint=eye if "detail" in self.overlays else None)
        wanted = camera, id(mesh), frozenset(self.overlays)
        if wanted != self._drawn:
            self._drawn, self._camera, self._mesh = wanted, camera, mesh
            self._seen = Shot(mesh, camera)
            wireframe, levels = (name in self.overlays for name in _OVERLAYS)
            self._shown = Picture(self._seen.rgba(wireframe=wireframe, levels=levels))

    def _pointed(self) -> tuple[float, float, float] | None:
        (x, y), top = self.stage.pointer, self.stage.area.y
        y -= top
        return self._seen.pick(x / self._pixel, y / self._pixel) if self.stage.pointed_at else None

    def _dab(self, seconds: float) -> None:
        self._until_dab -= seconds
        if self.tool != "orbit" and self._until_dab <= 0 and (point := self._pointed()):
            self._until_dab = _SECONDS_PER_DAB
            add = self.tool == "add"
            # Only a cap of the ball crosses the surface, so the ground changes by degrees.
            inward = self._camera.towards * self.radius * (-0.7 if add else 0.7)
            self.diorama.sculpt(np.add(point, inward), self.radius, add=add)

    def _slice(self) -> None:
        point = self._pointed()
        if self.stage.pointed_at and not point:
            raise BadValueError("Point at the ground to choose a slice")
        z = point[2] if point else self.diorama.size[2] / 2
        self._enter(self.diorama.slice(z, history=HISTORY))

    def _turn(self, azimuth: float, elevation: float) -> None:
        self.azimuth += azimuth
        self.elevation = min(max(self.elevation + elevation, 0.05), 1.45)

    def _choose(self, tool: str) -> None:
        self.tool, self.turning = tool, False

    def _resize(self, steps: int) -> None:
        self.radius = min(max(self.radius + steps, 2), 32)

    def _toggle(self, overlay: str) -> None:
        self.overlays ^= {overlay}

    def _toggle_turning(self) -> None:
        self.turning = not self.turning

    def _screenshot(self) -> None:
        path = files.screenshot(self.name, enlarged(self._shown.rgba, self._pixel))
        self.stage.say(f"Wrote {path}")
