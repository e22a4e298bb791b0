"""Painting and erasing: freehand, in lines and boxes, and by flood fill."""

import cmath
import math

import shapely

from pixelcore.api.handles.joint import Joint
from pixelcore.core.checks import Point
from pixelcore.core.regions import Line, Rect
from pixelcore.errors import BadValueError
from pixelcore.rendering.palette import rgb
from pixelcore.viewer import text
from pixelcore.viewer.drawing import TEXT, Area, Colour, Shape, box, capsule, faded
from pixelcore.viewer.materials.catalogue import catalogue
from pixelcore.viewer.panel import Section
from pixelcore.viewer.tools.patches import Mask, patch_at
from pixelcore.viewer.tools.tool import Tool

_LONGEST_FILL = 4096
_PREVIEW_ALPHA = 150


class Paint(Tool):
    label, key, hint = "Paint", "1", "Drag to paint, and drag with the right button to erase"
    # The shape of the gesture under way, if there is one, and where it began or last drew.
    _drawing: str | None = None
    _from: Point = (0, 0)

    def press(self) -> None:
        shape, self._from = self._shape, self._camera.pointed
        if shape == "fill":
            self._flood()
        elif shape == "brush":
            with self._sandbox.editing():
                self._lay(Line(*self._from, *self._from, self._brush.size))
        self._drawing = shape

    def drag(self) -> None:
        if self._drawing == "brush":
            start, self._from = self._from, self._camera.pointed
            self._lay(Line(*start, *self._from, self._brush.size))

    def hold(self, *, time_passes: bool) -> None:
        """A brush that is held still goes on pouring."""
        if time_passes and self._sandbox.world.materials[self._material].state != "solid":
            self.drag()

    def release(self) -> None:
        regions = self._regions()
        self.cancel()
        if regions:
            with self._sandbox.editing():
                for region in regions:
                    self._lay(region)

    def cancel(self) -> None:
        self._drawing = None

    def note(self) -> str:
        entry = catalogue(self._sandbox.world.materials)[self._material]
        return f"{entry.label}: {entry.description}"

    def sections(self) -> list[Section]:
        return [self._brush.shape_section(), self._brush.size_section(can_spare=True)]

    def shapes(self) -> list[Shape]:
        if not (regions := self._regions()):
            return self._ring(self._brush.size / 2 if self._shape in ("brush", "line") else 1)
        shapes = [shape for region in regions for shape in self._preview(region)]
        (left, top), (right, bottom) = map(_cell_of, (self._from, self._camera.pointed))
        size = f"{abs(right - left) + 1} × {abs(bottom - top) + 1}"
        (x, y), area, gap = self._stage.pointer, self._stage.area, 14 * self._stage.scale
        label = text.label(size, self._stage.scale)
        x, y = (
            min(x + gap, area.width - label.width),
            min(y + gap, area.y + area.height - label.height),
        )
        return [*shapes, label.at(x, y)]

    @property
    def _material(self) -> str:
        return self._brush.material_in(self._sandbox.world.materials).name

    @property
    def _shape(self) -> str:
        return self._brush.shape

    @property
    def _colour(self) -> Colour:
        red, green, blue = rgb(self._sandbox.world.materials[self._material].color).tolist()
        return int(red), int(green), int(blue), _PREVIEW_ALPHA

    def _lay(self, region: Line | Rect) -> None:
        world = self._sandbox.world
        gases = (each for each in world.materials if each.state == "gas")
        world.fill(region, self._material, only=gases if self._brush.spares else None)

    def _regions(self) -> list[Line | Rect]:
        """Of the line or the box that is being drawn."""
        start, end, size = self._from, self._camera.pointed, self._brush.size
        shifted = "shift" in self._stage.held
        if self._drawing == "line":
            return [Line(*start, *(_snapped(start, end) if shifted else end), size)]
        if self._drawing != "box":
            return []
        (x, right), (y, bottom) = map(sorted, zip(_cell_of(start), _cell_of(end), strict=True))
        width, height = right - x + 1, bottom - y + 1
        if not shifted or min(width, height) <= 2 * size:
            return [Rect(x, y, width, height)]
        return [
            *(Rect(x, top, width, size) for top in (y, y + height - size)),
            *(Rect(left, y + size, size, height - 2 * size) for left in (x, x + width - size)),
        ]

    def _preview(self, region: Line | Rect) -> list[Shape]:
        camera, zoom = self._camera, self._camera.zoom
        if isinstance(region, Rect):
            corner = camera.on_screen(region.x, region.y)
            return [box(Area(*corner, region.width * zoom, region.height * zoom), self._colour)]
        ends = camera.on_screen(region.x0, region.y0), camera.on_screen(region.x1, region.y1)
        return [capsule(*ends, region.width * zoom, self._colour)]

    def _flood(self) -> None:
        sandbox, world = self._sandbox, self._sandbox.world
        if not (cell := sandbox.pointed_cell):
            return
        if sandbox.inspector.shows_bodies(cell).item():
            raise BadValueError("A body cannot be filled; use the brush on it")
        old, new = world.read(cell).item(), world.materials[self._material].id

        def belongs(rect: Rect) -> Mask:
            alike: Mask = world.read(rect) == old
            return alike & ~sandbox.inspector.shows_bodies(rect)

        if old == new or (new and self._brush.spares and world.materials[old].state != "gas"):
            return
        if not (patch := patch_at(cell, belongs, world.window, _LONGEST_FILL)):
            raise BadValueError(
                f"A fill may be {_LONGEST_FILL:,} cells a side; wall some of it off"
            )
        ids = world.read(patch.rect)
        ids[patch.mask] = new
        with sandbox.editing():
            world.write(ids, (patch.rect.x, patch.rect.y))


class Erase(Paint):
    label, key = "Erase", "2"
    hint = "Drag to erase cells, joints and characters, and to cut bodies"

    def note(self) -> str:
        return self.hint

    def sections(self) -> list[Section]:
        return [self._brush.shape_section(), self._brush.size_section()]

    @property
    def _material(self) -> str:
        return "air"

    @property
    def _colour(self) -> Colour:
        return faded(TEXT, _PREVIEW_ALPHA // 2)

    def _lay(self, region: Line | Rect) -> None:
        world = self._sandbox.world
        joints, characters = self._sandbox.inspector.joints(), world.characters
        if len(joints.ids) or characters:
            outline = _outline(region)
            touched = shapely.distance(shapely.linestrings(joints.ends), outline) == 0
            for joint in joints.ids[touched].tolist():
                world.find(Joint, joint).remove()
            for character in characters:
                if character.loaded and shapely.intersects(outline, _outline(character.rect)):
                    character.remove()
        world.erase(region)


class FreehandErase(Erase):
    """For the right button, while the panel shows no choice of shape."""

    @property
    def _shape(self) -> str:
        return "brush"


def _cell_of(point: Point) -> tuple[int, int]:
    return math.floor(point[0]), math.floor(point[1])


def _snapped(start: Point, end: Point) -> Point:
    """To the nearest of eight directions."""
    length, angle = cmath.polar(complex(*end) - complex(*start))
    eighth = math.tau / 8
    point = complex(*start) + cmath.rect(length, round(angle / eighth) * eighth)
    return point.real, point.imag


def _outline(region: Line | Rect) -> shapely.Geometry:
    if isinstance(region, Rect):
        return shapely.box(region.x, region.y, region.x + region.width, region.y + region.height)
    ends = (region.x0, region.y0), (region.x1, region.y1)
    return shapely.LineString(ends).buffer(region.width / 2)
