"""How a cell that has stepped sideways into air goes further in the same tick."""

from pixelcore.core.grid.planes import FLUID, RESTING, SPEED, TERRAIN
from pixelcore.reference.core.cells import SPEED_PER_CELL, Cells, Numbers

HEADS_RIGHT = 1  # The bit of a liquid's look that holds the way it runs.
FULL_FLOW = 256  # A rule's `flow` is a share of this.
_LEAST_RUNNING_SPEED = SPEED_PER_CELL
_FULL_SLOPE = 128  # A rule's `slope` is a share of this.
_GOLDEN_STRIDE = 79  # The full slope over the golden ratio, which spreads thresholds evenly.


def slope_threshold(row: Numbers) -> Numbers:
    """A powder lies steep in a row of the world if its slope is above this.

    It lies flat if its slope is below minus this, and otherwise at 45°. A mix of such rows makes
    any angle of repose.
    """
    return row * _GOLDEN_STRIDE % _FULL_SLOPE


def run_on(cells: Cells, x: int, y: int, side: int) -> None:
    """A liquid runs on through air, as far as its speed and its flow take it."""
    cell = cells.get(x, y)
    speed = cell.motion & SPEED
    motion = FLUID | (speed or _LEAST_RUNNING_SPEED)
    cells.put(x, y, cell._replace(look=heading(cell.look, side), motion=motion))
    reach = speed * cells.rule[cell.material].flow // (SPEED_PER_CELL * FULL_FLOW)
    end = x
    while abs(end - x) < reach and cells.rank_at(end + side, y) == cells.air_rank:
        end += side
    cells.swap((x, y), (end, y))


def seep_on(cells: Cells, x: int, y: int, side: int, steps: int) -> None:
    """A lasting gas slips along the slope of its own pile: up if it is light, down if heavy."""
    start, gas = (x, y), cells.get(x, y).material
    onward = cells.rule[gas].slope
    for _ in range(steps):
        free = cells.rank_at(x, y + onward) == cells.air_rank
        if free and cells.get(x - side, y + onward).material == gas:
            y += onward
        elif not free and cells.rank_at(x + side, y) == cells.air_rank:
            x += side
        else:
            break
    cells.swap(start, (x, y))


def roll_on(cells: Cells, x: int, y: int, side: int, steps: int) -> None:
    """A powder rolls down a slope, past other moving grains, and stops in the last air it met."""

    def is_open(dx: int, dy: int) -> bool:
        cell = cells.get(x + dx, y + dy)
        return cell.rank == cells.air_rank or (cell.motion < RESTING and cell.rank < TERRAIN)

    def slides() -> bool:
        threshold = slope_threshold(cells.top + y)
        if not is_open(side, 0) or cells.get(x, y + 1).motion & FLUID:
            return False
        if is_open(side, 1):
            return slope <= threshold or is_open(side, 2)
        return slope < -threshold and is_open(2 * side, 0) and is_open(2 * side, 1)

    start = last_air = x, y
    slope: int = cells.rule[cells.material[y, x]].slope
    for _ in range(steps):
        if is_open(0, 1) and cells.rank_at(x - side, y + 1) < TERRAIN:
            y += 1
        elif not is_open(0, 1) and slides():
            x += side
        else:
            break
        if cells.rank_at(x, y) == cells.air_rank:
            last_air = x, y
    cells.swap(start, last_air)


def heading(look: int, side: int) -> int:
    """The look of a liquid that runs to this side."""
    return look & ~HEADS_RIGHT | (side > 0)
