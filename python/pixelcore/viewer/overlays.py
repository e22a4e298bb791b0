"""Shows what the engine is doing."""

from functools import cache, partial

import numpy as np
import shapely
from numpy.typing import NDArray

from pixelcore.core.grid.moves import CHUNK
from pixelcore.core.grid.planes import TILE
from pixelcore.core.materials.material import ROOM_TEMPERATURE
from pixelcore.core.materials.rules import HEAT_PER_DEGREE, MAX_HEAT
from pixelcore.core.regions import Rect
from pixelcore.viewer import text
from pixelcore.viewer.drawing import ACCENT, FAINT, TEXT, Picture, Shape, boxes, faded, strokes
from pixelcore.viewer.mode import Control
from pixelcore.viewer.panel import Button, Section
from pixelcore.viewer.sandbox import Sandbox

_HINTS = {
    "colliders": "What physics sees: green is awake, blue asleep, and pink the ground",
    "awake": "The tiles that are being worked on",
    "heat": "Temperature, from blue through black to white",
    "chunks": "The squares in which a world is saved and streamed",
    "timings": "How long each stage of a tick takes",
    "flow": "Flow as streaks, and the pressure of gas: red is high, and blue low",
}
_AWAKE, _ASLEEP, _GROUND = (110, 255, 150, 255), (120, 160, 255, 255), (255, 120, 220, 255)
_JOINT, _JOINT_MARK = (255, 225, 70, 255), 6
_THERMAL = {
    -200: (235, 250, 255),
    -10: (50, 130, 255),
    20: (12, 12, 30),
    100: (120, 30, 150),
    300: (215, 45, 70),
    800: (255, 150, 30),
    1500: (255, 245, 150),
    3000: (255, 255, 255),
}
_HIGH_PRESSURE, _LOW_PRESSURE, _STREAK = (255, 90, 60), (60, 140, 255), (235, 245, 255, 200)
_FULL_TINT = 0.25  # In atmospheres.
# A streak shows where the flow goes in this many seconds. They start this many pixels apart.
_STREAK_SECONDS, _STREAK_SPACING = 0.1, 20
_FRAMES_PER_READING = 20


class Overlays:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox, self._camera, self._stage = sandbox, sandbox.camera, sandbox.stage
        self.shown: set[str] = set()
        self._readings: list[dict[str, float]] = []
        self._timings: Picture | None = None

    def toggle(self, name: str) -> None:
        self.shown ^= {name}

    def control(self) -> Control:
        keys = {f"f{key}": partial(self.toggle, name) for key, name in enumerate(_HINTS, 2)}
        return Control(f"F2 to F{len(keys) + 1}", "overlays, such as heat and flow", keys)

    def sections(self) -> list[Section]:
        buttons = [
            Button(name, partial(self.toggle, name), name in self.shown, hint=f"F{key}: {hint}")
            for key, (name, hint) in enumerate(_HINTS.items(), 2)
        ]
        return [Section("Overlays", 2, buttons, 30)]

    def shapes(self, view: Rect) -> list[Shape]:
        drawers = {
            "heat": self._heat,
            "flow": self._flow,
            "awake": self._awake,
            "chunks": self._chunks,
            "colliders": self._colliders,
            "timings": self._stage_timings,
        }
        return [
            shape for name, draw in drawers.items() if name in self.shown for shape in draw(view)
        ]

    def _heat(self, view: Rect) -> list[Shape]:
        # Cells smaller than a pixel are sampled.
        every = max(round(1 / self._camera.zoom), 1)
        heat = self._sandbox.inspector.heat(view, every)
        colours = _thermal_ramp().take(heat + MAX_HEAT, axis=0, mode="clip")
        corner = self._camera.on_screen(view.x, view.y)
        return [Picture(colours).at(*corner, self._camera.zoom * every, 0.8)]

    def _flow(self, view: Rect) -> list[Shape]:
        camera = self._camera
        every = max(round(1 / camera.zoom), 1)
        pressure = self._sandbox.inspector.pressure(view)[::every, ::every]
        tints = np.empty((*pressure.shape, 4), np.uint8)
        tints[..., :3] = np.where(pressure[..., None] > 0, _HIGH_PRESSURE, _LOW_PRESSURE)
        tints[..., 3] = 255 * np.sqrt(np.minimum(abs(pressure) / _FULL_TINT, 1))
        tinted = Picture(tints).at(*camera.on_screen(view.x, view.y), camera.zoom * every, 0.6)
        return [tinted, *flow_streaks(self._sandbox, view)]

    def _awake(self, _: Rect) -> list[Shape]:
        corners = self._camera.all_on_screen(self._sandbox.inspector.awake_tiles())
        return [boxes(corners + 1, TILE * self._camera.zoom - 2, faded(_AWAKE, 44))]

    def _chunks(self, view: Rect) -> list[Shape]:
        right, bottom = int(view.x + view.width), int(view.y + view.height)
        columns = range(int(view.x + -view.x % CHUNK), right + 1, CHUNK)
        rows = range(int(view.y + -view.y % CHUNK), bottom + 1, CHUNK)
        starts = [(x, view.y) for x in columns] + [(view.x, y) for y in rows]
        ends = [(x, bottom) for x in columns] + [(right, y) for y in rows]
        on_screen = self._camera.all_on_screen
        return [strokes(on_screen(starts), on_screen(ends), self._stage.scale, faded(ACCENT, 150))]

    def _colliders(self, view: Rect) -> list[Shape]:
        bodies = self._sandbox.world.bodies_in(view)
        edges = self._sandbox.inspector.ground_edges()
        starts, ends = (self._camera.all_on_screen(edges[:, end]) for end in (0, 1))
        shapes = [strokes(starts, ends, self._stage.scale, _GROUND)]
        for awake, colour in ((True, _AWAKE), (False, _ASLEEP)):
            colliders = [body.collider for body in bodies if body.awake == awake]
            rings = shapely.get_rings(shapely.get_parts(np.array(colliders, object)))
            points, ring = shapely.get_coordinates(rings, return_index=True)
            points, joined = self._camera.all_on_screen(points), ring[1:] == ring[:-1]
            shapes.append(
                strokes(points[:-1][joined], points[1:][joined], self._stage.scale, colour)
            )
        return shapes + self._joints()

    def _joints(self) -> list[Shape]:
        """A square at each end, and a line between them."""
        ends, scale = self._sandbox.inspector.joints().ends, self._stage.scale
        starts, stops = (self._camera.all_on_screen(ends[:, end]) for end in (0, 1))
        apart = (starts != stops).any(axis=1)
        corners = np.concatenate((starts, stops)) - _JOINT_MARK * scale / 2
        line = strokes(starts[apart], stops[apart], scale, _JOINT)
        return [line, boxes(corners, _JOINT_MARK * scale, _JOINT)]

    def _stage_timings(self, _: Rect) -> list[Shape]:
        stats = self._sandbox.world.stats
        self._readings.append(stats.stages)
        if self._timings is None or len(self._readings) >= _FRAMES_PER_READING:
            means = {
                name: np.mean([each[name] for each in self._readings]) for name in stats.stages
            }
            rows = (
                ("tick", f"{sum(means.values()) * 1000:.2f} ms", ACCENT),
                *((name, f"{seconds * 1000:.2f}", FAINT) for name, seconds in means.items()),
                ("awake tiles", str(stats.awake_tiles), TEXT),
                ("awake bodies", str(stats.awake_bodies), TEXT),
            )
            self._timings, self._readings = text.card((rows,), self._stage.scale), []
        return [self._timings.at(10 * self._stage.scale, 10 * self._stage.scale)]


def flow_streaks(sandbox: Sandbox, view: Rect, slowest: float = 0) -> list[Shape]:
    camera, scale = sandbox.camera, sandbox.stage.scale
    apart = max(round(_STREAK_SPACING * scale / camera.zoom), 1)
    # The dots are fixed to the world, so they stay put as the view moves.
    left, top = int(-view.x % apart), int(-view.y % apart)
    flow = sandbox.world.flow(view)[top::apart, left::apart]
    moving = abs(flow).max(axis=2) > slowest
    starts = np.argwhere(moving)[:, ::-1] * apart + (view.x + left + 0.5, view.y + top + 0.5)
    tails, heads = map(camera.all_on_screen, (starts, starts + flow[moving] * _STREAK_SECONDS))
    return [strokes(tails, heads, scale, _STREAK), boxes(tails - scale, 2 * scale, _STREAK)]


@cache
def _thermal_ramp() -> NDArray[np.uint8]:
    celsius = np.arange(-MAX_HEAT, MAX_HEAT) / HEAT_PER_DEGREE + ROOM_TEMPERATURE
    ramp = np.full((len(celsius), 4), 255, np.uint8)
    for channel, levels in enumerate(zip(*_THERMAL.values(), strict=True)):
        ramp[:, channel] = np.interp(celsius, list(_THERMAL), levels)
    return ramp
