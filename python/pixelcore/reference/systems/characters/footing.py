"""How a character stands on, rides and pushes things: the twin of cpp/characters/footing.cpp."""

from typing import NamedTuple

from pixelcore.core.checks import Point
from pixelcore.core.grid.characters import CELL, FASTEST, SPEED_UNIT
from pixelcore.core.units import GRAVITY, TICKS_PER_SECOND
from pixelcore.reference.systems.bodies.body_arrays import DYNAMIC, Box
from pixelcore.reference.systems.characters.crowd import IMPACT_SPEED, Body, whole
from pixelcore.reference.systems.characters.frame import AXES, DOWN, Way, X, Y, middle_of, sign_of
from pixelcore.reference.systems.characters.turn import FALL, Turn

_STRENGTH = 2  # Its hardest push, in its own weights.
_FRICTION = 0.6  # What it expects of a crate, so that even a slow pace moves one.
# It pushes harder by this share in each tick that a body lags, since others may lie behind that.
_STRAINING = 0.25
_MOST_STRAINING = 1 / 24  # In its own weights.
_SAG = 3  # It still weighs on a body this many cells under its middle.
_STANCE = 0, -1, 1, -2, 2  # The columns about its middle where it keeps a carrier.
_LONGEST_HOP = 8 * CELL  # A body that is put further away leaves it behind.
# A free body that changes its velocity by this much in a tick throws a rider of up to twice its
# own mass.
_JERK_ACROSS, _JERK_UP = 200 * SPEED_UNIT, 90 * SPEED_UNIT
_QUIVER = SPEED_UNIT // 2  # A body that turns more slowly under its feet does not move it.


class _Footing(NamedTuple):
    point: Point
    body: Body | None
    velocity: list[int]


def ride(turn: Turn) -> None:
    """A rider moves when its carrier's cells do, so that the two never shake in the picture."""
    if not turn.carrier:
        return
    body = turn.crowd.by_id.get(turn.carrier)
    if not body or not turn.on_ground:
        turn.leave_ground()
        return
    feet = middle_of(turn.frame.ahead(DOWN))
    perch, velocity = turn.perch_of(body), body.velocity_at(feet)
    is_thrown = (
        body.kind == DYNAMIC
        and 2 * body.mass >= turn.mass
        and (
            abs(velocity[X] - turn.drift[X]) > _JERK_ACROSS
            or min(velocity[Y], 0) - turn.drift[Y] > _JERK_UP
        )
    )
    x, y, *_, spin = body.motion
    spin = spin * SPEED_UNIT if body.awake else 0
    turning = whole(spin * (y - feet[Y])), whole(spin * (feet[X] - x))
    move = [
        (perch[a] - turn.perch[a]) * CELL + turning[a] * (abs(turning[a]) > _QUIVER) for a in AXES
    ]
    if is_thrown or any(abs(move[axis] - velocity[axis]) > _LONGEST_HOP for axis in AXES):
        turn.leave_ground()
        return
    turn.senses.passing = [body.id]
    for axis in (Y, X):
        turn.frame.slide(axis, move[axis], turn.senses.firm)
    turn.senses.passing = []


def stand(turn: Turn) -> None:
    footing = _find_footing(turn)
    if not footing or (not turn.on_ground and turn.velocity[Y] < footing.velocity[Y]):
        turn.leave_ground()
        return
    body = footing.body
    if body and body.is_free:
        _weigh_on(turn, body, footing)
    else:
        turn.press = 0
    drift = [footing.velocity[X] + turn.carried, footing.velocity[Y]]
    # Once it stands, it shares each change in the speed of the ground.
    if turn.on_ground:
        turn.velocity[X] += drift[X] - turn.drift[X]
    turn.velocity[Y], turn.drift, turn.on_ground = drift[Y], drift, True
    turn.carrier, turn.perch = (body.id, turn.perch_of(body)) if body else (0, [0, 0])


def push(turn: Turn) -> None:
    """Pushes the free body ahead towards its own pace, and low, so that a crate does not tip."""
    effort = turn.effort
    turn.effort = effort * 31 // 32 if turn.pace else 0
    if not turn.pace:
        return
    sign = sign_of(turn.pace)
    x, top, _, bottom = turn.frame.ahead(Way(X, sign))
    knee = bottom - 1 - min(turn.step_height, turn.size[Y] - 1)
    for y in range(knee, top - 1, -1):
        body = turn.senses.solid_body_at(x, y)
        if not body or not body.is_free or body.id == turn.carrier:
            continue
        low = y
        while low + 1 < bottom and turn.senses.shows(body, Box(x, low + 1, x + 1, low + 2)):
            low += 1
        point = x + 0.5, low + 0.5
        speed = sign * (turn.crowd.speed_to_come(body, point, X) - turn.drift[X])
        # One that comes at it fast is about to hit it.
        if -IMPACT_SPEED < speed < abs(turn.pace):
            gain = (abs(turn.pace) - speed) / SPEED_UNIT
            wanted = gain * TICKS_PER_SECOND / body.yield_at(point, X)
            wanted += _FRICTION * GRAVITY * body.mass
            weight = GRAVITY * turn.mass
            weights = min(wanted / weight + effort / FALL, _STRENGTH)
            if 2 * speed < abs(turn.pace):
                more = whole(min(_STRAINING * wanted / weight, _MOST_STRAINING) * FALL)
                turn.effort = min(effort + more, _STRENGTH * FALL)
            turn.crowd.press(body, point, X, sign * weights * weight)
        return


def _find_footing(turn: Turn) -> _Footing | None:
    """The firm cell under it that is nearest to its middle.

    A free body just under its middle comes first, and above all the one that it is on, or its
    weight would hop to and fro between the planks of a bridge as each gave way.
    """
    frame, senses = turn.frame, turn.senses
    if not frame.touches(DOWN, senses.firm):
        return None
    under, middle = frame.ahead(DOWN), (frame.corner[X] + frame.end(X)) // 2 // CELL
    for aside, wanted in (*((aside, turn.carrier) for aside in _STANCE), (0, None)):
        x, y = middle + aside, under.top
        while y < under.top + _SAG and not senses.firm(x, y):
            y += 1
        body = senses.solid_body_at(x, y) if under.contains(x, under.top) else None
        if body and body.is_free and wanted in (body.id, None):
            break
    else:
        holding = (spot for spot in under.spots() if senses.firm(*spot))
        x, y = min(holding, key=lambda spot: abs(spot[X] - middle))
        body = senses.body_at(x, y)
    point = x + 0.5, y
    return _Footing(point, body, body.velocity_at(point) if body else [senses.belt_at(x, y), 0])


def _weigh_on(turn: Turn, body: Body, footing: _Footing) -> None:
    """Its whole weight at once would fling a light plank, since physics lacks its inertia.

    So each tick is a soft collision between the two, and the force nears its weight as they settle.
    """
    riders = turn.crowd.riders[body.id] or 1
    share = 1 / (1 + 2 * riders * turn.mass * body.yield_at(footing.point, Y))
    closing = turn.velocity[Y] - footing.velocity[Y]
    if not body.awake and not closing:
        turn.press = turn.weight
    else:
        turn.press += whole(share * (closing + turn.weight - turn.press))
    turn.press = min(max(turn.press, 0), FASTEST)
    turn.crowd.press(body, footing.point, Y, turn.mass * turn.press / SPEED_UNIT * TICKS_PER_SECOND)
