from dataclasses import dataclass

from pixelcore.api.handles.body import Body
from pixelcore.core.checks import Point
from pixelcore.core.events import Happening
from pixelcore.runtime.session import Session


@dataclass(frozen=True)
class Event:
    """Something that happened in the tick that brought `World.tick` to `tick`.

    A field that its kind does not use is `None`.
    """

    kind: str
    tick: int
    bodies: tuple[Body, ...] | None
    point: Point | None
    speed: float | None
    reason: str | None


def event_of(session: Session, tick: int, happening: Happening) -> Event:
    kind, ids, point, speed, reason = happening
    bodies = None if ids is None else tuple(Body(session, id_) for id_ in ids)
    return Event(kind, tick, bodies, point, speed, reason)
