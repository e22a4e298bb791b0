"""The tool that joins bodies to each other, or to the world."""

import cmath
import math
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely

from pixelcore.api.handles.body import Body
from pixelcore.api.handles.joint import Joint
from pixelcore.api.joint_kinds import AnyKind, Hinge, Motor, Rope, Spring, Weld
from pixelcore.core.checks import Point
from pixelcore.core.regions import Circle
from pixelcore.errors import BadValueError
from pixelcore.viewer.drawing import ACCENT, Shape, ring, strokes
from pixelcore.viewer.panel import Button, Section, choices, note
from pixelcore.viewer.steps import following, stepped
from pixelcore.viewer.tools.tool import OUTLINE, Tool

KINDS = {
    "hinge": "Click a body to pin it to the world, or drag from it to another body",
    "motor": "A hinge that turns. Click a body, or drag to another. A click on a motor reverses it",
    "rope": "Drag from a body to another, or to any point of the world",
    "spring": "Drag from a body to another, or to any point of the world",
    "weld": "Click a body to fix it to the world, or drag from it to another body",
}
_SPEEDS = (-12, -8, -5, -3, -2, -1, 1, 2, 3, 5, 8, 12)  # In radians a second.
# Cells within which the pointer is on a body or a joint, and within which it takes a body's middle.
_NEAR, _SNAP = 2, 3


class _End(NamedTuple):
    """A point that goes with its body while the user drags. With no body, it is of the world."""

    body: Body | None
    offset: complex

    @staticmethod
    def on(body: Body | None, point: Point) -> "_End":
        if not body:
            return _End(None, complex(*point))
        return _End(body, (complex(*point) - complex(*body.position)) / cmath.rect(1, body.angle))

    @property
    def is_lost(self) -> bool:
        return self.body is not None and not (self.body.alive and self.body.loaded)

    @property
    def point(self) -> Point:
        body, point = self
        if body:
            point = complex(*body.position) + point * cmath.rect(1, body.angle)
        return point.real, point.imag


class Join(Tool):
    label, key, hint = "Join", "j", "Hinges, motors, ropes, springs and welds"
    kind, _speed = "hinge", 3
    _start: _End | None = None
    _pressed_at: Point = (0, 0)

    def next_kind(self) -> None:
        self.kind = following(KINDS, self.kind)

    def press(self) -> None:
        joint = self._pointed_joint() if self.kind == "motor" else None
        if joint and (motor := joint.motor):
            with self._sandbox.editing():
                joint.motor = Motor(-motor.speed, motor.max_force)
            self._stage.say("The motor now turns the other way")
        else:
            self._start, self._pressed_at = self._pointed_end(), self._camera.pointed

    def release(self) -> None:
        start, self._start = self._start, None
        if not start:
            return
        if start.is_lost:
            raise BadValueError("That body has gone")
        is_tie = self.kind in ("rope", "spring")
        a, b, kind = self._tie(start) if is_tie else self._pin(start)
        with self._sandbox.editing() as world:
            world.join(a, b, kind, collide=is_tie)
        self._stage.say(f"A {self.kind} {'between two bodies' if b else 'to the world'}")

    def cancel(self) -> None:
        self._start = None

    def press_right(self) -> bool:
        if joint := self._pointed_joint():
            with self._sandbox.editing():
                joint.remove()
        return joint is not None

    def note(self) -> str:
        return KINDS[self.kind]

    def sections(self) -> list[Section]:
        kinds = choices(self, "kind", *((kind.title(), kind, hint) for kind, hint in KINDS.items()))
        sections = [Section("Joints", 3, kinds, 24)]
        if self.kind == "motor":
            way = "clockwise" if self._speed > 0 else "anticlockwise"
            speeds = [
                Button("-", partial(self._change_speed, -1)),
                Button(f"{abs(self._speed)} rad/s {way}", span=6, centred=True),
                Button("+", partial(self._change_speed, 1)),
            ]
            sections.append(Section("A new motor turns at", 8, speeds))
        return [*sections, note("A right click removes a joint. Pause to join what would fall.")]

    def shapes(self) -> list[Shape]:
        camera, scale, shapes = self._camera, self._stage.scale, []
        ends = [self._pointed_end()] if self._stage.pointed_at else []
        if self._start and not self._start.is_lost:
            ends.append(self._start)
        places = [camera.on_screen(*end.point) for end in ends]
        for end, place in zip(ends, places, strict=True):
            shapes.append(ring(*place, 5 * scale, 1.5 * scale, ACCENT if end.body else OUTLINE))
        if len(places) == 2:
            shapes.append(strokes(places[0], places[1], 1.5 * scale, ACCENT))
        return shapes

    def _change_speed(self, steps: int) -> None:
        self._speed = stepped(_SPEEDS, self._speed, steps)

    def _tie(self, start: _End) -> tuple[Body, Body | None, AnyKind]:
        end = self._pointed_end(start.body)
        a, b = (start, end) if start.body else (end, start)  # Only `b` may be the world.
        if not a.body or self._is_click:
            raise BadValueError(f"For a {self.kind}, drag between a body and somewhere else")
        return a.body, b.body, (Rope if self.kind == "rope" else Spring)(a.point, b.point)

    def _pin(self, start: _End) -> tuple[Body, Body | None, AnyKind]:
        """A click joins the bodies that meet there. A drag joins those at its two ends."""
        at = start.point
        others = self._bodies_near(at if self._is_click else self._camera.pointed, start.body)
        if not (bodies := [start.body, *others] if start.body else others[:1]):
            raise BadValueError(f"A {self.kind} needs a body. Loosen makes one of a painted shape")
        motor = Motor(self._speed) if self.kind == "motor" else None
        kind = Weld(at) if self.kind == "weld" else Hinge(at, motor=motor)
        return bodies[0], next(iter(bodies[1:]), None), kind

    @property
    def _is_click(self) -> bool:
        return math.dist(self._pressed_at, self._camera.pointed) <= _NEAR

    def _pointed_end(self, but: Body | None = None) -> _End:
        """Near a body's centre of mass it is that centre, so that a wheel runs true."""
        point = self._camera.pointed
        body = next(iter(self._bodies_near(point, but)), None)
        if body and math.dist(point, body.center_of_mass) <= _SNAP:
            point = body.center_of_mass
        return _End.on(body, point)

    def _bodies_near(self, point: Point, but: Body | None) -> list[Body]:
        """Those right under it come first, and then the lightest, as a wheel is on a cart."""
        world = self._sandbox.world
        under, near = (world.bodies_in(Circle(*point, radius)) for radius in (0.75, _NEAR))
        others = (body for body in near if body != but)
        return sorted(others, key=lambda body: (body not in under, body.mass))

    def _pointed_joint(self) -> Joint | None:
        joints, pointer = self._sandbox.inspector.joints(), shapely.Point(self._camera.pointed)
        distances = np.ravel(shapely.distance(shapely.linestrings(joints.ends), pointer))
        if not len(distances) or distances.min() > _SNAP:
            return None
        return self._sandbox.world.find(Joint, int(joints.ids[distances.argmin()]))
