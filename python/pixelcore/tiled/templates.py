"""Fills in what an object takes from its template."""

from pathlib import Path
from xml.etree.ElementTree import Element

from pixelcore.tiled import documents
from pixelcore.tiled.documents import within
from pixelcore.tiled.tilesets import Numbering, Shelf


class Templates:
    def __init__(self, folder: Path, numbering: Numbering, shelf: Shelf) -> None:
        """The folder and the numbering are the map's."""
        self._folder, self._numbering, self._shelf = folder, numbering, shelf
        self._by_name: dict[str, tuple[Element, Numbering]] = {}

    def applied(self, node: Element) -> tuple[Element, Numbering]:
        """The whole object, and the numbering that its gid belongs to."""
        if not (name := node.get("template")):
            return node, self._numbering
        if name not in self._by_name:
            self._by_name[name] = self._read(self._folder / name)
        template, numbering = self._by_name[name]
        whole = Element("object", template.attrib | node.attrib)
        del whole.attrib["template"]
        # A later property replaces an earlier one, and the parser takes the first shape.
        whole.extend([*template.iterfind("properties"), *node])
        whole.extend([shape for shape in template if shape.tag != "properties"])
        return whole, self._numbering if "gid" in node.attrib else numbering

    def _read(self, path: Path) -> tuple[Element, Numbering]:
        with within(f"template {path}"):
            root = documents.read(path, "template")
            template = root.find("object")
            if template is None:
                raise KeyError("object")
            template.attrib.pop("id", None)
            return template, Numbering(root, path.parent, self._shelf)
