"""The sampled field, and where a pillar's nodes stand in it."""

import math
from typing import NamedTuple

import numpy as np

from pixelcore.reference.diorama.vector import Bytes, Floats

Position = tuple[float, ...]

_PILLAR_SIDE = 16
# Vertices keep this far off the nodes, so that none coincide where a sample is exactly zero.
_MARGIN = 1 / 512


class Node(NamedTuple):
    position: Position
    value: float


class Lattice:
    def __init__(self, samples: Floats) -> None:
        self.samples = samples
        self.size_z, self.size_x, self.size_y = (side - 1 for side in samples.shape)

    def node(self, x: float, y: float, z: float) -> Node:
        """Trilinear between samples."""
        around = tuple(slice(math.floor(at), math.ceil(at) + 1) for at in (z, x, y))
        values = self.samples[around].astype(np.float64)
        for at in (y, x, z):
            values = values[..., 0] + (values[..., -1] - values[..., 0]) * (at % 1)
        return Node((x, y, z), float(np.float32(values)))

    def crossing(self, a: Node, b: Node) -> Position:
        """Where the surface crosses an edge. A long edge is first halved down to one cell."""
        while any(abs(q - p) > 1 for p, q in zip(a.position, b.position, strict=True)):
            middle = self.node(*np.add(a.position, b.position) / 2)
            a, b = (middle, b) if (middle.value < 0) == (a.value < 0) else (a, middle)
        shares = np.multiply((-b.value, a.value), 1 / (a.value - b.value))
        shares = np.clip(shares, _MARGIN, 1 - _MARGIN)
        position = np.multiply(a.position, shares[0]) + np.multiply(b.position, shares[1])
        return tuple(position.astype(np.float32).tolist())


class Pillar:
    """The planes of nodes in one pillar, `stride` cells apart."""

    def __init__(self, lattice: Lattice, levels: Bytes, x: int, z: int) -> None:
        self.stride = 1 << int(levels[z, x])
        self.xs = self._planes(x, levels.shape[1], lattice.size_x)
        self.ys = self._planes(0, 1, lattice.size_y)
        self.zs = self._planes(z, levels.shape[0], lattice.size_z)
        self._finer = np.pad(levels, 1, "edge")[z : z + 3, x : x + 3] < levels[z, x]

    def finer(self, dx: int, dz: int) -> bool:
        """Whether the neighbour in that direction has smaller cells."""
        return bool(self._finer[dz + 1, dx + 1])

    def borders(self, i: int, k: int) -> tuple[int, int]:
        """Along x and z: -1 or 1 for a column of nodes on that border of the pillar, else 0."""
        return (i == len(self.xs) - 1) - (i == 0), (k == len(self.zs) - 1) - (k == 0)

    def place(self, i: int, k: int) -> tuple[float, float]:
        """A column's x and z, a quarter of a cell back from any finer pillar that it touches."""
        dx, dz = self.borders(i, k)
        a, b, c, d = (self.finer(u, w) for w in sorted((0, dz)) for u in sorted((0, dx)))
        return (
            self.xs[i] + self.stride / 4 * int(np.sign(a + c - b - d)),
            self.zs[k] + self.stride / 4 * int(np.sign(a + b - c - d)),
        )

    def _planes(self, index: int, count: int, size: int) -> list[int]:
        end = size if index + 1 == count else (index + 1) * _PILLAR_SIDE
        return [*range(index * _PILLAR_SIDE, end, self.stride), end]
