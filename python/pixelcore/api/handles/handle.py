"""What all handles share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, NoReturn, Self

from pixelcore.core import checks
from pixelcore.core.ids import GONE
from pixelcore.errors import BadTypeError, BadValueError, DeadHandleError
from pixelcore.runtime.session import Session
from pixelcore.runtime.simulation import Simulation


class Handle:
    """An id in a world. Two handles on one thing are equal.

    A handle on a thing from a dropped future stays dead, even when a new thing is given its id.
    """

    __slots__ = ("_branch", "_id", "_session")

    # The name of the part that gives out ids of this kind.
    _part: ClassVar[str]

    def __init__(self, session: Session, id_: int) -> None:
        self._session, self._id = session, id_
        with session as sim:
            self._branch = self._present_branch(sim)

    @property
    def id(self) -> int:
        return self._id

    @property
    def alive(self) -> bool:
        """Whether the thing exists, in the window or outside it."""
        with self._session as sim:
            return self._branch == self._present_branch(sim) and (
                self._exists(sim) or sim.outside.has(self._part, self._id)
            )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Handle) or type(other) is not type(self):
            return NotImplemented
        return (other._session, other._id, other._branch) == (self._session, self._id, self._branch)

    def __hash__(self) -> int:
        return hash(self._id)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._id}>"

    def __copy__(self) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise BadTypeError(
            f"{self!r} belongs to its world, and cannot be pickled or deep-copied;"
            " keep its id, which is the same in a copy of the world"
        )

    def _exists(self, sim: Simulation) -> bool:
        raise NotImplementedError

    def _present_branch(self, sim: Simulation) -> int:
        ids = sim.parts[self._part].ids
        assert ids
        return ids.branch_of(self._id)

    @contextmanager
    def _living(self) -> Iterator[Simulation]:
        with self._session as sim:
            if self._branch != self._present_branch(sim) or not self._exists(sim):
                if self.alive:
                    raise BadValueError(
                        f"{self._name} is outside the window; focus on it to load it"
                    )
                self._refuse_dead()
            yield sim

    @property
    def _name(self) -> str:
        return f"{type(self).__name__.lower()} {self._id}"

    def _refuse_dead(self) -> NoReturn:
        raise DeadHandleError(f"{self._name} was removed, destroyed or rewound away; check .alive")


def require_of(session: Session, name: str, handle: Handle) -> None:
    if handle._session is not session:
        raise BadValueError(f"{name} is {handle!r} of another world")


def id_in(session: Session, name: str, handle: Any, kind: type[Handle]) -> int:
    """Checks a user's handle. A dead one gives `GONE`, since its id may be another's by now."""
    if not isinstance(handle, kind):
        raise BadTypeError(f"{name} must be a {kind.__name__}, not {checks.shown(handle)}")
    require_of(session, name, handle)
    return handle.id if handle.alive else GONE
