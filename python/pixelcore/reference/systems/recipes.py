"""Reactions with conditions, effects or weights: the twin of cpp/recipes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.body_cells import BodyCells
from pixelcore.core.grid.planes import BODY, TERRAIN, Mark
from pixelcore.core.materials import recipes as compiled
from pixelcore.core.materials.heat import MAX_HEAT, MIN_HEAT
from pixelcore.core.materials.material import MAX_MEMORY
from pixelcore.core.materials.pairs import AGENT_FIRST, AGENT_SECOND
from pixelcore.core.materials.plain_reactions import CERTAIN
from pixelcore.core.materials.reaction import SIDES
from pixelcore.core.materials.recipes import (
    ANY,
    BLAST_UNITS,
    MEMORY_BITS,
    REMEMBERED_PRODUCT,
    UNCHANGED_PRODUCT,
    Outcome,
    Recipe,
)
from pixelcore.core.materials.rules import SOLID
from pixelcore.reference.core.body_cells import inert_cells, pixel_at
from pixelcore.reference.core.cells import Cell, Cells, Spot, spot_array, spots
from pixelcore.reference.core.dice import BYTE_VALUES, WORD, Purpose, mix, pick
from pixelcore.reference.core.words import prune_words
from pixelcore.reference.systems.automaton.transmute import reported, transmuted

_STEPS = tuple(SIDES.values())
_LOW_ROLLS = CERTAIN // BYTE_VALUES
_BOTH = (0, 1)
_Blast = tuple[float, float, float]  # Its x, y and radius.
_Rows = NDArray[np.int32]


class Reactant(NamedTuple):
    at: Spot
    material: int
    memory: int


Reactants = tuple[Reactant, Reactant]


class Firing(NamedTuple):
    """A reaction whose conditions hold and whose chance has come up."""

    turn: int
    draw: int
    reactants: Reactants
    recipe: int


class Content(NamedTuple):
    cell: Cell
    memory: int


Findings = list[Firing]


class Book:
    def __init__(self, cells: Cells, tables: compiled.Book) -> None:
        self.tables, self.new_memory = tables, tables.new_memory.tolist()
        rows, fields = tables.recipes, len(Recipe._fields)
        self.recipes = [Recipe._make(row) for row in rows[:, :fields].tolist()]
        outcomes = rows[:, fields:].reshape(len(rows), len(_BOTH), -1).tolist()
        self.outcomes = [[Outcome._make(side) for side in row] for row in outcomes]

    def products(self, recipe: int, both: Reactants, side: int) -> list[tuple[int, int]]:
        """Each material that one side can become, with the draw below which it does."""
        outcome, found = self.outcomes[recipe][side], []
        for product, below in self.tables.products[outcome.first_product : outcome.end_product]:
            material = both[0].memory if product == REMEMBERED_PRODUCT else int(product)
            stays = material == UNCHANGED_PRODUCT or material >= len(self.new_memory)
            found.append((both[side].material if stays else material, int(below)))
        return found

    def memory(self, cells: Cells, recipe: int, both: Reactants, side: int, material: int) -> int:
        """The memory of one side, once it is of this material."""
        if cells.rule[material].state != SOLID:
            return 0
        outcome, (first, second) = self.outcomes[recipe][side], both
        own = both[side].memory if material == both[side].material else self.new_memory[material]
        sources = own, 0, first.memory, second.memory, first.material, second.material
        return min(max(int(sources[outcome.memory_source]) + outcome.memory_offset, 0), MAX_MEMORY)

    def word(self, content: Content) -> int:
        """What is stored of a memory: nothing, if it is that of a new cell."""
        material, memory = content.cell.material, content.memory
        return 0 if memory == self.new_memory[material] else material << MEMORY_BITS | memory


def find(
    cells: Cells,
    bodies: BodyCells,
    book: Book,
    memory: NDArray[np.uint16] | None,
    pixel_memory: NDArray[np.uint32],
    charge: NDArray[np.uint8] | None,
    tick: int,
) -> Findings | None:
    """For each two neighbours, the first recipe whose conditions hold and whose chance comes up."""
    search = _Search(cells, bodies, book, memory, pixel_memory, charge)
    dice, firings = cells.dice(tick, Purpose.REACT), []
    for side, (dx, dy) in enumerate(_STEPS):
        possible = book.tables.sides[cells.material, cells.shifted("material", dx, dy)] >> side & 1
        for x, y in spots((possible != 0) & ~search.inert):
            if not search.is_neighbour((x, y), (x + dx, y + dy)):
                continue
            agent, partner = search.reactant((x, y)), search.reactant((x + dx, y + dy))
            first, end = book.tables.pairs[agent.material, partner.material].tolist()
            for n, (recipe, roles, turn) in enumerate(book.tables.entries[first:end].tolist()):
                ways = []
                if roles & AGENT_FIRST and search.holds(recipe, (agent, partner)):
                    ways.append((agent, partner))
                if roles & AGENT_SECOND and search.holds(recipe, (partner, agent)):
                    ways.append((partner, agent))
                # One hash gives the high byte of the roll on every side.
                rolls = mix((dice.bits(x, y) + n) & WORD)
                draw = mix((rolls + side) & WORD)
                roll = pick(rolls, range(BYTE_VALUES), byte=side) * _LOW_ROLLS + draw % _LOW_ROLLS
                if ways and roll < book.recipes[recipe].chance:
                    firings.append(Firing(turn, draw, ways[draw // CERTAIN % len(ways)], recipe))
                    break
    return firings or None


class _Search:
    def __init__(
        self,
        cells: Cells,
        bodies: BodyCells,
        book: Book,
        memory: NDArray[np.uint16] | None,
        pixel_memory: NDArray[np.uint32],
        charge: NDArray[np.uint8] | None,
    ) -> None:
        self._cells, self._bodies, self._book = cells, bodies, book
        self.inert = inert_cells(cells, bodies)
        self._memory, self._charge = (
            np.zeros_like(cells.material) if plane is None else plane[cells.planes.inside]
            for plane in (memory, charge)
        )
        self._pixel_memory: dict[int, int] = dict(pixel_memory.tolist())

    def reactant(self, at: Spot) -> Reactant:
        cell, word = self._cells.get(*at), 0
        if cell.rank == TERRAIN:
            word = int(self._memory[at[::-1]])
        elif cell.rank == BODY:
            word = self._pixel_memory.get(pixel_at(self._bodies, at), 0)
        holder, memory = divmod(word, 1 << MEMORY_BITS)
        counts = holder == cell.material
        return Reactant(
            at, cell.material, memory if counts else self._book.new_memory[cell.material]
        )

    def is_neighbour(self, at: Spot, other: Spot) -> bool:
        """The wall is none, nor is an inert body, nor the other cell of a pixel shown twice."""
        if not self._cells.contains(*other) or self.inert[other[::-1]]:
            return False
        pixel = pixel_at(self._bodies, other)
        return not pixel or pixel != pixel_at(self._bodies, at)

    def holds(self, number: int, both: Reactants) -> bool:
        cells, recipe = self._cells, self._book.recipes[number]
        (x, y), (other_x, other_y) = both[0].at, both[1].at
        cell = cells.get(x, y)
        heat = min(max(cell.heat + cells.rule[cell.material].heat_bias, MIN_HEAT), MAX_HEAT)
        # Nothing passes between two solid cells that touch at a corner.
        at_corner = x != other_x and y != other_y
        walled_off = (
            at_corner and min(cells.rank_at(x, other_y), cells.rank_at(other_x, y)) >= TERRAIN
        )
        return (
            recipe.sides >> _STEPS.index((other_x - x, other_y - y)) & 1 == 1
            and recipe.min_memory <= both[0].memory <= recipe.max_memory
            and recipe.min_heat <= heat <= recipe.max_heat
            and recipe.terrain in (ANY, cell.rank == TERRAIN)
            and recipe.charged in (ANY, self._charge[y, x] != 0)
            and (recipe.near == ANY or self._is_near((x, y), recipe.near))
            and (recipe.not_near == ANY or not self._is_near((x, y), recipe.not_near))
            and not (recipe.swap and walled_off)
            and (
                recipe.fixed == 1
                or not any(self._rubble_would_count(number, both, n) for n in _BOTH)
            )
        )

    def _is_near(self, at: Spot, group: int) -> bool:
        members = self._book.tables.groups[group]
        around = ((at[0] + dx, at[1] + dy) for dx, dy in _STEPS)
        return any(
            self.is_neighbour(at, o) and members[self._cells.get(*o).material] for o in around
        )

    def _rubble_would_count(self, recipe: int, both: Reactants, side: int) -> bool:
        """Whether one side is rubble that would stay, with another memory, which it cannot keep."""
        cells, book, (at, material, memory) = self._cells, self._book, both[side]
        return (
            _is_rubble(cells, cells.get(*at))
            and all(product == material for product, _ in book.products(recipe, both, side))
            and book.memory(cells, recipe, both, side, material) != memory
        )


def apply(
    cells: Cells, bodies: BodyCells, book: Book, findings: Findings, tick: int
) -> tuple[_Rows, _Rows, _Rows, list[_Blast]]:
    """Carries out each firing whose cells have not changed yet in this tick.

    Gives the cuts, the traded cells, the words of memory to store, and the blasts.
    """
    cuts, traded, memories = [], [], []
    # A front of cells that react at once goes off as a few blasts, not as one for each cell.
    blasts: dict[tuple[int, int, int], _Blast] = {}
    changed: set[Spot | int] = set()  # Cells, and pixels, which may be shown in two.
    for firing in sorted(findings):
        both, recipe = firing.reactants, book.recipes[firing.recipe]
        before = [Content(cells.get(*at), memory) for at, _, memory in both]
        if any(
            cells.get(*at).material != material or (pixel_at(bodies, at) or at) in changed
            for at, material, _ in both
        ):
            continue
        after = [_product(cells, book, firing, side, tick) for side in _BOTH]
        if recipe.swap:
            after = [_moved(cells, after[1 - side], before[side].cell) for side in _BOTH]
        for side, (cell, memory) in enumerate(after):
            # Rubble cannot hold a memory, so a solid that is given one is fixed too.
            if _is_rubble(cells, cell) and (recipe.fixed or book.word(after[side])):
                after[side] = Content(cell._replace(rank=TERRAIN, motion=0), memory)
        changing = [side for side in _BOTH if recipe.swap or before[side] != after[side]]
        for side in changing:
            at, old, new = both[side].at, before[side], after[side]
            changed.add(pixel_at(bodies, at) or at)
            if old.cell.rank == BODY and len(changing) == len(both):
                traded.append(at)
            if (old.cell.rank == TERRAIN) != (new.cell.rank == TERRAIN):
                cuts.append(at)
            if book.word(old) != book.word(new):
                memories.append((*at, book.word(new)))
            cells.put(*at, new.cell)
        if radius := recipe.blast_radius:
            x, y = both[0].at
            square = x * BLAST_UNITS // radius, y * BLAST_UNITS // radius, radius
            blasts.setdefault(square, (x + 0.5, y + 0.5, radius / BLAST_UNITS))
    memory_rows = np.array(memories, np.int32).reshape(-1, 3)
    return reported(cells, cuts), spot_array(traded), memory_rows, list(blasts.values())


def _product(cells: Cells, book: Book, firing: Firing, side: int, tick: int) -> Content:
    both, at = firing.reactants, firing.reactants[side].at
    draw = mix(firing.draw) // CERTAIN**side % CERTAIN
    material = next(m for m, below in book.products(firing.recipe, both, side) if draw < below)
    cell = cells.get(*at)
    if material != cell.material:
        cell = transmuted(cells, cells.dice(tick, Purpose.SHADE), at, material)
    heat = min(max(cell.heat + book.recipes[firing.recipe].add_heat, MIN_HEAT), MAX_HEAT)
    return Content(
        cell._replace(heat=heat), book.memory(cells, firing.recipe, both, side, material)
    )


def _moved(cells: Cells, content: Content, place: Cell) -> Content:
    """A cell as it arrives in the place of another.

    A solid joins the body that it enters. Terrain stays terrain, and a pixel that leaves its body
    is terrain only in the place of terrain.
    """
    was = content.cell
    cell = cells.movable(was.material, was.look, was.heat)
    if cells.rule[was.material].state == SOLID:
        if place.rank == BODY:
            cell = cell._replace(rank=BODY)
        elif was.rank == TERRAIN or (was.rank, place.rank) == (BODY, TERRAIN):
            cell = cell._replace(rank=TERRAIN)
    return Content(cell, content.memory)


def _is_rubble(cells: Cells, cell: Cell) -> bool:
    return bool(cells.rule[cell.material].state == SOLID and cell.rank < TERRAIN)


def forget(cells: Cells, memory: NDArray[np.uint16], tiles: NDArray[np.bool_], adopt: bool) -> None:
    prune_words(cells, memory, tiles, adopt, Mark.UNSAVED)
