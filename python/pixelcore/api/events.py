from dataclasses import dataclass, field

from pixelcore.api.handles.body import Body
from pixelcore.api.handles.character import Character
from pixelcore.api.handles.joint import Joint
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
    # Not compared, so that an event still equals one that pixelcore 0.1 gave for the same thing.
    material: str | None = field(default=None, kw_only=True, compare=False)
    radius: float | None = field(default=None, kw_only=True, compare=False)
    joint: Joint | None = field(default=None, kw_only=True)
    character: Character | None = field(default=None, kw_only=True)


def event_of(session: Session, tick: int, happening: Happening) -> Event:
    bodies = None if happening.bodies is None else tuple(Body(session, b) for b in happening.bodies)
    joint = None if happening.joint is None else Joint(session, happening.joint)
    character = None if happening.character is None else Character(session, happening.character)
    return Event(
        happening.kind,
        tick,
        bodies,
        happening.point,
        happening.speed,
        happening.reason,
        material=happening.material,
        radius=happening.radius,
        joint=joint,
        character=character,
    )
