"""Restates Tiled's JSON as its XML, so that all else reads one form, and the two can be mixed."""

from typing import Any
from xml.etree.ElementTree import Element, SubElement

_CHILDREN = {"tilesets": "tileset", "objects": "object", "animation": "frame"}
_SINGLE_CHILDREN = ("tileset", "object", "tileoffset")
_PROPERTY_TYPES = {bool: "bool", int: "int", float: "float", dict: "class", list: "list"}


def element(tag: str, source: dict[str, Any]) -> Element:
    node = Element(tag)
    for key, value in source.items():
        if not isinstance(value, list | dict) and key != "data":
            node.set(key, _text(value))
    for key, child_tag in _CHILDREN.items():
        node.extend([element(child_tag, child) for child in source.get(key, ())])
    node.extend([element(key, source[key]) for key in _SINGLE_CHILDREN if key in source])
    for layer in source.get("layers", ()):
        node.append(element("layer" if layer["type"] == "tilelayer" else layer["type"], layer))
    node.extend([element("tile", tile) for tile in _tiles(source)])
    if "image" in source:
        colour = source.get("transparentcolor")
        SubElement(node, "image", {"trans": colour} if colour else {}, source=source["image"])
    if tag == "layer":
        node.append(_tile_data(source))
    node.extend(_shapes(source))
    node.append(_properties(source.get("properties", [])))
    return node


def _text(value: Any) -> str:
    """JSON does not tell 1.0 from 1. A null must not pass for a number that was left out."""
    is_whole = isinstance(value, bool) or (isinstance(value, float) and value.is_integer())
    return "" if value is None else str(int(value) if is_whole else value)


def _tiles(tileset: dict[str, Any]) -> list[dict[str, Any]]:
    tiles = tileset.get("tiles", {})
    if isinstance(tiles, list):
        return tiles
    # Before Tiled 1.2, tiles and their properties were two tables by id.
    properties = tileset.get("tileproperties", {})
    return [
        {**tiles.get(id_, {}), "id": id_, "properties": properties.get(id_, {})}
        for id_ in tiles | properties
    ]


def _tile_data(layer: dict[str, Any]) -> Element:
    def text(data: str | list[int]) -> str:
        return data if isinstance(data, str) else ",".join(map(_text, data))

    encoding, compression = layer.get("encoding", "csv"), layer.get("compression", "")
    node = Element("data", encoding=encoding, compression=compression)
    node.text = text(layer.get("data", ""))
    for chunk in layer.get("chunks", ()):
        node.append(element("chunk", chunk))
        node[-1].text = text(chunk["data"])
    return node


def _shapes(source: dict[str, Any]) -> list[Element]:
    shapes = [Element(shape) for shape in ("ellipse", "point") if source.get(shape)]
    for shape in ("polygon", "polyline"):
        if shape in source:
            points = " ".join(f"{point['x']},{point['y']}" for point in source[shape])
            shapes.append(Element(shape, points=points))
    return shapes


def _properties(source: list[dict[str, Any]] | dict[str, Any]) -> Element:
    """A table by name is a class's members, or any properties from before Tiled 1.2."""
    if isinstance(source, dict):
        source = [{"name": name, "value": value} for name, value in source.items()]
    node = Element("properties")
    node.extend([_property(entry) for entry in source])
    return node


def _property(entry: dict[str, Any]) -> Element:
    value = entry["value"]
    kind = entry.get("type") or _PROPERTY_TYPES.get(type(value), "string")
    node = Element("property", name=entry.get("name", ""), type=kind)
    if isinstance(value, dict):
        node.append(_properties(value))
    elif isinstance(value, list):
        items = (item if isinstance(item, dict) else {"value": item} for item in value)
        node.extend([_property(item) for item in items])
    else:
        node.set("value", str(value).lower() if isinstance(value, bool) else _text(value))
    return node
