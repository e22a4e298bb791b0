"""Transvoxel meshing, cell by cell, with the walls and the floor."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise, product
from operator import add

import numpy as np

from pixelcore.reference.diorama import cells
from pixelcore.reference.diorama.lattice import Chunk, Lattice, Node, Position
from pixelcore.reference.diorama.patch import FLOOR, TOP, TRANSITION, WALL, Patch, PatchArrays
from pixelcore.reference.diorama.vector import Bytes, Floats


def mesh_chunks(
    samples: Floats, levels: Bytes, chunks: Sequence[tuple[int, int]]
) -> list[PatchArrays]:
    lattice = Lattice(samples)
    patches = []
    for z, x in chunks:
        chunk, patch = Chunk(lattice, levels, x, z), Patch()
        for dx, dz in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            if chunk.finer(dx, dz):
                _add_transition_cells(lattice, chunk, dx, dz, patch)
        _add_regular_cells(lattice, chunk, patch)
        patches.append(patch.arrays())
    return patches


class _Cell:
    """`vertex` gives the patch's vertex at a position."""

    def __init__(
        self, lattice: Lattice, patch: Patch, nodes: list[Node], vertex: Callable[[Position], int]
    ) -> None:
        self._lattice, self._patch, self._nodes, self._vertex = lattice, patch, nodes, vertex
        self._solid = tuple(node.value < 0 for node in nodes)

    def add_surface(self, across: int, up: int, kind: int) -> None:
        for loop in cells.trace(across, up, self._solid):
            polygon = [self._on_edge(edge) for edge in loop.edges]
            if loop.needs_hub:
                hub = _mean([self._patch.vertices[vertex] for vertex in polygon])
                if loop.flat:
                    hub += (_mean([node.position for node in self._nodes]) - hub) / 4
                polygon = [self._patch.add_vertex(tuple(hub), False), *polygon, polygon[0]]
            self._patch.add_fan(polygon, kind)

    def add_wall(self, face: cells.Face) -> None:
        if all(self._solid[node] for node in face.nodes):
            self._add_wall_piece([self._on_node(node) for node in face.nodes])
        for entry, nodes, out in face.solid_runs(self._solid):
            self._add_wall_piece(
                [self._on_edge(entry), *map(self._on_node, nodes), self._on_edge(out)]
            )

    def _add_wall_piece(self, polygon: list[int]) -> None:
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


def _add_regular_cells(lattice: Lattice, chunk: Chunk, patch: Patch) -> None:
    grid = {}
    for k, i in product(range(len(chunk.zs)), range(len(chunk.xs))):
        x, z = chunk.place(i, k)
        grid[i, k] = [lattice.node(x, y, z) for y in chunk.ys]
    ids = _add_vertices(lattice, chunk, grid, patch)

    stacks = {}
    for k, i in product(range(len(chunk.zs) - 1), range(len(chunk.xs) - 1)):
        corners = [(grid[i + u, k + w], v) for w, v, u in product((0, 1), repeat=3)]
        stacks[i, k] = [
            _Cell(lattice, patch, [column[j + v] for column, v in corners], ids.__getitem__)
            for j in range(len(chunk.ys) - 1)
        ]
        for cell in stacks[i, k]:
            cell.add_surface(1, 1, TOP)
    for (i, k), stack in stacks.items():
        is_wall = {
            cells.LOW_U: chunk.xs[i] == 0,
            cells.HIGH_U: chunk.xs[i + 1] == lattice.size_x,
            cells.LOW_W: chunk.zs[k] == 0,
            cells.HIGH_W: chunk.zs[k + 1] == lattice.size_z,
        }
        for face, cell in product(cells.cell_faces(1, 1), stack):
            if is_wall.get(face.side):
                cell.add_wall(face)


def _add_vertices(
    lattice: Lattice, chunk: Chunk, grid: dict[tuple[int, int], list[Node]], patch: Patch
) -> dict[Position, int]:
    """One on each edge that the surface crosses, and one on each solid node of a wall."""
    ids = {}
    for (i, k), column in grid.items():
        for di, dj, dk in ((1, 0, 0), (0, 1, 0), (0, 0, 1)):
            along_rim = any(chunk.borders(i, k)) and any(chunk.borders(i + di, k + dk))
            for a, b in zip(column, grid.get((i + di, k + dk), [])[dj:], strict=False):
                if (a.value < 0) != (b.value < 0):
                    position = lattice.crossing(a, b)
                    ids[position] = patch.add_vertex(position, along_rim)
        if chunk.xs[i] in (0, lattice.size_x) or chunk.zs[k] in (0, lattice.size_z):
            for position, value in column:
                if value < 0:
                    ids[position] = patch.add_vertex(position, all(chunk.borders(i, k)))
    return ids


def _add_transition_cells(lattice: Lattice, chunk: Chunk, dx: int, dz: int, patch: Patch) -> None:
    along, across = (chunk.zs, chunk.xs) if dx else (chunk.xs, chunk.zs)
    rim = len(across) - 1 if dx + dz > 0 else 0
    walls = 0, lattice.size_z if dx else lattice.size_x
    direction = -1 if dx < 0 or dz > 0 else 1

    def finer_planes(low: int, high: int) -> list[int]:
        return sorted({low, min(low + chunk.stride // 2, high), high})

    for index, (bottom, top) in product(range(len(along) - 1), pairwise(chunk.ys)):
        us = finer_planes(along[index], along[index + 1])[::direction]
        ys = finer_planes(bottom, top)
        ends = [index, index + 1][::direction]
        fine = [(across[rim], u) if dx else (u, across[rim]) for u in us]
        coarse = [chunk.place(rim, end) if dx else chunk.place(end, rim) for end in ends]
        nodes = [lattice.node(x, y, z) for y in ys for x, z in fine]
        nodes += [lattice.node(x, y, z) for y in (bottom, top) for x, z in coarse]

        cell = _Cell(lattice, patch, nodes, lambda position: patch.add_vertex(position, True))
        cell.add_surface(len(us) - 1, len(ys) - 1, TRANSITION)
        is_wall = {cells.LOW_U: us[0] in walls, cells.HIGH_U: us[-1] in walls}
        for face in cells.cell_faces(len(us) - 1, len(ys) - 1):
            if is_wall.get(face.side):
                cell.add_wall(face)
