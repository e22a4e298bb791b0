"""What a file holds, found by reading all of it. It may be in use, and is not changed."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from pixelcore.core.grid.moves import corners
from pixelcore.core.materials import Materials
from pixelcore.core.regions import Rect
from pixelcore.core.settings import Options
from pixelcore.runtime.origins import loaded
from pixelcore.runtime.storage.header import Header
from pixelcore.runtime.storage.loading import SavedWorld


@dataclass(frozen=True, kw_only=True)
class Summary:
    version: int
    header: Header
    window: Rect
    materials: Materials
    tick: int
    chunks_inside: int
    chunks_outside: int


def summarize(path: Path) -> Summary:
    saved = SavedWorld(path, to_play=False)
    with closing(saved.file) as file, file.errors("read"):
        sim, reader = loaded(saved, Options(physics=None))
        return Summary(
            version=saved.version,
            header=saved.header,
            window=saved.window,
            materials=saved.materials,
            tick=sim.tick,
            chunks_inside=len(corners(saved.window)),
            chunks_outside=sum(1 for _ in saved.outside(reader)),
        )
