"""How a character gets through and out of powder: the twin of cpp/characters/powder.cpp."""

from pixelcore.core.grid.characters import SPEED_UNIT
from pixelcore.reference.systems.bodies.body_arrays import Box
from pixelcore.reference.systems.characters.frame import (
    UP,
    Frame,
    Way,
    X,
    Y,
    any_in,
    clamp,
    sign_of,
)
from pixelcore.reference.systems.characters.turn import FALL, Turn

# It climbs out from under its own height of powder, or from under this many cells if that is more.
_SHALLOW = 16
_THICKEST_WALL = 32  # It wades through a wall of powder up to this thick.
_SLUMPING_FACE = 5  # An upright face of powder this high cannot last.
_LASTING_LAYER = 6  # A narrower layer of powder may be the tip of a spire.
_CLIMB_SPEED, _CRAWL_SPEED = 30 * SPEED_UNIT, 15 * SPEED_UNIT


def can_wade(turn: Turn, way: Way) -> bool:
    """It goes into powder that a low roof leaves it no room to step on, or that slumps."""
    ahead = turn.frame.ahead(way)
    face = ahead._replace(top=ahead.bottom - _SLUMPING_FACE)
    is_low = not any_in(_above_feet(turn, ahead, turn.step_height), turn.senses.firm)
    return is_low or all(turn.senses.powder(x, y) for x, y in face.spots())


def climb_out(turn: Turn) -> bool:
    """Steps onto powder that has settled round its feet. It is false if it is in deeper than that.

    It then moves only while it walks or jumps, and not at all deep inside a heap.
    """
    frame, senses, step = turn.frame, turn.senses, max(turn.step_height, 1)
    if not _is_caught(turn, frame):
        return True
    furthest = turn.size[Y] + max(turn.size[Y], _SHALLOW)
    raised, cells = frame.copy(), 0
    while cells <= furthest and not raised.touches(UP, senses.hard):
        raised.advance(UP)
        if not _is_caught(turn, raised):
            if cells >= step:
                break
            turn.frame = raised
            return True
        cells += 1
    if not any_in(_above_feet(turn, frame.cells(), step), senses.powder):
        return True

    jump, wades = min(turn.velocity[Y] - turn.drift[Y], 0), _has_way_through(turn)
    turn.velocity, turn.drift = [0, 0], [0, 0]
    if wades or (cells <= furthest and (turn.pace or jump)):
        crawl = clamp(turn.pace, max(abs(turn.pace) * 3 // 4 if wades else 0, _CRAWL_SPEED))
        frame.slide(Y, -_CLIMB_SPEED, senses.hard)
        turn.velocity = [crawl - frame.slide(X, crawl, senses.hard), min(jump + FALL, 0)]
    turn.on_ground = True
    if body := turn.crowd.by_id.get(turn.carrier):
        turn.perch = turn.perch_of(body)
    return False


def _is_caught(turn: Turn, frame: Frame) -> bool:
    """One that stands still rises only on a broad layer above its soles, or it would hop."""
    if not turn.on_ground or turn.pace:
        return any_in(frame.cells(), turn.senses.powder)
    left, top, right, bottom = _above_feet(turn, frame.cells(), 1)
    layers = (sum(turn.senses.powder(x, y) for x in range(left, right)) for y in range(top, bottom))
    return max(layers) >= min(turn.size[X], _LASTING_LAYER)


def _has_way_through(turn: Turn) -> bool:
    """Whether the powder ends soon in the way that it walks."""
    if not turn.pace:
        return False
    moved, way = turn.frame.copy(), Way(X, sign_of(turn.pace))
    for _ in range(_THICKEST_WALL + turn.size[X]):
        if moved.touches(way, turn.senses.hard):
            break
        moved.advance(way)
        if not any_in(_above_feet(turn, moved.cells(), turn.size[Y]), turn.senses.powder):
            return True
    return False


def _above_feet(turn: Turn, box: Box, rows: int) -> Box:
    return box._replace(bottom=box.bottom - min(rows, turn.size[Y] // 2))
