"""The twin of cpp/characters/touch.cpp."""

from collections import Counter

from pixelcore.core.grid.grains import SUBCELLS, GrainArray
from pixelcore.core.grid.planes import AIR
from pixelcore.reference.core.cells import Cells, toward_zero
from pixelcore.reference.systems.bodies.body_arrays import Box


def touch(
    cells: Cells, box: tuple[int, int, int, int], grains: GrainArray
) -> tuple[dict[int, int], int]:
    """The amount of each material but air in a box, and the most heat, with the material's bias.

    Air counts for heat only if it is alone or warmer than the room.
    """
    inside = Box(*box).within(Box(0, 0, cells.width, cells.height))
    found = [(cells.material.item(y, x), cells.heat.item(y, x)) for x, y in inside.spots()]
    for *flight, heat, material, _ in grains.tolist():
        if _reaches(cells, inside, *flight):
            found.append((material, heat))
    matter = [(material, heat) for material, heat in found if material != AIR]
    heats = [heat + cells.rule[material].heat_bias for material, heat in matter or found]
    airs = (heat + cells.rule[AIR].heat_bias for material, heat in found if material == AIR)
    heats += [heat for heat in airs if heat > 0]
    return dict(sorted(Counter(material for material, _ in matter).items())), max(heats, default=0)


def _reaches(cells: Cells, box: Box, x: int, y: int, vx: int, vy: int) -> bool:
    """A particle that could cross the whole box in its next tick counts if its way is clear."""
    if box.contains(x // SUBCELLS, y // SUBCELLS):
        return True
    steps = max(abs(vx), abs(vy)) // SUBCELLS
    if steps < min(box.right - box.left, box.bottom - box.top):
        return False
    for n in range(1, steps + 2):
        column = (x + toward_zero(vx * n, steps + 1)) // SUBCELLS
        row = (y + toward_zero(vy * n, steps + 1)) // SUBCELLS
        if cells.rank_at(column, row) > cells.top_gas_rank:
            return False
        if box.contains(column, row):
            return True
    return False
