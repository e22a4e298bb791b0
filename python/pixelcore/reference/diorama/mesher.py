"""Transvoxel meshing, cell by cell, with the walls and the floor."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise, product
from operator import add

import numpy as np

from pixelcore.reference.diorama import cells
from pixelcore.reference.diorama.lattice import Lattice, Node, Pillar, Position
from pixelcore.reference.diorama.patch import FLOOR, TOP, TRANSITION, WALL, Patch, PatchArrays
from pixelcore.reference.diorama.vector import Bytes, Floats


def mesh_pillars(
    samples: Floats, levels: Bytes, pillars: Sequence[tuple[int, int]]
) -> list[PatchArrays]:
    """A patch for each pillar: transition cells towards finer neighbours, then regular cells."""
    lattice = Lattice(samples)
    patches = []
    for z, x in pillars:
        pillar, patch = Pillar(lattice, levels, x, z), Patch()
        for dx, dz in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            if pillar.finer(dx, dz):
                _add_transition_cells(lattice, pillar, dx, dz, patch)
        _add_regular_cells(lattice, pillar, patch)
        patches.append(patch.arrays())
    return patches


class _Cell:
    """A cell that adds its triangles to a patch. `vertex` gives the vertex at a position."""

    def __init__(
        self, lattice: Lattice, patch: Patch, nodes: list[Node], vertex: Callable[[Position], int]
    ) -> None:
        self._lattice, self._patch, self._nodes, self._vertex = lattice, patch, nodes, vertex
        self._solid = tuple(node.value < 0 for node in nodes)

    def add_surface(self, across: int, up: int, role: int) -> None:
        """Fills each loop of the contour with a fan, round a new middle vertex if it needs one."""
        for loop in cells.trace(across, up, self._solid):
            polygon = [self._on_edge(edge) for edge in loop.edges]
            if loop.needs_hub:
                hub = _mean([self._patch.vertices[vertex] for vertex in polygon])
                if loop.flat:
                    hub += (_mean([node.position for node in self._nodes]) - hub) / 4
                polygon = [self._patch.add_vertex(tuple(hub), False), *polygon, polygon[0]]
            self._patch.add_fan(polygon, role)

    def add_wall(self, face: cells.CellFace) -> None:
        """Adds the solid part of a face that lies on a side of the box."""
        if all(self._solid[node] for node in face.nodes):
            self._add_wall_piece([self._on_node(node) for node in face.nodes])
        for entry, nodes, out in face.solid_runs(self._solid):
            self._add_wall_piece(
                [self._on_edge(entry), *map(self._on_node, nodes), self._on_edge(out)]
            )

    def _add_wall_piece(self, polygon: list[int]) -> None:
        """An edge along the foot of a wall also gets a triangle to the middle of the floor."""
        self._patch.add_fan(polygon, WALL)
        for a, b in pairwise([*polygon, polygon[0]]):
            if self._patch.vertices[a][1] == self._patch.vertices[b][1] == 0:
                middle = self._lattice.size_x / 2, 0, self._lattice.size_z / 2
                self._patch.add_fan([b, a, self._patch.add_vertex(middle, True)], FLOOR)

    def _on_node(self, node: int) -> int:
        return self._vertex(self._nodes[node].position)

    def _on_edge(self, edge: cells.Edge) -> int:
        return self._vertex(self._lattice.crossing(*(self._nodes[end] for end in edge)))


def _mean(positions: list[Position]) -> np.ndarray:
    return np.asarray(reduce(add, np.array(positions, np.float64)) / len(positions))


def _add_regular_cells(lattice: Lattice, pillar: Pillar, patch: Patch) -> None:
    grid = {}
    for k, i in product(range(len(pillar.zs)), range(len(pillar.xs))):
        x, z = pillar.place(i, k)
        grid[i, k] = [lattice.node(x, y, z) for y in pillar.ys]
    ids = _add_vertices(lattice, pillar, grid, patch)

    stacks = {}
    for k, i in product(range(len(pillar.zs) - 1), range(len(pillar.xs) - 1)):
        corners = [(grid[i + u, k + w], v) for w, v, u in product((0, 1), repeat=3)]
        stacks[i, k] = [
            _Cell(lattice, patch, [column[j + v] for column, v in corners], ids.__getitem__)
            for j in range(len(pillar.ys) - 1)
        ]
        for cell in stacks[i, k]:
            cell.add_surface(1, 1, TOP)
    for (i, k), stack in stacks.items():
        is_wall = {
            cells.LOW_U: pillar.xs[i] == 0,
            cells.HIGH_U: pillar.xs[i + 1] == lattice.size_x,
            cells.LOW_W: pillar.zs[k] == 0,
            cells.HIGH_W: pillar.zs[k + 1] == lattice.size_z,
        }
        for face, cell in product(cells.cell_faces(1, 1), stack):
            if is_wall.get(face.side):
                cell.add_wall(face)


def _add_vertices(
    lattice: Lattice, pillar: Pillar, grid: dict[tuple[int, int], list[Node]], patch: Patch
) -> dict[Position, int]:
    """One on each edge that the surface crosses, and one on each solid node of a wall."""
    ids = {}
    for (i, k), column in grid.items():
        for di, dj, dk in ((1, 0, 0), (0, 1, 0), (0, 0, 1)):
            along_rim = any(pillar.borders(i, k)) and any(pillar.borders(i + di, k + dk))
            for a, b in zip(column, grid.get((i + di, k + dk), [])[dj:], strict=False):
                if (a.value < 0) != (b.value < 0):
                    position = lattice.crossing(a, b)
                    ids[position] = patch.add_vertex(position, along_rim)
        if pillar.xs[i] in (0, lattice.size_x) or pillar.zs[k] in (0, lattice.size_z):
            for position, value in column:
                if value < 0:
                    ids[position] = patch.add_vertex(position, all(pillar.borders(i, k)))
    return ids


def _add_transition_cells(lattice: Lattice, pillar: Pillar, dx: int, dz: int, patch: Patch) -> None:
    """Fills the gap that the pillar leaves beside its finer neighbour at (dx, dz).

    Each cell has the neighbour's fine nodes on one side and the pillar's coarse ones on the other,
    so its contour matches both.
    """
    along, across = (pillar.zs, pillar.xs) if dx else (pillar.xs, pillar.zs)
    rim = len(across) - 1 if dx + dz > 0 else 0
    walls = 0, lattice.size_z if dx else lattice.size_x
    direction = -1 if dx < 0 or dz > 0 else 1

    def finer_planes(low: int, high: int) -> list[int]:
        return sorted({low, min(low + pillar.stride // 2, high), high})

    for index, (bottom, top) in product(range(len(along) - 1), pairwise(pillar.ys)):
        us = finer_planes(along[index], along[index + 1])[::direction]
        ys = finer_planes(bottom, top)
        ends = [index, index + 1][::direction]
        fine = [(across[rim], u) if dx else (u, across[rim]) for u in us]
        coarse = [pillar.place(rim, end) if dx else pillar.place(end, rim) for end in ends]
        nodes = [lattice.node(x, y, z) for y in ys for x, z in fine]
        nodes += [lattice.node(x, y, z) for y in (bottom, top) for x, z in coarse]

        cell = _Cell(lattice, patch, nodes, lambda position: patch.add_vertex(position, True))
        cell.add_surface(len(us) - 1, len(ys) - 1, TRANSITION)
        is_wall = {cells.LOW_U: us[0] in walls, cells.HIGH_U: us[-1] in walls}
        for face in cells.cell_faces(len(us) - 1, len(ys) - 1):
            if is_wall.get(face.side):
                cell.add_wall(face)
