"""Triangles and convex pieces of a mask."""

from itertools import combinations

from .mesh import Mesh, triangulate
from .outline import outlines
from .points import HALF_CELL, Mask, Paths, Point, cross, in_cells, minus, moved, squared, turn

_MOST_VERTICES = 8
# Flips only improve the shapes, so a budget can rule out their quadratic worst case.
_FLIPS_PER_EDGE = 8


def triangles(mask: Mask) -> Paths:
    """Triangles that tile the simplified outline exactly. Some may be too thin for Box2D."""
    return in_cells(triangulate(outlines(mask)).faces())


def convex_pieces(mask: Mask) -> Paths:
    """Convex polygons of 3 to 8 vertices and positive area, all of which Box2D accepts."""
    mesh = triangulate(outlines(mask))
    _fatten_triangles(mesh)
    _merge_faces(mesh)
    return in_cells([_thickened(_corners(face)) for face in mesh.faces()])


def _in_circle(a: Point, b: Point, c: Point, point: Point) -> bool:
    a, b, c = minus(a, point), minus(b, point), minus(c, point)
    return squared(a) * cross(b, c) + squared(b) * cross(c, a) + squared(c) * cross(a, b) > 0


def _fatten_triangles(mesh: Mesh) -> None:
    """Delaunay flips: the sweep leaves long slivers, which merge badly."""
    pending = list(mesh.diagonals())
    budget = _FLIPS_PER_EDGE * len(mesh.start)
    while budget and pending:
        edge = pending.pop()
        back = mesh.opposite(edge)
        rim = mesh.next[edge], mesh.previous[edge], mesh.next[back], mesh.previous[back]
        if _in_circle(*(mesh.start[corner] for corner in (edge, back, rim[1], rim[3]))):
            mesh.flip(edge)
            budget -= 1
            pending += [other for other in rim if other >= mesh.outline_size]


def _merge_faces(mesh: Mesh) -> None:
    """Remove every diagonal that convexity can spare, longest first."""

    def start_stays_convex(edge: int) -> bool:
        after = mesh.end(mesh.next[mesh.opposite(edge)])
        return turn(mesh.start[mesh.previous[edge]], mesh.start[edge], after) >= 0

    for edge in sorted(mesh.diagonals(), key=lambda e: -squared(minus(mesh.end(e), mesh.start[e]))):
        back = mesh.opposite(edge)
        size = len(mesh.face(edge)) + len(mesh.face(back)) - 2
        if size <= _MOST_VERTICES and start_stays_convex(edge) and start_stays_convex(back):
            mesh.remove(edge)


def _corners(face: list[Point]) -> list[Point]:
    return [p for i, p in enumerate(face) if turn(face[i - 1], p, face[(i + 1) % len(face)])]


def _thickened(face: list[Point]) -> list[Point]:
    """A sliver would vanish in Box2D, so it becomes a parallelogram half a cell thick."""
    start, end = max(combinations(face, 2), key=lambda pair: squared(minus(*pair)))
    chord = minus(end, start)
    heights = [cross(chord, minus(corner, start)) for corner in face]
    low, high = min(heights), max(heights)
    sixteenths = 3 if len(face) == 3 else 5
    if (high - low) ** 2 >= sixteenths**2 * squared(chord) // 16:
        return face
    if abs(chord[0]) >= abs(chord[1]):
        across = (0, 1 if chord[0] > 0 else -1)
    else:
        across = (-1 if chord[1] > 0 else 1, 0)
    near = moved(start, across, 0 if low == 0 else -HALF_CELL if high == 0 else -HALF_CELL // 2)
    far = moved(near, across, HALF_CELL)
    return [near, moved(near, chord), moved(far, chord), far]
