"""What a file holds, found by reading all of it. It may be in use, and is not changed."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from pixelcore.materials import Materials
from pixelcore.regions import Rect
from pixelcore.storage import shapes
from pixelcore.storage.expect import COUNT, check, require
from pixelcore.storage.header import Header, read_tree
from pixelcore.storage.loading import SavedWorld
from pixelcore.storage.palette import Palette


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
        palette = Palette(saved.materials, saved.materials)
        parts = {name: read_tree(file, f"state/{name}") for name in saved.header.parts}
        require("the list of records", {"tick", "outside"} <= parts.keys())
        check("tick", parts["tick"], COUNT)
        check("outside", parts["outside"], shapes.OUTSIDE)
        saved.check_index(parts["outside"]["digest"])
        inside = sum(1 for _ in saved.inside(palette))
        outside = sum(1 for _ in saved.outside(palette))
    return Summary(saved.header, saved.window, saved.materials, parts["tick"], inside, outside)
