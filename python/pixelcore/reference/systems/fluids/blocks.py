"""From cells to blocks: the twin of cpp/fluids/blocks.cpp.

A block's fill is the height of the liquid in it, so a level pool gives a field that is at rest.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pixelcore.core.grid.field import BLOCK, FULL, PACE
from pixelcore.core.units import GRAVITY, TICKS_PER_SECOND
from pixelcore.reference.systems.fluids.field import (
    BEYOND,
    FARTHEST,
    MOBILITY_UNIT,
    SUBSTEPS,
    Faces,
)
from pixelcore.reference.systems.fluids.patch import Patch

SUBSTEP_GRAVITY = np.float32(GRAVITY * PACE / (TICKS_PER_SECOND**2 * SUBSTEPS))
LEAST_PRESSURE = np.float32(1 / 1024)  # That of a liquid block that has next to none.

_FULL_BLOCK = BLOCK * FULL
_NEAREST_SURFACE = _FULL_BLOCK // 12  # From a block's centre, in the units of a fill.
_WATER, _LIGHTEST, _HEAVIEST = 1000, 400, 20000  # In kg/m³.
_THICKEST = 255
# The share of its speed that liquid loses in a tick, and what a viscosity of 1 would add.
_LOSS, _VISCOUS_LOSS = 1 / 512, 0.25
_LIKE_CONTRASTS = 3  # Densities count as equal if they differ by a contrast over this, or less.


@dataclass
class _Contents:
    fill: int
    density: int = 0
    contrast: int = 0  # Between the densities of the liquids that meet in it or beside it.
    thickness: int = 0


def lay_out_blocks(patch: Patch, *, has_new_tiles: bool) -> None:
    """Tells the field where the liquid is, and how heavy and thick."""
    field = patch.field
    blocks = [row * field.pitch + column for column, row in patch.blocks]
    contents: dict[int, _Contents] = {}
    for block in blocks:
        contents[block] = _Contents(sum(_row_levels(patch, block)))
        if 2 * contents[block].fill >= _FULL_BLOCK:
            field.distance[block] = 0
            _weigh(patch, block, contents)
    liquid = field.distance == 0
    for block in blocks:
        if (
            field.faces[0].lanes[block]
            and liquid[block] != liquid[block - 1]
            and _stand_level(patch, block)
        ):
            field.faces[0].lanes[block] = 0
        for faces in field.faces:
            if faces.lanes[block] and (liquid[block] or liquid[block - faces.along]):
                _open_face(faces, block, contents)
    for faces in field.faces:
        faces.velocity[faces.lanes == 0] = 0
    field.pressure[~liquid] = 0

    queue = deque(np.flatnonzero(liquid).tolist())
    while queue:
        block = queue.popleft()
        for beside, _, _ in _neighbours(patch, block):
            if field.distance[block] < FARTHEST and field.distance[beside] == BEYOND:
                field.distance[beside] = field.distance[block] + 1
                field.outside.append(beside)
                queue.append(beside)
    in_liquid = liquid.reshape(-1, field.pitch).repeat(BLOCK, 0).repeat(BLOCK, 1)
    patch.deep_pools = set(patch.pools[in_liquid & patch.pieces].tolist()) - {-1}
    if has_new_tiles:
        _forget_sealed_pressures(patch)
    _set_pressures(patch)


def _row_levels(patch: Patch, block: int) -> list[int]:
    """The mean level in each row. Rows of wall are as full as the nearest open row suggests."""
    part = patch.cells_of(block)
    counts = patch.pieces[part].sum(axis=1).tolist()
    sums = (patch.levels[part] * patch.pieces[part]).sum(axis=1).tolist()
    levels = [total // count for total, count in zip(sums, counts, strict=True) if count]
    above = [max(BLOCK * levels[0] - (BLOCK - 1) * FULL, 0)] * next(
        n for n, count in enumerate(counts) if count
    )
    return (above + levels + [min(BLOCK * levels[-1], FULL)] * BLOCK)[:BLOCK]


def _weigh(patch: Patch, block: int, contents: dict[int, _Contents]) -> None:
    cells, own, (rows, columns) = patch.cells, contents[block], patch.cells_of(block)
    ys, xs = np.nonzero(patch.pieces[rows, columns])
    ids = cells.material[ys + rows.start - BLOCK, xs + columns.start - BLOCK].tolist()
    rules = [cells.rule[material] for material in ids if patch.runny[material]]
    own.density = _WATER
    if densities := [min(max(rule.density, _LIGHTEST), _HEAVIEST) for rule in rules]:
        own.density, own.contrast = sum(densities) // len(rules), max(densities) - min(densities)
        rubbing = _THICKEST * own.contrast // (max(densities) + min(densities))
        own.thickness = min(
            sum(_THICKEST - rule.flow for rule in rules) // len(rules) + rubbing, _THICKEST
        )
    # The step in a level layer must not drive an eddy, so like neighbours weigh the same.
    if patch.field.distance[block - 1] == 0 and patch.field.faces[0].lanes[block]:
        left = contents[block - 1]
        contrast = max(own.contrast, left.contrast)
        if contrast and _LIKE_CONTRASTS * abs(own.density - left.density) <= contrast:
            own.density, own.contrast = left.density, contrast


def _stand_level(patch: Patch, block: int) -> bool:
    """Whether the rows that join a block to the one on its left are full in both, or empty."""
    joined = (
        patch.pieces[patch.cells_of(block)][:, 0] & patch.pieces[patch.cells_of(block - 1)][:, -1]
    )
    rows = zip(joined, _row_levels(patch, block), _row_levels(patch, block - 1), strict=True)
    return all(own == other and own in (0, FULL) for joins, own, other in rows if joins)


def _open_face(faces: Faces, block: int, contents: dict[int, _Contents]) -> None:
    first, second = sorted((contents[block], contents[block - faces.along]), key=lambda c: -c.fill)
    length = _FULL_BLOCK
    if 2 * second.fill < _FULL_BLOCK:  # Only the liquid up to the surface has to be moved.
        length, second = max(first.fill + second.fill - _FULL_BLOCK // 2, _NEAREST_SURFACE), first
    mass = (first.density + second.density) // 2 * length
    faces.mobility[block] = MOBILITY_UNIT * _WATER * _FULL_BLOCK // mass
    viscosity = np.float32(first.thickness + second.thickness) / (2 * (_THICKEST + 1))
    faces.velocity[block] *= 1 - (_LOSS + _VISCOUS_LOSS * (viscosity * viscosity))


def _neighbours(patch: Patch, block: int) -> Iterator[tuple[int, int, Faces]]:
    """Each block beyond an open face, with that face."""
    for faces in patch.field.faces:
        for beside, face in ((block - faces.along, block), (block + faces.along,) * 2):
            if faces.lanes[face]:
                yield beside, face, faces


def _forget_sealed_pressures(patch: Patch) -> None:
    """With no surface only differences of pressure mean anything, and new tiles may bring one."""
    pressure, stack = patch.field.pressure, list(patch.field.outside)
    vented = np.zeros(len(pressure), np.bool_)
    while stack:
        for beside, _, _ in _neighbours(patch, stack.pop()):
            if pressure[beside] and not vented[beside]:
                vented[beside] = True
                stack.append(beside)
    pressure[~vented] = 0


def _set_pressures(patch: Patch) -> None:
    """A block that has just become liquid starts with the pressure of rest, or it would ring."""
    field = patch.field
    pressure, liquid = field.pressure, field.distance == 0

    def resting(block: int, known: int, face: int, faces: Faces) -> np.float32:
        weight = (
            SUBSTEP_GRAVITY * MOBILITY_UNIT / np.float32(faces.mobility[face]) * (faces.along > 1)
        )
        return (pressure[known] + (weight if known < block else -weight)) or LEAST_PRESSURE

    def worth(block: int, beside: int) -> tuple[bool, bool]:
        """The best guide is the surface above the block, then any other, then a neighbour."""
        return not liquid[beside], not liquid[beside] and beside == block - field.pitch

    def spread(queue: deque[int]) -> None:
        while queue:
            known = queue.popleft()
            for block, face, faces in _neighbours(patch, known):
                if liquid[block] and not pressure[block]:
                    pressure[block] = resting(block, known, face, faces)
                    queue.append(block)

    fresh, starts = np.flatnonzero(liquid & (pressure == 0)).tolist(), {}
    for block in fresh:
        ways = [way for way in _neighbours(patch, block) if pressure[way[0]] or not liquid[way[0]]]
        if ways:
            worths = [worth(block, way[0]) for way in ways]
            starts[block] = resting(block, *ways[worths.index(max(worths))])
    pressure[list(starts)] = list(starts.values())
    spread(deque(starts))
    for block in fresh:  # What is left is sealed in.
        if not pressure[block]:
            pressure[block] = LEAST_PRESSURE
            spread(deque([block]))
