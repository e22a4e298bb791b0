"""The twin of cpp/characters/step.cpp. It never skips a character that is at rest."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.characters import FASTEST
from pixelcore.core.grid.field import Records
from pixelcore.reference.core.cells import Cells, toward_zero
from pixelcore.reference.systems.bodies.body_arrays import BodyArrays
from pixelcore.reference.systems.characters import blows, footing, forces, moves, powder
from pixelcore.reference.systems.characters.crowd import Crowd
from pixelcore.reference.systems.characters.frame import DOWN, X, Y, clamp
from pixelcore.reference.systems.characters.senses import Scene
from pixelcore.reference.systems.characters.turn import Turn


def step(
    cells: Cells,
    bodies: BodyArrays,
    belts: NDArray[np.int64],
    field: Records,
    wind: NDArray[np.float32] | None,
    rows: Records,
    changes: NDArray[np.uint32],
    stamps: NDArray[np.int64],
) -> tuple[Records, Records] | None:
    """One tick of those wholly inside the window. It gives their loads and strikes, if any."""
    awake = {(int(tile["column"]), int(tile["row"])): tile for tile in field if tile["timer"] > 0}
    scene, crowd = Scene(cells, belts, awake, wind), Crowd(bodies, rows["carrier"].tolist())
    for row in rows:
        turn = Turn(scene, crowd, row)
        if turn.is_loaded and not (turn.stranded and turn.on_ground):
            _take(turn, scene.wind_at(turn.frame.cells()))
            turn.write_to(row)
    return crowd.outcome()


def place(cells: Cells, bodies: BodyArrays, belts: NDArray[np.int64], rows: Records) -> None:
    """Finds what characters that have just been placed stand on and in. It moves nothing."""
    for row in rows:
        turn = Turn(Scene(cells, belts, {}, None), Crowd(bodies, []), row)
        turn.leave_ground()
        turn.drift, turn.submerged, turn.way_out = [0, 0], 0, 0
        if turn.is_loaded:
            turn.submerged = turn.senses.survey(turn.frame).liquid.share
            turn.on_ground = turn.velocity[Y] >= 0 and turn.frame.touches(DOWN, turn.senses.firm)
        turn.write_to(row)


def _take(turn: Turn, wind: list[int]) -> None:
    if turn.struck_ticks:
        turn.struck_ticks -= 1
        turn.struck_by *= turn.struck_ticks > 0
    footing.ride(turn)
    found, is_free = turn.senses.survey(turn.frame), True
    blows.meet_bodies(turn, found.overlaps)
    begun, turn.way_out = turn.way_out, 0
    if begun:
        turn.senses.passing = []
    if found.in_wall or len(found.overlaps) > len(turn.senses.passing):
        is_free = moves.squeeze_out(turn, begun)
        found = turn.senses.survey(turn.frame)
    if is_free and found.in_powder:
        is_free = powder.climb_out(turn)
    if is_free:
        before = turn.velocity[Y]
        forces.fall(turn, found.liquid, wind)
        forces.walk(turn, found.liquid, wind)
        across, down = turn.velocity
        if turn.carrier:  # It has ridden that part of the way already.
            across += turn.carried - turn.drift[X]
        if not found.liquid.share:  # The mean speed of the tick gives a jump a true parabola.
            down = toward_zero(before + down, 2)
        moves.travel(turn, [across, 0 if turn.on_ground else down])
        footing.stand(turn)
        footing.push(turn)
    turn.submerged = found.liquid.share
    turn.velocity = [clamp(speed, FASTEST) for speed in turn.velocity]
