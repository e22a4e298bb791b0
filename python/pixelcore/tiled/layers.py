"""Flattens a map's groups into a list of layers, each with what it inherits."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from pytiled_parser.parsers.tmx import layer as parser

from pixelcore.core import checks
from pixelcore.tiled.documents import within
from pixelcore.tiled.properties import Properties, material_in, properties_of

_WHITE = (255, 255, 255, 255)


class Layer(NamedTuple):
    """A layer of tiles or of objects. One that is hidden, or is of air, gives no matter."""

    node: Element
    material: str
    gives_matter: bool = True
    offset: checks.Point = (0, 0)
    # What red, green and blue are multiplied by.
    tint: tuple[float, ...] = (1, 1, 1)
    opacity: float = 1

    @property
    def label(self) -> str:
        return _label(self.node)

    def material_of(self, properties: Properties) -> str:
        return material_in(properties) or self.material


def layers_in(group: Layer) -> Iterator[Layer]:
    """From the bottom up. The map itself is the outermost group."""
    for node in group.node:
        if node.tag in ("layer", "objectgroup", "group"):
            with within(_label(node)):
                layer = _child(group, node)
            yield from layers_in(layer) if node.tag == "group" else [layer]


def _child(group: Layer, node: Element) -> Layer:
    # As an empty group, it has just what all layers share.
    own = parser.parse(Element("group", {"offsetx": "0", "offsety": "0", **node.attrib}), "utf-8")
    x, y = checks.point("its offset", own.offset)
    *tint, alpha = (channel / 255 for channel in own.tint_color or _WHITE)
    opacity = group.opacity * checks.number("its opacity", own.opacity, 0, 1) * alpha
    material = material_in(properties_of(node))
    return Layer(
        node,
        material or group.material,
        gives_matter=group.gives_matter and own.visible and opacity > 0 and material != "air",
        offset=(group.offset[0] + x, group.offset[1] + y),
        tint=tuple(outer * inner for outer, inner in zip(group.tint, tint, strict=True)),
        opacity=opacity,
    )


def _label(node: Element) -> str:
    return f"layer {node.get('name', '')!r}"
