"""Running a world, and taking it back and forth."""

from typing import Any

from pixelcore.api.events import Event, event_of
from pixelcore.core import checks
from pixelcore.errors import BadTypeError
from pixelcore.runtime.history.record import Moment
from pixelcore.runtime.history.snapshot import Snapshot
from pixelcore.runtime.session import Session


def step(session: Session, ticks: Any) -> list[Event]:
    happenings = session.step(checks.integer("ticks", ticks, 0))
    return [event_of(session, tick, happening) for tick, happening in happenings]


def tick(session: Session) -> int:
    with session as sim:
        return sim.tick


def reach(session: Session) -> range:
    with session:
        return session.timeline.reach


def moment(session: Session) -> Moment:
    return session.moment()


def rewind(session: Session, ticks: Any) -> None:
    ticks = checks.integer("ticks", ticks, 0)
    with session as sim:
        if ticks:
            session.seek(sim.tick - ticks)


def seek(session: Session, target: Any) -> None:
    session.seek(target if isinstance(target, Moment) else checks.integer("tick", target))


def restore(session: Session, snapshot: Any) -> None:
    if not isinstance(snapshot, Snapshot):
        raise BadTypeError(f"expected what snapshot() gives, not {checks.shown(snapshot)}")
    session.restore(snapshot)
