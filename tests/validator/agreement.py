"""What the planes, the tile marks and the tables of bodies must say alike, between any two stages.

To add a rule, write a function of the simulation under `@rule`.
"""

import numpy as np
import xxhash

from pixelcore.core.grid.grains import SUBCELLS
from pixelcore.core.grid.planes import AIR, BODY, FLUID, PLANES, TERRAIN, TILE, Mark
from pixelcore.core.materials.recipes import MEMORY_BITS
from pixelcore.core.materials.rules import LIQUID, MAX_HEAT, MIN_HEAT, SOLID, Trait
from pixelcore.core.part import Census
from pixelcore.systems.bodies.table import words
from validator.violation import require

# The marks of what a tile may hold, as cpp/grid/cells.hpp has them.
WARM, AGENTS = 1 << 14, 1 << 15
# A cell's centre is less than this from the centre of the pixel that it shows. It is half a cell's
# diagonal, and the half cell by which a body that is nearly upright is shown so.
_SHOWN_WITHIN = 1.25

_BARE = 1  # As in cpp/bodies/survey.hpp.

_RULES = []


def rule(reads=None):
    """`reads(sim)` may list the arrays that a slow rule depends on. It then runs if they change."""

    def add(check):
        _RULES.append((check, reads))
        return check

    return add


@rule()
def the_tally_is_that_of_the_cells(sim):
    """The census looks only at marked tiles, so the ledger would miss a change with no mark."""
    planes, census = sim.grid.planes, Census(len(sim.grid.materials))
    sim.grid.count(census)
    ids = planes.window("material")[planes.window("rank") != BODY]
    counts = np.bincount(ids, minlength=len(census.matter))
    require((counts == census.matter)[1:].all(), "cells changed, and their tile has no mark")


class Agreement:
    def __init__(self, sim):
        self._sim = sim
        self._passed = {}

    def check(self):
        digests = {reads: _digest(reads(self._sim)) for reads in {r for _, r in _RULES if r}}
        for check, reads in _RULES:
            if not reads or digests[reads] != self._passed.get(reads):
                check(self._sim)
        self._passed = digests


def _digest(arrays):
    digest = xxhash.xxh3_64()
    for array in arrays:
        digest.update(array.tobytes())
    return digest.intdigest()


def _cells(sim):
    planes = sim.grid.planes
    return [planes.tiles & (WARM | AGENTS), *(planes[plane.name] for plane in PLANES)]


def _bodies(sim):
    table, planes = sim.bodies._table, sim.grid.planes
    shown = planes.window("rank") == BODY
    cells = [planes.window(name)[shown] for name in ("material", "look", "heat")]
    columns = [table.rows[name] for name in ("id", "offset", "width", "height", "box", "shown")]
    return [shown, table.padded_owner, table._arena[: table._used], *cells, *columns]


@rule(_cells)
def cells_suit_their_materials(sim):
    planes, rules = sim.grid.planes, sim.grid.rules.materials
    material, rank, motion, heat = map(planes.window, ("material", "rank", "motion", "heat"))
    require(material < len(rules), "a cell is of no material")
    state = rules["state"].astype(np.uint8).take(material)
    own_rank = rank == rules["rank"].astype(np.int8).take(material)
    require(own_rank | (rank >= TERRAIN) & (state == SOLID), "a rank does not suit its material")
    require((motion >= FLUID) == (state >= LIQUID), "a motion does not suit its material")
    require((rank < TERRAIN) | (motion == 0), "a fixed cell has motion")
    require((heat >= MIN_HEAT) & (heat <= MAX_HEAT), "a heat is out of range")


@rule(_cells)
def the_wall_stands(sim):
    planes = sim.grid.planes
    for plane in PLANES:
        is_wall = planes[plane.name] == plane.wall
        is_wall[planes.inside] = True
        require(is_wall, f"the border of the {plane.name} plane was written to")


@rule(_cells)
def tiles_know_their_contents(sim):
    """Passes skip a tile that lacks their mark, so it may be needless but never missing."""
    planes, rules = sim.grid.planes, sim.grid.rules.materials
    restless, agent = rules["traits"] & Trait.RESTLESS != 0, rules["agent_groups"] != 0
    needs = (restless * WARM | agent * AGENTS).astype(np.uint16).take(planes.window("material"))
    needs[planes.window("heat") != 0] |= WARM
    for axis, size in enumerate(needs.shape):
        needs = np.bitwise_or.reduceat(needs, range(0, size, TILE), axis)
    require(needs & ~planes.tiles & WARM == 0, "a warm tile is not marked so")
    require(needs & ~planes.tiles & AGENTS == 0, "a tile with a reaction's agent is not marked so")


@rule()
def bare_tiles_hold_nothing_loose(sim):
    """The kernels of bodies trust their survey of a tile until it is marked for the blit."""
    planes = sim.grid.planes
    trusted = (sim.bodies._table.surveyed == _BARE) & (planes.tiles & Mark.FOR_BLIT == 0)
    if trusted.any():
        rank = planes.window("rank")
        y, x = np.nonzero((rank < TERRAIN) & (planes.window("material") != AIR))
        require(~trusted[y // TILE, x // TILE], "a tile that is known to be bare holds matter")


@rule()
def memories_are_of_the_terrain_that_they_were_given_to(sim):
    planes = sim.grid.planes
    if hasattr(planes, "memory"):
        held = planes.window("memory") != 0
        require(planes.window("rank")[held] == TERRAIN, "a memory has outlived its terrain")
        holders = planes.window("memory")[held] >> MEMORY_BITS
        require(holders == planes.window("material")[held], "a memory is of another material")


@rule()
def grains_are_matter_in_the_window(sim):
    for grains in filter(len, (sim.grains.flying, sim.grains.reserve)):
        require(grains["material"] != AIR, "a grain is of air")
        for axis, size in (("x", sim.grid.width), ("y", sim.grid.height)):
            require((grains[axis] >= 0) & (grains[axis] < size * SUBCELLS), "a grain is outside")


@rule()
def characters_are_as_a_file_may_hold_them(sim):
    characters = sim.characters
    require(characters.rows["id"].tolist() == characters.living, "the list of characters is stale")
    if characters.living:
        characters.check(characters.capture(), {})


@rule()
def columns_are_of_living_bodies(sim):
    table = sim.bodies._table
    require(
        table.rows["id"].tolist() == table.ids == sorted(set(table.ids)), "ids are not in order"
    )
    for name, values in table.sparse.items():
        require(values.keys() <= set(table.ids), f"the column {name} has a body that is gone")
    kinds = [table.kind_in_force(body) for body in table.ids]
    require(table.rows["kind"].tolist() == kinds, "a body's kind is not the one in force")


@rule(_bodies)
def bodies_are_of_solid_pixels(sim):
    table, states = sim.bodies._table, sim.grid.rules.materials["state"]
    rows = table.rows[table.rows["offset"].argsort()]
    ends = rows["offset"] + rows["width"] * rows["height"]
    require(ends[:-1] <= rows["offset"][1:], "two bodies share pixels")
    pixels = table._packed()
    living = pixels["material"] != AIR
    require(states[pixels["material"][living]] == SOLID, "a pixel is not solid")
    require(words(pixels)[~living] == 0, "a pixel that is gone has left something")
    require(all(table.pixels(body)["material"].any() for body in table.ids), "a body has no pixel")


@rule(_bodies)
def cells_show_their_pixels(sim):
    """A cell is a body's exactly if it has an owner. It then equals the pixel that lies there."""
    table, planes = sim.bodies._table, sim.grid.planes
    shown = planes.window("rank") == BODY
    require(shown == (table.owner != 0), "the owners and the ranks disagree")
    y, x = np.nonzero(shown)
    owners = table.owner[y, x]
    row = table.rows_showing(owners)
    offset, width, height = (table.rows[name][row] for name in ("offset", "width", "height"))
    index = owners.astype(np.int64) - offset
    require((index >= 0) & (index < width * height), "a cell's owner is no body's pixel")
    pixels = table._arena[owners]
    require(pixels["material"] != AIR, "a cell shows a pixel that is gone")
    for name in ("material", "look", "heat"):
        require(pixels[name] == planes.window(name)[y, x], f"a cell's {name} is not its pixel's")
    left, top, right, bottom = table.rows["box"][row].T
    require((left <= x) & (x < right) & (top <= y) & (y < bottom), "a cell is outside its box")
    middle_x, middle_y, cos, sin = table.rows["shown"][row].T
    u, v = index % width + (1 - width) / 2, index // width + (1 - height) / 2
    gap = np.hypot(middle_x + u * cos - v * sin - x - 0.5, middle_y + u * sin + v * cos - y - 0.5)
    require(gap < _SHOWN_WITHIN, "a cell shows a pixel that lies elsewhere")
