"""Running a world, and taking it back and forth."""

from typing import Any

from pixelcore.api.events import Event, event_of
from pixelcore.core import checks
from pixelcore.core.grid import blocks
from pixelcore.core.settings import checked_seed
from pixelcore.errors import BadTypeError, BadValueError
from pixelcore.runtime.commands import cells
from pixelcore.runtime.history.record import Moment
from pixelcore.runtime.history.snapshot import Snapshot
from pixelcore.runtime.interrupts import DeferredInterrupt
from pixelcore.runtime.session import Session
from pixelcore.systems.cues.watcher import KINDS


def step(session: Session, ticks: Any) -> list[Event]:
    happenings = session.step(checks.integer("ticks", ticks, 0))
    return [event_of(session, tick, happening) for tick, happening in happenings]


def watch(session: Session, kinds: tuple[Any, ...]) -> None:
    chosen = frozenset(checks.choice("kind of event", kind, KINDS) for kind in kinds)
    with session as sim, sim.parts.changing_work(sim.watcher):
        sim.watcher.kinds = chosen


def data(session: Session) -> dict[str, Any]:
    with session as sim:
        return sim.data.values


def set_data(session: Session, values: Any) -> None:
    with session as sim:
        sim.data.assign(values)


def tick(session: Session) -> int:
    with session as sim:
        return sim.tick


def reach(session: Session) -> range:
    with session:
        return session.reach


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


def reset(session: Session, ids: Any, seed: Any) -> None:
    block = None if ids is None else blocks.checked_ids("ids", ids, session.materials)
    with session as sim, DeferredInterrupt():
        if sim.settings.streamed:
            raise BadValueError(
                "an endless world cannot be reset; make another with World.infinite"
            )
        if block is not None and block.shape != (shape := (sim.grid.height, sim.grid.width)):
            raise BadValueError(f"ids must have the world's shape, {shape}, not {block.shape}")
        session.clear(sim.grid.seed if seed is None else checked_seed(seed))
        if block is not None:
            session.submit(cells.write, 0, 0, block)


def reseed(session: Session, seed: Any) -> None:
    session.submit(cells.reseed, checked_seed(seed))
