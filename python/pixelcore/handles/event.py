from dataclasses import dataclass

from pixelcore._checks import Point
from pixelcore.events import Happening
from pixelcore.session import Session


@dataclass(frozen=True)
class Event:
    """Something that happened in the tick that brought `World.tick` to `tick`.

    A field that its kind does not use is `None`.
    """

    kind: str
    tick: int
    bodies: tuple[int, ...] | None
    point: Point | None
    speed: float | None
    reason: str | None


def event_of(session: Session, tick: int, happening: Happening) -> Event:
    kind, bodies, point, speed, reason = happening
    return Event(kind, tick, bodies, point, speed, reason)
