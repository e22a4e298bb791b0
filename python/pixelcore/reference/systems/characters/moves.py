"""How a character gets over, round and out of the cells: the twin of cpp/characters/moves.cpp."""

from itertools import product

from pixelcore.core.grid.characters import CELL, FASTEST
from pixelcore.reference.core.cells import toward_zero
from pixelcore.reference.systems.characters.frame import (
    AXES,
    DOWN,
    LEFT,
    RIGHT,
    UP,
    Frame,
    Way,
    X,
    Y,
    any_in,
    clamp,
    sign_of,
)
from pixelcore.reference.systems.characters.powder import can_wade
from pixelcore.reference.systems.characters.senses import Stuff
from pixelcore.reference.systems.characters.turn import Turn

_CORNER_SLIP = 2  # The cells by which it slips round a corner at its head.
# It is put out of a solid at once if the way is this short, and else moves out at a steady speed.
_SHORT_EXIT, _SQUEEZE_SPEED = 4 * CELL, 2 * CELL
_DEEPEST_CORNER = 6  # Cells along each axis.
_LONGEST_EXIT = 64  # Cells, besides its own size.


def travel(turn: Turn, distance: list[int]) -> None:
    """It goes at most a cell at a time along each axis, to follow both its line and the ground."""
    _keep_to_ground(turn)
    for left in range(max(map(abs, distance)) // CELL + 1, 0, -1):
        if not any(distance):
            break
        for axis, move in ((X, _stride), (Y, _rise_or_drop)):
            part = toward_zero(distance[axis], left)
            distance[axis] -= part
            if part and not move(turn, part):
                _stop(turn, Way(axis, sign_of(part)))
                distance[axis] = 0
        _keep_to_ground(turn)


def squeeze_out(turn: Turn, begun: int) -> bool:
    """Takes the shortest way out of terrain and bodies. It is false while still on that way.

    It keeps to a way that it has begun, or a shifting heap would send it to and fro.
    """
    frame, exits = turn.frame, []
    for number, way in enumerate((UP, LEFT, RIGHT, DOWN), 1):
        if moved := _find_exit(turn, way):
            # The way that a body moves counts as shorter, so that it pushes and does not pass.
            length = abs(moved.corner[way.axis] - frame.corner[way.axis])
            cost = length - way.sign * turn.shove[way.axis]
            if way == UP and cost <= max(turn.step_height, 1) * CELL:
                turn.frame = moved
                return True
            exits.append((number != begun, cost, number, moved))
    _, cost, chosen, best = min(exits, default=(False, 0, 0, frame))
    if not begun and _slip_out_of_corner(turn, cost if chosen else FASTEST):
        return True
    if cost <= _SHORT_EXIT:
        turn.frame = best
        return True
    for axis in AXES:
        frame.corner[axis] += clamp(best.corner[axis] - frame.corner[axis], _SQUEEZE_SPEED)
    turn.leave_ground()
    turn.velocity, turn.drift, turn.way_out = [0, 0], [0, 0], chosen
    return False


def _stride(turn: Turn, distance: int) -> bool:
    frame, firm, way = turn.frame, turn.senses.firm, Way(X, sign_of(distance))
    if not (rest := frame.slide(X, distance, firm)):
        return True
    flush = frame.corner.copy()
    # In the air it takes a ledge too, unless its jump is about to clear that anyway.
    may_step = turn.on_ground or -turn.velocity[Y] <= abs(turn.velocity[X])
    if may_step and frame.sidestep(way, UP, turn.step_height, firm):
        frame.slide(X, rest, firm)
        if turn.on_ground or not _side_of_nub(turn):
            return True
        frame.corner = flush
    if not turn.on_ground and frame.sidestep(way, DOWN, _CORNER_SLIP, firm):
        return not frame.slide(X, rest, firm)
    return can_wade(turn, way) and not frame.slide(X, rest, turn.senses.hard)


def _rise_or_drop(turn: Turn, distance: int) -> bool:
    frame, firm = turn.frame, turn.senses.firm
    if not (rest := frame.slide(Y, distance, firm)):
        return True
    if distance < 0:
        reach = min(_CORNER_SLIP, (turn.size[X] + 2) // 4)
        slipped = any(frame.sidestep(UP, aside, reach, firm) for aside in (LEFT, RIGHT))
    else:
        side = _side_of_nub(turn)
        slipped = side != 0 and frame.sidestep(DOWN, Way(X, -side), 1, firm)
    return slipped and not frame.slide(Y, rest, firm)


def _keep_to_ground(turn: Turn) -> None:
    """Follows the ground down a step, or else leaves it."""
    if turn.on_ground:
        lowered = turn.frame.copy()
        lowered.slide(Y, (turn.step_height + 1) * CELL, turn.senses.firm)
        if lowered.touches(DOWN, turn.senses.firm):
            turn.frame = lowered
        else:
            turn.leave_ground()


def _side_of_nub(turn: Turn) -> int:
    """The side on which it has caught on one cell that sticks out of a wall, or 0."""
    firm, (left, y, right, below) = turn.senses.firm, turn.frame.ahead(DOWN)
    holding = [x for x in range(left, right) if firm(x, y)]
    for side, x in ((-1, left), (1, right - 1)):
        beside_wall = firm(x + side, y - 1) and firm(x + side, below)
        if holding == [x] and beside_wall and not firm(x, below):
            return side
    return 0


def _stop(turn: Turn, way: Way) -> None:
    """It keeps only as much speed as what stopped it has. A landing is left to `stand`."""
    if way == DOWN:
        return
    axis, sign = way
    body, yielding = None, 0
    for x, y in turn.frame.ahead(way).spots():
        if body := turn.senses.solid_body_at(x, y):
            yielding = sign * body.velocity_at((x + 0.5, y + 0.5))[axis]
            break
    least = min(sign * turn.drift[axis], 0) if turn.carrier else 0
    turn.velocity[axis] = sign * min(sign * turn.velocity[axis], max(yielding, least))
    if not turn.on_ground and not body and sign * turn.drift[axis] > 0:
        turn.drift[axis] = 0


def _slip_out_of_corner(turn: Turn, most: int) -> bool:
    """Two sides of a cabin can run into it at once, and then every straight way is through one.

    This takes the shortest slanting way that costs less than `most`. The box still overlaps its old
    place, so it crosses no wall.
    """
    start, (columns, rows) = turn.frame, (min(_DEEPEST_CORNER, side - 1) for side in turn.size)
    for across, upright in product((LEFT, RIGHT), (UP, DOWN)):
        beside = start.copy()
        for _ in range(columns):
            beside.advance(across)
            moved = beside.copy()
            for _ in range(rows):
                moved.advance(upright)
                cost = sum(
                    sign * (moved.corner[axis] - start.corner[axis] - turn.shove[axis])
                    for axis, sign in (across, upright)
                )
                if cost < most and not any_in(moved.cells(), turn.senses.firm):
                    turn.frame, most = moved.copy(), cost
    return turn.frame is not start


def _find_exit(turn: Turn, way: Way) -> Frame | None:
    """It passes through more of what it is in, but crosses no other wall, and no floor at all."""
    senses, moved = turn.senses, turn.frame.copy()

    def bars(x: int, y: int) -> bool:
        stuff = senses.at(x, y)
        if stuff == Stuff.OPEN or (stuff != Stuff.WALL and way != DOWN):
            return False
        before = (x - way.sign, y) if way.axis == X else (x, y - way.sign)
        return (
            not turn.cells.contains(x, y)
            or senses.at(*before) != stuff
            or senses.body_at(*before) is not senses.body_at(x, y)
            or (way == DOWN and stuff != Stuff.BODY)
        )

    for _ in range(_LONGEST_EXIT + turn.size[way.axis]):
        if moved.touches(way, bars) and not (
            way.axis == X and moved.sidestep(way, UP, turn.step_height, senses.wall)
        ):
            return None
        moved.advance(way)
        if not any_in(moved.cells(), senses.hard):
            return moved
    return None
