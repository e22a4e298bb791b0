"""What a file holds, found by reading all of it. It may be in use, and is not changed."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from pixelcore.core.forms import COUNT, check, require
from pixelcore.core.materials import Materials
from pixelcore.core.regions import Rect
from pixelcore.runtime.storage import shapes
from pixelcore.runtime.storage.header import Header, read_tree
from pixelcore.runtime.storage.loading import SavedWorld
from pixelcore.runtime.storage.material_map import MaterialMap


@dataclass(frozen=True)
class Summary:
    header: Header
    window: Rect
    materials: Materials
    tick: int
    chunks_inside: int
    chunks_outside: int


def summarize(path: Path) -> Summary:
    saved = SavedWorld(path, to_play=False)
    with closing(saved.file) as file, file.errors("read"):
        material_map = MaterialMap(saved.materials, saved.materials)
        parts = {name: read_tree(file, f"state/{name}") for name in saved.header.parts}
        require("the list of records", {"tick", "outside"} <= parts.keys())
        check("tick", parts["tick"], COUNT)
        check("outside", parts["outside"], shapes.OUTSIDE)
        saved.check_index(parts["outside"]["digest"])
        inside = sum(1 for _ in saved.inside(material_map))
        outside = sum(1 for _ in saved.outside(material_map))
    return Summary(saved.header, saved.window, saved.materials, parts["tick"], inside, outside)
