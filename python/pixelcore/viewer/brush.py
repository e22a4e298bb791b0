"""The tools that edit cells and place bodies."""

import math
from functools import cache, lru_cache, partial

from pixelcore import scenes
from pixelcore.api.world import World
from pixelcore.core.checks import Point
from pixelcore.core.materials import Materials
from pixelcore.core.regions import Line, Rect
from pixelcore.media.images import read_rgba
from pixelcore.rendering.palette import rgb
from pixelcore.scenes.placing import sprite_path
from pixelcore.viewer.camera import Camera
from pixelcore.viewer.drawing import TEXT, Picture, Shape, faded, ring
from pixelcore.viewer.panel import Button, Section

# Each tool, and what the status bar says of it.
TOOLS = {
    "paint": "Drag to paint, and drag with the right button to erase",
    "erase": "Drag to erase cells, and cut bodies",
    "heat": "Hold to heat",
    "cool": "Hold to cool",
    "ignite": "Drag to set fire to whatever burns",
    "blast": "Click to explode; the brush sets the size",
    "body": "Click to place a body, or drop a PNG on the window",
    "hand": "Grab, throw and siphon",
}
_SIZES = (1, 2, 3, 5, 8, 12, 18, 26, 40, 64)
# Degrees that each frame adds, and where the tools stop.
_HEATING, _HOTTEST, _COOLING, _COLDEST = 35, 3000, 8, -200


class Brush:
    def __init__(self, world: World) -> None:
        self._world = world
        self.tool, self.material, self.sprite, self.size = "paint", "sand", "crate", 8
        self._swatches = swatches(world.materials)
        self._last: Point = (0, 0)
        self._celsius = 0.0

    def choose(self, tool: str) -> None:
        self.tool = tool

    def choose_material(self, name: str) -> None:
        self.tool, self.material = ("erase", self.material) if name == "air" else ("paint", name)

    def resize(self, steps: int) -> None:
        self.size = _SIZES[min(max(_SIZES.index(self.size) + steps, 0), len(_SIZES) - 1)]

    def begin(self, tool: str, at: Point, celsius: float) -> None:
        """`celsius` is the temperature there, from which heating and cooling set out."""
        self._last, self._celsius = at, celsius
        if tool == "blast":
            self._world.explode(*at, self._blast_radius)
        elif tool == "body":
            scenes.place(self._world, self.sprite, at)
        else:
            self.hold(tool, at, time_passes=False)
            self.drag(tool, at)

    def hold(self, tool: str, at: Point, *, time_passes: bool) -> None:
        """Once a frame. A brush that is held still goes on pouring, heating or lighting."""
        if tool == "heat":
            self._celsius = min(max(self._celsius, 20) + _HEATING, _HOTTEST)
        elif tool == "cool":
            self._celsius = max(min(self._celsius, 0) - _COOLING, _COLDEST)
        solid = tool == "paint" and self._world.materials[self.material].state == "solid"
        if tool in ("heat", "cool") or (time_passes and not solid):
            self.drag(tool, at)

    def drag(self, tool: str, to: Point) -> None:
        stroke = Line(*self._last, *to, self.size)
        self._last = to
        if tool == "paint":
            self._world.fill(stroke, self.material)
        elif tool == "erase":
            self._world.erase(stroke)
        elif tool == "ignite":
            self._world.ignite(stroke)
        elif tool in ("heat", "cool"):
            self._world.heat(stroke, self._celsius)

    def tool_sections(self) -> list[Section]:
        tools = [
            Button(
                tool.title(), partial(self.choose, tool), tool == self.tool, hint=f"{key}: {hint}"
            )
            for key, (tool, hint) in enumerate(TOOLS.items(), 1)
        ]
        sizes = [
            Button("Smaller", partial(self.resize, -1), hint="[ or Ctrl+wheel"),
            Button("Larger", partial(self.resize, 1), hint="] or Ctrl+wheel"),
        ]
        return [Section("Tools", 4, tools, 26), Section(f"Brush: {self.size} wide", 2, sizes)]

    def palette(self) -> Section:
        if self.tool == "body":
            bodies = [
                Button(
                    name,
                    partial(setattr, self, "sprite", name),
                    name == self.sprite,
                    _sprite(name),
                    f"Made of {material}",
                )
                for name, material in scenes.SPRITES.items()
            ]
            return Section("Bodies", 2, bodies, 36)
        chosen = self.material if self.tool == "paint" else None
        materials = [
            Button(label, partial(self.choose_material, name), name == chosen, swatch, hint)
            for name, (label, swatch, hint) in self._swatches.items()
        ]
        return Section("Materials", 2, materials, 20)

    def outline(self, camera: Camera, scale: float) -> Shape:
        x, y = camera.on_screen(*camera.pointed)
        if self.tool == "body":
            ghost, zoom = _sprite(self.sprite), camera.zoom
            return ghost.at(x - ghost.width * zoom / 2, y - ghost.height * zoom / 2, zoom, 0.55)
        radius = self._blast_radius if self.tool == "blast" else self.size / 2
        return ring(x, y, radius * camera.zoom, scale, faded(TEXT, 150))

    @property
    def _blast_radius(self) -> int:
        return 8 + math.ceil(1.5 * self.size)


@cache
def _sprite(name: str) -> Picture:
    return Picture(read_rgba(sprite_path(name)))


@lru_cache(maxsize=2)
def swatches(materials: Materials) -> dict[str, tuple[str, Picture, str]]:
    """The label, picture and description of each material. Users' own come first."""
    sample, patch = World(32, 32, materials=materials, physics=None), Rect(8, 8, 12, 12)
    built_in, order = Materials.default(), ("powder", "liquid", "gas", "solid")
    result = {}
    for material in sorted(materials, key=lambda m: (m.name in built_in, order.index(m.state))):
        if material.name == "air":
            continue
        sample.fill(patch, material)
        hint = f"{material.state}, {material.density:,g} kg/m³"
        for change in ("melts", "boils", "freezes", "ignites"):
            if (celsius := getattr(material, f"{change}_at")) is not None:
                hint += f", {change} at {celsius:,g} °C"
        label = material.name.replace("_", " ")
        picture = Picture(sample.render(patch))
        if material.state == "gas":
            # Most are too faint, and flames too bright, to be told apart as they are drawn.
            picture.rgba[..., :3] = (picture.rgba[..., :3] + 3 * rgb(material.color)) // 4
        result[material.name] = label, picture, f"{label}: {hint}"
    return result
