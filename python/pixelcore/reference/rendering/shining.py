"""The twin of cpp/rendering/shine.cpp."""

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import TILE
from pixelcore.reference.core.cells import SIDES, Cells, Spot
from pixelcore.reference.rendering.colours import Matter, Numbers, lights_of
from pixelcore.reference.rendering.medium import (
    BRIGHTEST,
    EMISSION,
    EMISSION_GAIN,
    OPEN_X,
    OPEN_Y,
    SPILL,
    TINT,
    WHOLE,
    share_of,
)
from pixelcore.reference.rendering.sweeps import (
    FINE_BLOCK,
    Beacon,
    Course,
    sweep_beacon,
    sweep_emission,
)
from pixelcore.rendering.lighting import BLOCK, FINE, Box, LightField
from pixelcore.rendering.optics import FLAGS, OPAQUE
from pixelcore.rendering.palette import Palette

# The light of matter levels off towards its greatest strength, and is half way there at this sum.
_HALF_LIGHT, _GREATEST_LIGHT = 220, 272
# The sum of the point lights is divided by this, to make a level out of 255.
_BEAMED_PER_LEVEL = 16
# The sum along each course stops here, at eight lights of full strength.
_MOST_BEAMED = 0x7FFF


def workspace_size(columns: int, rows: int) -> int:
    return 0


def shine(
    cells: Cells,
    palette: Palette,
    optics: NDArray[np.uint16],
    medium: NDArray[np.uint16],
    grains: NDArray[np.void],
    lights: NDArray[np.int32],
    strength: int,
    area: Box,
    workspace: NDArray[np.uint16],
    field: LightField,
    changed: NDArray[np.bool_],
) -> None:
    """Lights all the blocks of `area`, keeps those of `field`, and flags the tiles that changed.

    `strength` scales the light of matter, out of 255.
    """
    left, top, right, bottom = area
    sheets = np.moveaxis(medium, 0, 2).astype(np.int64)
    sparks = lights_of(palette, Matter.of(grains["material"], grains["look"], grains["heat"]))
    places = grains["y"] // SUBCELLS // BLOCK, grains["x"] // SUBCELLS // BLOCK
    np.add.at(sheets[..., EMISSION], places, sparks * EMISSION_GAIN // BLOCK)
    part = sheets[top:bottom, left:right]
    emission, tint = np.minimum(part[..., EMISSION], BRIGHTEST), part[..., TINT]
    open_x, open_y = part[..., OPEN_X, None], part[..., OPEN_Y, None]
    slant = _slants(np.minimum(open_x, open_y))
    upright = Course(emission, tint, open_y, slant, cells.top // BLOCK + top)
    turned = Course(
        _turned(emission),
        _turned(tint),
        _turned(open_x),
        _turned(slant),
        cells.left // BLOCK + left,
    )

    emitted = sweep_emission(upright) + _turned(sweep_emission(turned))
    emitted += np.moveaxis(medium[EMISSION, top:bottom, left:right], 0, 2)
    beamed = np.zeros((2, *emitted.shape), np.int64)
    for x, y, radius, *colour in lights.tolist():
        cell = _out_of_wall(cells, optics, medium[OPEN_Y], (x // FINE, y // FINE), (0, 1))
        column, row = (
            at // BLOCK for at in _out_of_wall(cells, optics, medium[OPEN_X], cell, (1, 0))
        )
        across, down = (
            at - block * FINE_BLOCK - FINE_BLOCK // 2 for at, block in ((x, column), (y, row))
        )
        beacon = Beacon(column - left, row - top, across, down, radius, tuple(colour))
        beamed[0] += sweep_beacon(upright, beacon, with_diagonals=True)
        beamed[1] += _turned(sweep_beacon(turned, beacon.turned(), with_diagonals=False))

    arriving = _arriving(emitted, np.minimum(beamed, _MOST_BEAMED).sum(axis=0), strength)
    levels = _with_faces_lit(arriving, open_x, open_y, part[..., SPILL, None]) // 256
    # A background can only be dimmed by one number. It leans to the weakest channel, since the
    # light that the air scatters makes up the rest.
    grey = (3 * levels.min(axis=2) + levels.max(axis=2)) // 4
    height, width = field.blocks.shape[:2]
    found = np.dstack((levels, grey))[field.y - top :, field.x - left :][:height, :width]
    rows, columns = np.nonzero((found != field.blocks).any(axis=2))
    changed[(rows + field.y) * BLOCK // TILE, (columns + field.x) * BLOCK // TILE] = True
    field.blocks[:] = found


def _turned(sheet: Numbers) -> Numbers:
    return sheet.swapaxes(0, 1)


def _beside(sheet: Numbers, dx: int, dy: int, outside: int) -> Numbers:
    height, width = sheet.shape[:2]
    padded = np.pad(sheet, ((1,), (1,), (0,)), constant_values=outside)
    return padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width]


def _slants(openings: Numbers) -> Numbers:
    """Where two blocks touch only at a corner between two more closed, light is held to those."""
    slants = openings
    for dx, dy in ((-1, -1), (1, -1), (-1, 1), (1, 1)):
        gap = np.maximum(_beside(openings, dx, 0, WHOLE), _beside(openings, 0, dy, WHOLE))
        slants = np.where(_beside(openings, dx, dy, WHOLE) > gap, np.minimum(slants, gap), slants)
    return slants


def _out_of_wall(
    cells: Cells, optics: NDArray[np.uint16], openings: NDArray[np.uint16], cell: Spot, axis: Spot
) -> Spot:
    """A light in a closed block moves to the next one, if that is more open and can be reached."""

    def block(spot: Spot) -> Spot:
        return spot[1] // BLOCK, spot[0] // BLOCK

    if not cells.contains(*cell) or openings[block(cell)] > WHOLE // 2:
        return cell
    best = cell
    for way in (-1, 1):
        for steps in range(1, BLOCK + 1):
            x, y = spot = cell[0] + way * steps * axis[0], cell[1] + way * steps * axis[1]
            if not cells.contains(x, y) or optics[cells.material[y, x], FLAGS] & OPAQUE:
                break
            if block(spot) != block(cell):
                best = spot if openings[block(spot)] > openings[block(best)] else best
                break
    return best


def _arriving(emitted: Numbers, beamed: Numbers, strength: int) -> Numbers:
    """Out of WHOLE. The channels level off and are capped together, which keeps the hue."""

    def scaled(light: Numbers, above: np.float32, below: Numbers) -> Numbers:
        product: Numbers = (light.astype(np.float32) * (above / below.astype(np.float32))).astype(
            int
        )
        return product

    greatest = np.float32(_GREATEST_LIGHT * strength) / np.float32(255)
    light = scaled(emitted, greatest, emitted.max(axis=2, keepdims=True) + _HALF_LIGHT)
    light += beamed // _BEAMED_PER_LEVEL
    return scaled(light, np.float32(WHOLE), np.maximum(light.max(axis=2, keepdims=True), 255))


def _with_faces_lit(light: Numbers, open_x: Numbers, open_y: Numbers, spill: Numbers) -> Numbers:
    """As far as a block is opaque, it shows the brightest light that a neighbour lets through.

    A solid block then also shows what its neighbours spill, so that a face is lit to about the
    same depth however it lies among the blocks.
    """

    def brightest(sideways: Numbers, vertical: Numbers) -> Numbers:
        passed = [_beside(sideways if dx else vertical, dx, dy, 0) for dx, dy in SIDES]
        most: Numbers = np.max(passed, axis=0)
        return most

    opening = np.where(spill == WHOLE, WHOLE, np.minimum(open_x, open_y))
    faces = brightest(share_of(light, open_x), share_of(light, open_y))
    light = share_of(light, opening) + share_of(faces, WHOLE - opening)
    spilt = share_of(light, spill)
    levels: Numbers = np.maximum(light, brightest(spilt, spilt) * (spill == 0))
    return levels
