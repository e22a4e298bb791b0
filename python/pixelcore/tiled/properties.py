"""The custom properties of a layer, a tile or an object, as values that JSON can hold."""

from typing import Any
from xml.etree.ElementTree import Element, SubElement

from pytiled_parser.parsers.tmx import properties as parser

from pixelcore.core import checks
from pixelcore.errors import BadValueError

Properties = dict[str, Any]

# Any other type stays the text that was written, colours and files too. An object is its id.
_PARSED_AS = {"int": "int", "object": "int", "float": "float", "bool": "bool"}


def properties_of(owner: Element) -> Properties:
    return {entry.attrib["name"]: _value(entry) for entry in owner.iterfind("properties/property")}


def material_in(properties: Properties) -> str | None:
    """An empty one counts as not set, since Tiled gives a new property that value."""
    name = properties.get("material", "")
    if not isinstance(name, str):
        raise BadValueError(f"the property material must be a name, not {checks.shown(name)}")
    return name.strip().casefold() or None


def _value(entry: Element) -> Any:
    kind = entry.get("type", "string")
    if kind == "class":
        return properties_of(entry)
    if kind == "list":
        return [_value(item) for item in entry]
    alone, text = Element("properties"), entry.get("value", entry.text or "")
    SubElement(alone, "property", name="", type=_PARSED_AS.get(kind, "string"), value=text)
    return parser.parse(alone)[""]
