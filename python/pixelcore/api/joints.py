"""Making and listing joints."""

from typing import Any

from pixelcore.api.handles.body import Body
from pixelcore.api.handles.handle import id_in
from pixelcore.api.handles.joint import Joint, drive_of
from pixelcore.api.joint_kinds import Hinge, Rope, Slider, Spring, Weld, Wheel
from pixelcore.core import checks
from pixelcore.errors import BadTypeError, BadValueError
from pixelcore.runtime.commands import joints
from pixelcore.runtime.session import Session
from pixelcore.systems.joints.links import MAX_FORCE
from pixelcore.systems.joints.making import Request
from pixelcore.systems.physics.joints import JointKind

_KINDS = {
    Hinge: JointKind.HINGE,
    Weld: JointKind.WELD,
    Slider: JointKind.SLIDER,
    Wheel: JointKind.WHEEL,
    Spring: JointKind.SPRING,
    Rope: JointKind.ROPE,
}


def join(session: Session, a: Any, b: Any, kind: Any, collide: Any, **breaking: Any) -> Joint:
    if type(kind) not in _KINDS:
        names = ", ".join(each.__name__ for each in _KINDS)
        raise BadTypeError(f"kind must be one of {names}, not {checks.shown(kind)}")
    fields = vars(kind) | {"motor": drive_of(getattr(kind, "motor", None))}
    limits = {name: _breaking_limit(name, value) for name, value in breaking.items()}
    request = Request(
        _KINDS[type(kind)], **fields | limits, collide=checks.flag("collide", collide)
    )
    with session:
        first, second = _loaded(session, "a", a), None if b is None else _loaded(session, "b", b)
        if first == second:
            raise BadValueError(f"a joint needs two different bodies, and was given {a!r} twice")
        return Joint(session, session.submit(joints.add, first, second, request))


def all_joints(session: Session) -> list[Joint]:
    with session as sim:
        return [Joint(session, joint) for joint in sim.joints.table.ids]


def _loaded(session: Session, name: str, body: Any) -> int:
    id_in(session, name, body, Body)
    with body._living():
        return int(body.id)


def _breaking_limit(name: str, value: Any) -> float | None:
    if value is None:
        return None
    if not (limit := checks.number(name, value, 0, MAX_FORCE)):
        raise BadValueError(f"{name} must be above 0; leave it out for a joint that never breaks")
    return limit
