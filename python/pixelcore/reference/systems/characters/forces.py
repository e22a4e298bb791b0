"""What fluids and its own legs do to a character's velocity: the twin of forces.cpp."""

from pixelcore.core.grid.characters import SPEED_UNIT
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.reference.systems.characters.frame import X, Y, clamp
from pixelcore.reference.systems.characters.senses import Liquid
from pixelcore.reference.systems.characters.turn import FALL, Turn

_MOST_LIFT = 4  # In its own weights.
# Drag in liquid is a rate for each second: a constant, and parts for viscosity and for speed.
_STILL_DRAG, _VISCOUS_DRAG, _SPEED_PER_DRAG = 2.5, 40, 40 * SPEED_UNIT
# Drag grows with its lift up to this, and takes no more than this share of its slip in a tick.
_MOST_DRAGGING_LIFT, _MOST_DRAG = 2, 0.9
# A current has its whole hold on it once the lift, times this, is its weight.
_HOLD_PER_LIFT = 1.5
# More drag at the surface stops it bobbing, and spares the speed of a jump.
_BOBBING_DRAG, _BOBBING_SPEED = 5, 30 * SPEED_UNIT
# A floater that is this near to rest stops.
_RESTING_SPEED, _RESTING_WEIGHT = SPEED_UNIT // 2, FALL // 200
# The shares of its pace that it loses under water, and then in the thickest liquid.
_WADING, _THICK_WADING = 0.35, 0.7
# The shares of the way to the speed of a current or a wind that its drift goes in a tick.
_CURRENT_GRIP, _WIND_GRIP = 0.15, 0.08
# Wind gives it this share of its speed if it is as dense as water, and more if it is lighter.
_WINDAGE = 0.55
_UPDRAUGHT = 4  # Drag for each second.
_FOOTHOLD = 5 * SPEED_UNIT  # Its feet hold against a drift of up to this speed.


def fall(turn: Turn, liquid: Liquid, wind: list[int]) -> None:
    speed, lift = turn.velocity[Y], _lift_of(turn, liquid)
    gain = turn.weight = int(FALL * (1 - lift))
    if liquid.share:
        slip = liquid.flow[Y] - speed
        drag = _STILL_DRAG + _VISCOUS_DRAG * liquid.thickness + abs(slip) / _SPEED_PER_DRAG
        if liquid.share < 1 and abs(slip) < _BOBBING_SPEED:
            drag += _BOBBING_DRAG
        gain += int(
            slip * min(min(lift, _MOST_DRAGGING_LIFT) * drag / TICKS_PER_SECOND, _MOST_DRAG)
        )
        if abs(turn.weight) <= _RESTING_WEIGHT and max(abs(speed), abs(slip)) <= _RESTING_SPEED:
            gain = -speed
    if abs(wind[Y]) > _FOOTHOLD:
        # Still air has no drag, so a wind only ever pulls its own way.
        pull = min(max(wind[Y] - speed, min(wind[Y], 0)), max(wind[Y], 0))
        gain += int(pull * (_windage(turn) * (1 - liquid.share) * _UPDRAUGHT / TICKS_PER_SECOND))
    if turn.on_ground and speed + gain < turn.drift[Y]:
        turn.leave_ground()
    if not turn.on_ground:
        turn.velocity[Y] += gain


def walk(turn: Turn, liquid: Liquid, wind: list[int]) -> None:
    """Its legs work against whatever carries it, so its drift is kept apart from its own speed."""
    drift = turn.drift[X]
    slowing = (1 - _WADING * liquid.share) * (1 - _THICK_WADING * liquid.share * liquid.thickness)
    own = turn.velocity[X] - drift
    own += clamp(int(turn.pace * slowing) - own, turn.acceleration)

    blown = int(wind[X] * (_windage(turn) * (1 - liquid.share)))
    hold = min(_HOLD_PER_LIFT * _lift_of(turn, liquid), 1)
    if turn.on_ground:
        pull = blown + int(liquid.flow[X] * hold)
        turn.carried = pull - clamp(pull, _FOOTHOLD)
    elif liquid.share:
        goal = liquid.flow[X] + blown
        drift = goal + int((drift - goal) * (1 - _CURRENT_GRIP * hold))
    elif abs(blown) > _FOOTHOLD:
        drift = blown + int((drift - blown) * (1 - _WIND_GRIP))
    turn.velocity[X], turn.drift[X] = own + drift, drift


def _lift_of(turn: Turn, liquid: Liquid) -> float:
    """A very light one is given a draught of a cell, since it would bob faster than ticks pass."""
    return min(liquid.mass / turn.mass, liquid.share * max(turn.size[Y], 2), _MOST_LIFT)


def _windage(turn: Turn) -> float:
    return min(_WINDAGE * (turn.size[X] * turn.size[Y]) / turn.mass, 1)
