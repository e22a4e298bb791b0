"""What all handles share."""

from collections.abc import Iterator
from contextlib import contextmanager

from pixelcore.errors import DeadHandleError
from pixelcore.session import Session
from pixelcore.simulation import Simulation


class Handle:
    """An id in a world. Two handles on one thing are equal."""

    __slots__ = ("_id", "_session")

    def __init__(self, session: Session, id_: int) -> None:
        self._session, self._id = session, id_

    @property
    def id(self) -> int:
        return self._id

    @property
    def alive(self) -> bool:
        with self._session as sim:
            return self._exists(sim)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Handle) or type(other) is not type(self):
            return NotImplemented
        return other._session is self._session and other._id == self._id

    def __hash__(self) -> int:
        return hash(self._id)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._id}>"

    def _exists(self, sim: Simulation) -> bool:
        raise NotImplementedError

    @contextmanager
    def _living(self) -> Iterator[Simulation]:
        with self._session as sim:
            if not self.alive:
                kind = type(self).__name__.lower()
                raise DeadHandleError(f"{kind} {self._id} was removed or destroyed; check .alive")
            yield sim
