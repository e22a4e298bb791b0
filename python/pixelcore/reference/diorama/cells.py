"""Cell shapes, and the contours in them. Each run of solid corners on a face is cut off alone."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

LOW_W, HIGH_W, LOW_V, HIGH_U, HIGH_V, LOW_U = range(6)

Edge = tuple[int, int]


class CellFace(NamedTuple):
    side: int
    nodes: tuple[int, ...]  # Counter-clockwise from outside.

    def edge(self, at: int) -> Edge:
        a, b = self.nodes[at % len(self.nodes)], self.nodes[(at + 1) % len(self.nodes)]
        return min(a, b), max(a, b)

    def solid_runs(self, solid: Sequence[bool]) -> Iterator[tuple[Edge, list[int], Edge]]:
        """The edge into each run of solid nodes, the nodes, and the edge out."""
        twice = self.nodes * 2
        for entry, node in enumerate(self.nodes):
            end = entry + 1
            while not solid[node] and solid[twice[end]]:
                end += 1
            if end > entry + 1:
                yield self.edge(entry), list(twice[entry + 1 : end]), self.edge(end - 1)


class Loop(NamedTuple):
    edges: list[Edge]
    needs_hub: bool
    flat: bool


@cache
def cell_faces(across: int, up: int) -> list[CellFace]:
    """A box whose low-w side is split. That side's nodes come first, then the high-w side's."""

    def split(u: int, v: int) -> int:
        return v * (across + 1) + u

    def whole(u: int, v: int) -> int:
        return (across + 1) * (up + 1) + v * 2 + u

    faces = [
        CellFace(LOW_W, (split(u, v), split(u, v + 1), split(u + 1, v + 1), split(u + 1, v)))
        for v in range(up)
        for u in range(across)
    ]
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    faces.append(CellFace(HIGH_W, tuple(whole(*corner) for corner in corners)))
    for turn, side in enumerate((LOW_V, HIGH_U, HIGH_V, LOW_U)):
        (u0, v0), (u1, v1) = corners[turn], corners[(turn + 1) % 4]
        a, b = split(u0 * across, v0 * up), split(u1 * across, v1 * up)
        c, d = whole(u1, v1), whole(u0, v0)
        if (up if turn % 2 else across) == 1:
            faces.append(CellFace(side, (a, b, c, d)))
        else:
            middle = (a + b) // 2
            faces += [
                CellFace(side, part) for part in ((a, middle, d), (middle, c, d), (middle, b, c))
            ]
    return faces


@cache
def trace(across: int, up: int, solid: tuple[bool, ...]) -> list[Loop]:
    """The closed contours in a cell. Each face links the edge into a solid run to the edge out."""
    sides: dict[Edge, set[int]] = {}
    following = {}
    for face in cell_faces(across, up):
        for at in range(len(face.nodes)):
            sides.setdefault(face.edge(at), set()).add(face.side)
        following.update({entry: out for entry, _, out in face.solid_runs(solid)})
    loops = []
    for edge in sides:
        loop = []
        while edge in following:
            loop.append(edge)
            edge = following.pop(edge)
        if loop:
            loops.append(_triangulate(loop, sides))
    return loops


def _triangulate(loop: list[Edge], sides: dict[Edge, set[int]]) -> Loop:
    """Starts the loop where a fan has no diagonal in a side of the cell, or asks for a hub."""
    for turn in range(len(loop)):
        turned = loop[turn:] + loop[:turn]
        if not any(sides[turned[0]] & sides[edge] for edge in turned[2:-1]):
            return Loop(turned, needs_hub=False, flat=False)
    return Loop(loop, needs_hub=True, flat=bool(set.intersection(*(sides[e] for e in loop))))
