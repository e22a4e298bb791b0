"""A map's objects, and the bodies that its tile objects become."""

import math
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple
from xml.etree.ElementTree import Element

from pytiled_parser import tiled_object
from pytiled_parser.parsers.tmx import tiled_object as parser

from pixelcore.api.handles.body import Body
from pixelcore.api.world import World
from pixelcore.core import checks
from pixelcore.core.checks import Point
from pixelcore.core.materials.legend import SOLID_ALPHA
from pixelcore.core.regions import Rect, Region
from pixelcore.errors import BadValueError
from pixelcore.systems.bodies.columns import LARGEST_BODY
from pixelcore.tiled import shapes
from pixelcore.tiled.documents import within
from pixelcore.tiled.layers import Layer
from pixelcore.tiled.properties import Properties, properties_of
from pixelcore.tiled.shapes import Pivot
from pixelcore.tiled.templates import Templates
from pixelcore.tiled.tilesets import Tile

_MAX_OBJECTS, _MAX_BODIES = 100_000, 10_000
# Where in its box a tile object's x and y are, as shares of its width and height.
_ANCHORS = {
    "unspecified": (0, 1),
    "topleft": (0, 0),
    "top": (0.5, 0),
    "topright": (1, 0),
    "left": (0, 0.5),
    "center": (0.5, 0.5),
    "right": (1, 0.5),
    "bottomleft": (0, 1),
    "bottom": (0.5, 1),
    "bottomright": (1, 1),
}


@dataclass(frozen=True)
class LevelObject:
    """An object as the map has it. `position` is its centre, and stays put when its body moves."""

    id: int
    name: str
    type: str
    position: Point
    region: Region
    properties: Properties
    body: Body | None = None


class BodyPlan(NamedTuple):
    tile: Tile
    scale: tuple[float, float]
    tint: tuple[float, ...]
    angle: float
    material: str
    layer: int  # Its layer's place, from the bottom up.

    @property
    def size(self) -> tuple[int, int]:
        return self.tile.size(self.scale)


def read_objects(
    layers: list[Layer], templates: Templates, bounds: Rect
) -> list[tuple[LevelObject, BodyPlan | None]]:
    """In the file's order. `bounds` is the part of the map that the world holds."""
    nodes = [(n, node) for n, layer in enumerate(layers) for node in layer.node.iterfind("object")]
    if len(nodes) > _MAX_OBJECTS:
        raise BadValueError(f"it has {len(nodes):,} objects; the limit is {_MAX_OBJECTS:,}")
    found = []
    for (number, node), id_ in zip(nodes, _ids([node for _, node in nodes]), strict=True):
        with within(f"object {id_}"):
            found.append(_read(node, id_, layers[number], number, templates, bounds))
    sizes = [plan.size for _, plan in found if plan and max(plan.size) <= LARGEST_BODY]
    if len(sizes) > _MAX_BODIES or sum(map(math.prod, sizes)) > checks.MAX_CELLS:
        raise BadValueError(
            f"it has {len(sizes):,} bodies of {sum(map(math.prod, sizes)):,} pixels in all; the"
            f" limit is {_MAX_BODIES:,} bodies and {checks.MAX_CELLS:,} pixels"
        )
    return found


def with_bodies(
    world: World, found: list[tuple[LevelObject, BodyPlan | None]]
) -> tuple[list[LevelObject], list[str]]:
    """Spawns the bodies. It gives the objects, and a warning for each body that it left out."""
    objects, warnings = [thing for thing, _ in found], []
    plans = {index: plan for index, (_, plan) in enumerate(found) if plan}
    # Where bodies overlap, the older one shows, so the top layer goes first.
    for index in sorted(plans, key=lambda index: -plans[index].layer):
        thing = objects[index]
        with within(f"object {thing.id}"):
            body = _spawned(world, plans[index], thing.position)
        if isinstance(body, Body):
            objects[index] = replace(thing, body=body)
        else:
            named = f" ({thing.name!r})" if thing.name else ""
            warnings.append(f"object {thing.id}{named} gets no body: {body}")
    return objects, warnings


def _spawned(world: World, plan: BodyPlan, at: Point) -> Body | str:
    """The body, or the reason why there can be none."""
    width, height = plan.size
    if max(width, height) > LARGEST_BODY:
        return f"it is {width}×{height}, and a body is at most {LARGEST_BODY} cells a side"
    if not (0 <= at[0] <= world.window.width and 0 <= at[1] <= world.window.height):
        return "its centre is outside the map"
    image = plan.tile.image(plan.scale, plan.tint)
    if image[..., 3].max() < SOLID_ALPHA:
        return f"no pixel of it has alpha of {SOLID_ALPHA} or more"
    return world.spawn(image, at, material=plan.material, angle=plan.angle)


def _ids(nodes: list[Element]) -> Iterator[int]:
    """Objects had no ids before Tiled 0.11, and get the next free ones."""
    stated = [int(node.get("id", 0)) for node in nodes]
    free = count(max(stated, default=0) + 1)
    return (id_ or next(free) for id_ in stated)


def _read(
    node: Element, id_: int, layer: Layer, number: int, templates: Templates, bounds: Rect
) -> tuple[LevelObject, BodyPlan | None]:
    node, numbering = templates.applied(node)
    # The parser is given only the shape, and zero for each number that the file leaves out.
    bare = Element("object", dict.fromkeys(("id", "x", "y", "width", "height"), "0") | node.attrib)
    bare.extend([child for child in node if child.tag not in ("properties", "text")])
    parsed = parser.parse(bare, "utf-8")
    checks.point("its size", parsed.size)
    x, y = checks.point("its position", parsed.coordinates)
    degrees = checks.number("its rotation", parsed.rotation)
    pivot = Pivot(x + layer.offset[0] - bounds.x, y + layer.offset[1] - bounds.y, degrees)
    kind, properties, plan = parsed.class_, properties_of(node), None
    if isinstance(parsed, tiled_object.Tile) and parsed.gid:
        tile = numbering.tile(parsed.gid)
        kind, properties = kind or tile.type, deepcopy(tile.properties) | properties
        scale, position, region = _tile_box(pivot, tile, *parsed.size)
        if layer.gives_matter and parsed.visible:
            material = layer.material_of(properties)
            if material != "air":
                plan = BodyPlan(tile, scale, layer.tint, math.radians(degrees), material, number)
    else:
        position, region = shapes.shape(pivot, parsed)
    return LevelObject(id_, parsed.name, kind, position, region, properties), plan


def _tile_box(
    pivot: Pivot, tile: Tile, width: float, height: float
) -> tuple[tuple[float, float], Point, Region]:
    """The scale, the centre and the region. Before Tiled 0.12, a tile object had no size."""
    width = checks.number("its width", width, 0) or tile.pixels.shape[1]
    height = checks.number("its height", height, 0) or tile.pixels.shape[0]
    scale = tile.fitted(width, height)
    across, down = _ANCHORS[checks.choice("objectalignment", tile.alignment, _ANCHORS)]
    left = tile.offset[0] * scale[0] - across * width
    top = tile.offset[1] * scale[1] - down * height
    return scale, *shapes.box(pivot, left, top, width, height)
