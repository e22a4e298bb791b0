"""The SQLite file, and its errors in our words.

A writer holds a `WriterLock`, and keeps a transaction open, for as long as it owns the file. That
shuts out other writers, in this process too, and lets readers in. A connection belongs to the
process that made it: a forked child may neither use it nor close it.
"""

import ctypes
import os
import sqlite3
import weakref
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from pixelcore.core.grid.moves import Corner
from pixelcore.core.state import VERSION
from pixelcore.errors import (
    DamagedFileError,
    DamageError,
    FileError,
    MissingFileError,
    UnknownStateError,
)
from pixelcore.runtime.storage.blobs import Blob
from pixelcore.runtime.storage.lock import IN_USE, WriterLock

APPLICATION_ID = int.from_bytes(b"PXLW", "big")
_SCHEMA = (
    "CREATE TABLE records (name TEXT PRIMARY KEY, digest INTEGER, data BLOB)",
    "CREATE TABLE chunks (x INTEGER, y INTEGER, digest INTEGER, data BLOB)",
    "CREATE INDEX places ON chunks (x, y, digest)",
)
_BUSY_MILLISECONDS = 10_000
_CAUSES = {
    sqlite3.SQLITE_BUSY: IN_USE,
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk reported an error, or a size limit was reached",
    sqlite3.SQLITE_READONLY: "it or its folder is read-only, or it has been moved",
    sqlite3.SQLITE_CANTOPEN: "permission is denied, or the path is not usable",
}


class ForeignFileError(DamagedFileError):
    """The file is not a world that this version can read, so it must never be written over."""


class Database:
    def __init__(self, name: str, address: str) -> None:
        self.name = name
        self._process = os.getpid()
        # It holds the lock while this is the file's writer. The finalizer must not refer to `self`.
        self._locks: list[WriterLock] = []
        self._identity: os.stat_result | None = None
        with self.errors("open"):
            self._db = sqlite3.connect(
                address,
                timeout=_BUSY_MILLISECONDS / 1000,
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
        self.close = weakref.finalize(self, _let_go, self._process, self._db, self._locks)

    @staticmethod
    def create(path: Path | None, name: str) -> "Database":
        """With no path, the file is temporary: it has no name, and goes with the process."""
        database = Database(name, address_of(path) if path else "")
        with database.closed_on_error(), database.writing():
            for statement in _SCHEMA:
                database._db.execute(statement)
            database._db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            database.upgrade()
        return database

    @staticmethod
    def open(path: Path) -> "Database":
        """Starts to read one completed save, after undoing any that a crash left unfinished."""
        _refuse_foreign(path)
        database = Database(str(path), f"{address_of(path)}?mode=rw")
        with database.closed_on_error(), database.errors("open"):
            run = database._db.execute
            for setting in (
                "trusted_schema=0",
                "cell_size_check=1",
                "fullfsync=1",
                "synchronous=3",
            ):
                run(f"PRAGMA {setting}")
            run("BEGIN")
            schema = {sql for (sql,) in run("SELECT sql FROM sqlite_master") if sql}
            database._check_kind()
            if schema != set(_SCHEMA):
                raise DamageError("its tables are not those of a world")
            database._identity = status = path.stat()
            if status.st_size < database._pragma("page_count") * database._pragma("page_size"):
                raise DamageError("it is truncated")
        return database

    def is_at(self, path: Path) -> bool:
        """An open file outlives its name, when it is deleted or replaced."""
        return bool(
            self._identity and path.exists() and os.path.samestat(self._identity, path.stat())
        )

    def own(self) -> None:
        """Becomes the one writer, at once or not at all."""
        assert self._identity
        with self.errors("write"):
            self._locks.append(WriterLock(Path(self.name), self._identity))
            self._db.rollback()
            self._db.execute("PRAGMA busy_timeout = 0")
            try:
                self._db.execute("BEGIN IMMEDIATE")
            finally:
                self._db.execute(f"PRAGMA busy_timeout = {_BUSY_MILLISECONDS}")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All that the block writes becomes durable together, or none of it does."""
        self._require_own_process()
        try:
            with self.errors("write"):
                # A new transaction renews SQLite's lock, in case a backup has dropped it. Without
                # that, a reader would take this save's journal for a crashed one, and undo it.
                self._db.rollback()
                self._db.execute("BEGIN IMMEDIATE")
                yield
                self._db.commit()
        finally:
            # The outcome is settled. A lock that is not had now is taken by the next write.
            with suppress(sqlite3.Error):
                self._db.rollback()
                if self._locks:
                    self._db.execute("BEGIN IMMEDIATE")

    @property
    def version(self) -> int:
        return self._pragma("user_version")

    def upgrade(self) -> None:
        """Marks the file as of today's version, in the transaction that makes it so."""
        if self.version != VERSION:
            self._db.execute(f"PRAGMA user_version = {VERSION}")

    def record(self, name: str) -> Blob:
        for row in self._rows("SELECT digest, data FROM records WHERE name = ?", name):
            return Blob._make(row)
        raise DamageError(f"the record {name!r} is missing")

    def put_record(self, name: str, blob: Blob) -> None:
        unchanged = "SELECT 1 FROM records WHERE name = ? AND digest = ?"
        if not self._db.execute(unchanged, (name, blob.digest)).fetchone():
            self._db.execute("REPLACE INTO records VALUES (?, ?, ?)", (name, *blob))

    def keep_records(self, names: Collection[str]) -> None:
        """Deletes all others."""
        for (name,) in self._db.execute("SELECT name FROM records").fetchall():
            if name not in names:
                self._db.execute("DELETE FROM records WHERE name = ?", (name,))

    def chunk(self, corner: Corner) -> Blob | None:
        for row in self._rows("SELECT digest, data FROM chunks WHERE x = ? AND y = ?", *corner):
            return Blob._make(row)
        return None

    def chunks(self) -> Iterator[tuple[Corner, Blob]]:
        for x, y, digest, data in self._rows("SELECT x, y, digest, data FROM chunks"):
            yield _whole_numbers(x, y), Blob(digest, data)

    def digests(self) -> Iterator[tuple[Corner, int]]:
        """Reads only the index, which is also what `chunk` looks in."""
        for x, y, digest in self._rows("SELECT x, y, digest FROM chunks INDEXED BY places"):
            yield _whole_numbers(x, y), _whole_numbers(digest)[0]

    def put_chunks(self, chunks: Iterable[tuple[Corner, Blob]]) -> None:
        """Leaves alone those that the file already has."""
        run = self._db.execute
        for corner, blob in chunks:
            old = run("SELECT digest, rowid FROM chunks WHERE x = ? AND y = ?", corner).fetchone()
            if old is None:
                run("INSERT INTO chunks VALUES (?, ?, ?, ?)", (*corner, *blob))
            elif old[0] != blob.digest:
                run("UPDATE chunks SET digest = ?, data = ? WHERE rowid = ?", (*blob, old[1]))

    def drop_chunks(self, corners: Iterable[Corner]) -> None:
        self._db.executemany("DELETE FROM chunks WHERE x = ? AND y = ?", corners)

    @contextmanager
    def errors(self, action: str) -> Iterator[None]:
        self._require_own_process()
        try:
            yield
        except UnknownStateError as error:
            raise ForeignFileError(f"{self.name} was saved by a newer pixelcore: {error}") from None
        except DamageError as error:
            raise DamagedFileError(f"{self.name} is damaged: {error}") from None
        except (sqlite3.Error, UnicodeDecodeError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise _not_a_world(self.name) from None
            if code in _CAUSES:
                raise FileError(f"cannot {action} {self.name}: {_CAUSES[code]}") from error
            raise DamagedFileError(f"{self.name} is damaged or truncated: {error}") from None

    @contextmanager
    def closed_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def _require_own_process(self) -> None:
        if os.getpid() != self._process:
            raise FileError(
                f"cannot use {self.name}: it belongs to the process that this one was forked from."
                " Give a child an endless world as a pickle, or have it use World.open_copy"
            )

    def _rows(self, query: str, *values: object) -> Iterator[Any]:
        with self.errors("read"):
            # `yield from` would close the cursor, which fails once the connection is closed.
            for row in self._db.execute(query, values):  # noqa: UP028
                yield row

    def _pragma(self, name: str) -> int:
        return int(self._db.execute(f"PRAGMA {name}").fetchone()[0])

    def _check_kind(self) -> None:
        if self._pragma("application_id") != APPLICATION_ID:
            raise _not_a_world(self.name)
        version = self.version
        if version > VERSION:
            raise ForeignFileError(
                f"{self.name} was saved by a newer pixelcore, in format version {version};"
                f" this one reads up to version {VERSION}"
            )
        if version < 1:
            raise DamageError(f"there is no format version {version}")


def address_of(path: PurePath) -> str:
    """A URI with no host. SQLite refuses the one that `as_uri` gives for a network drive."""
    text = path.as_posix()
    return "file://" + quote(os.fsencode(text if text.startswith("/") else f"/{text}"), safe="/:")


def _let_go(process: int, connection: sqlite3.Connection, locks: list[WriterLock]) -> None:
    if os.getpid() != process:
        # Closing it here could undo a save of the parent's, so it is kept from ever being freed.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(connection))
        return
    connection.close()
    while locks:
        locks.pop().release()


def _refuse_foreign(path: Path) -> None:
    """Looks with no recovery, which would change another program's database."""
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        if os.path.exists(path):  # noqa: PTH110
            raise FileError(f"cannot open {path}: it is a folder or a device, not a file")
        lacking = "it" if os.path.isdir(path.parent) else f"the folder {path.parent}"  # noqa: PTH112
        raise MissingFileError(f"cannot open {path}: {lacking} does not exist")
    if not path.stat().st_size:
        raise DamagedFileError(f"{path} is empty, so it is not a pixelcore world")
    with closing(Database(str(path), f"{address_of(path)}?mode=ro&immutable=1")) as peek:
        try:
            with peek.errors("open"):
                peek._check_kind()
        except DamagedFileError as error:
            # In the middle of a save, a sound file can look damaged from here.
            if isinstance(error, ForeignFileError):
                raise


def _not_a_world(name: str) -> ForeignFileError:
    return ForeignFileError(f"{name} is not a pixelcore world, or its header is damaged")


def _whole_numbers(*values: Any) -> Any:
    if any(type(value) is not int for value in values):
        raise DamageError("the list of chunks is garbled")
    return values
