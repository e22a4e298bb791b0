"""Bodies that run into a character: the twin of cpp/characters/blows.cpp."""

from pixelcore.core.checks import Point
from pixelcore.core.grid.characters import CELL, SPEED_UNIT
from pixelcore.reference.core.cells import toward_zero
from pixelcore.reference.systems.bodies.body_arrays import DYNAMIC, Box
from pixelcore.reference.systems.characters.crowd import IMPACT_SPEED, Body, whole
from pixelcore.reference.systems.characters.frame import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    Way,
    X,
    Y,
    middle_of,
    sign_of,
)
from pixelcore.reference.systems.characters.turn import Turn

_QUIET_TICKS = 15  # One body gives no second event until it has left for so long.
_BOUNCE = 0.25
_GLANCE = 0.5  # The share of a blow on its head that sends the body aside.


def meet_bodies(turn: Turn, overlaps: dict[int, Box]) -> None:
    for id_, cells in overlaps.items():
        _meet(turn, turn.crowd.by_id[id_], cells, is_alone=len(overlaps) == 1)
    for body in turn.crowd.fast:
        if body.id != turn.carrier and body.id not in overlaps:
            _meet_in_passing(turn, body)


def _meet(turn: Turn, body: Body, cells: Box, *, is_alone: bool) -> None:
    frame, point = turn.frame, middle_of(cells)
    velocity = body.velocity_at(point)
    depths = {
        UP: frame.end(Y) - cells.top * CELL,
        LEFT: frame.end(X) - cells.left * CELL,
        RIGHT: cells.right * CELL - frame.corner[X],
        DOWN: cells.bottom * CELL - frame.corner[Y],
    }
    # The body came in by the side where its speed best explains how deep it is.
    way = min(depths, key=lambda side: depths[side] - side.sign * velocity[side.axis])
    if body.id == turn.carrier:
        return
    lifts = way == UP and (turn.on_ground or body.kind != DYNAMIC)
    if not lifts and not _was_inside(turn, body, velocity):
        _strike(turn, body, point, way)

    # A small body on the move gives way, or passes through. Any other moves the character. Slow
    # ones that come together are a heap, which must not close round it.
    moves = body.awake and (is_alone or max(map(abs, velocity)) >= IMPACT_SPEED)
    area = turn.size[X] * turn.size[Y]
    is_small = body.is_free and moves and body.width * body.height <= area
    inward = way.sign * velocity[way.axis]
    if way == UP:
        is_leant_on = inward > -IMPACT_SPEED and depths[way] <= max(turn.step_height, 1) * CELL
    else:
        is_leant_on = way.axis == X and abs(inward) < IMPACT_SPEED and depths[way] <= CELL
    if is_small and not is_leant_on:
        turn.senses.passing.append(body.id)
    else:
        turn.shove = velocity


def _meet_in_passing(turn: Turn, body: Body) -> None:
    """For a body so fast that it may have crossed the whole box since the last tick."""
    velocity = body.velocity
    axis = Y if abs(velocity[Y]) > abs(velocity[X]) else X
    cells = abs(velocity[axis]) // CELL
    if cells <= turn.size[axis] or _was_inside(turn, body, velocity):
        return
    for n in range(1, cells):
        box = _shifted(turn.frame.cells(), *(toward_zero(v * n, cells * CELL) for v in velocity))
        if turn.senses.shows(body, box):
            point = middle_of(box.within(body.bounds))
            _strike(turn, body, point, Way(axis, sign_of(velocity[axis])))
            return


def _was_inside(turn: Turn, body: Body, velocity: list[int]) -> bool:
    """Whether it was well inside the box a tick ago, as one that the character throws is."""
    inner = turn.frame.cells().grown(*(-(side > 2) for side in turn.size))
    crossed = (sign_of(speed) * -(-abs(speed) // CELL) for speed in velocity)
    return turn.senses.shows(body, _shifted(inner, *crossed))


def _strike(turn: Turn, body: Body, point: Point, way: Way) -> None:
    crowd, (axis, sign), box = turn.crowd, way, turn.frame.cells()
    speed = sign * crowd.speed_to_come(body, point, axis)
    closing = speed - sign * turn.velocity[axis]
    if speed <= 0 or closing <= 0:
        return
    is_hard = min(closing, 2 * speed) >= IMPACT_SPEED
    if is_hard and body.id != turn.struck_by:
        x, y = min(max(point[X], box.left), box.right), min(max(point[Y], box.top), box.bottom)
        crowd.strikes.append((turn.id, body.id, x, y, closing / SPEED_UNIT))
        turn.struck_by = body.id
    if body.id == turn.struck_by:
        turn.struck_ticks = _QUIET_TICKS
    if not body.is_free:
        turn.velocity[axis] += sign * closing
        return
    change = (1 + _BOUNCE * is_hard) * (closing / SPEED_UNIT)
    impulse = change / (1 / turn.mass + body.yield_at(point, axis))
    turn.velocity[axis] += sign * whole(impulse / turn.mass * SPEED_UNIT)
    crowd.kick(body, point, axis, -sign * impulse)
    if way == DOWN:
        side = -1 if body.motion[X] < middle_of(box)[X] else 1
        crowd.kick(body, (body.motion[X], body.motion[Y]), X, side * _GLANCE * impulse)


def _shifted(box: Box, x: int, y: int) -> Box:
    return Box(box.left + x, box.top + y, box.right + x, box.bottom + y)
