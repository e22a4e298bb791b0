"""The record that says what kind of world a file holds, and which other records it has."""

from dataclasses import dataclass
from typing import Any

from pixelcore.core.checks import MAX_CELLS, MAX_SIDE
from pixelcore.core.forms import FLAG, TEXT, Form, ListOf, Maybe, Record, one_of, require, whole
from pixelcore.core.grid.grid import SEED
from pixelcore.core.grid.moves import CHUNK
from pixelcore.core.settings import FLUIDS, PHYSICS
from pixelcore.runtime.storage import blobs, trees
from pixelcore.runtime.storage.database import Database

USERS_GENERATOR = 0


@dataclass(frozen=True, kw_only=True)
class Header:
    width: int
    height: int
    seed: int
    physics: str | None
    fluids: str
    collapse: bool
    # None in a bounded world, else the built-in generator's version or USERS_GENERATOR.
    generator: int | None
    # New at each save, so that a writer notices another's.
    stamp: str
    parts: list[str]

    def write(self, file: Database) -> None:
        write_tree(file, "world", _FORM.stored(self))

    @staticmethod
    def read(file: Database) -> "Header":
        _FORM.check("world", fields := read_tree(file, "world"))
        header: Header = _FORM.rebuilt(fields)
        require("the window's size", header.width * header.height <= MAX_CELLS)
        if header.generator is not None:
            require("the window's size", header.width % CHUNK == header.height % CHUNK == 0)
        return header


_FORM = Record(
    Header,
    width=whole(1, MAX_SIDE),
    height=whole(1, MAX_SIDE),
    seed=SEED,
    physics=Maybe(one_of(PHYSICS)),
    fluids=one_of(FLUIDS).by_default("simple"),
    collapse=FLAG.by_default(True),
    generator=Maybe(whole(0, 2**31)),
    stamp=TEXT,
    parts=ListOf(Form(lambda name: isinstance(name, str) and name.isidentifier())),
)


def write_tree(file: Database, name: str, tree: Any) -> None:
    file.put_record(name, blobs.pack(name, trees.encode(tree)))


def read_tree(file: Database, name: str) -> Any:
    return trees.decode(name, blobs.unpack(name, file.record(name)))
