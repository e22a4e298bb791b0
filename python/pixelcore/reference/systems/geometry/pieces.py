"""Triangles and convex pieces of a mask."""

from itertools import combinations, pairwise

from .mesh import Mesh, triangulate
from .outline import outlines
from .points import (
    CELL,
    HALF_CELL,
    Mask,
    Paths,
    Point,
    cross,
    dot,
    in_cells,
    minus,
    moved,
    squared,
    turn,
)

_LEAST_VERTICES, _MOST_VERTICES = 3, 8  # What Box2D accepts in a polygon.
# A piece is the hull of a face, and may cover dents this deep.
_DEEPEST_DENT = HALF_CELL
_LONG_FLAT = 4 * CELL  # A level or upright stretch this long is never covered.
_LARGEST_FACE = 32  # In vertices.
# Box2D drops corners within 0.16 cells of a chord, one after another. In quarter cells, a face must
# be this thick to survive that.
_THINNEST_TRIANGLE, _THINNEST_POLYGON = 3 / 4, 5 / 4
# Flips only improve the shapes, so a budget can rule out their quadratic worst case.
_FLIPS_PER_EDGE = 8


def triangles(mask: Mask) -> Paths:
    """Triangles that tile the simplified outline exactly. Some may be too thin for Box2D."""
    return in_cells(triangulate(outlines(mask)).faces())


def convex_pieces(mask: Mask) -> Paths:
    """Convex polygons of 3 to 8 vertices and positive area, all of which Box2D accepts."""
    loops = outlines(mask)
    mesh = triangulate(loops)
    _fatten_triangles(mesh)
    _merge_faces(mesh, _flat_ends(loops))
    return in_cells([_thickened([side[0] for side in _hull(face)]) for face in mesh.faces()])


def _in_circle(a: Point, b: Point, c: Point, point: Point) -> bool:
    """Whether a point lies inside the circle through a, b and c."""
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


def _flat_ends(loops: list[list[Point]]) -> set[Point]:
    """The vertices that end a long level or upright stretch of outline."""
    ends = set()
    for loop in loops:
        for a, b in pairwise([*loop, loop[0]]):
            if 0 in minus(a, b) and squared(minus(a, b)) >= _LONG_FLAT**2:
                ends |= {a, b}
    return ends


def _hull(face: list[Point]) -> list[list[Point]]:
    """For each edge of the hull, the face's vertices from one end of it to the other."""
    leftmost = face.index(min(face))
    ring = face[leftmost:] + face[: leftmost + 1]
    corners: list[int] = []
    for i, point in enumerate(ring):
        while len(corners) > 1 and turn(ring[corners[-2]], ring[corners[-1]], point) <= 0:
            corners.pop()
        corners.append(i)
    return [ring[a : b + 1] for a, b in pairwise(corners)]


def _is_shallow(side: list[Point], flat_ends: set[Point]) -> bool:
    """Whether a hull edge covers only a shallow dent, and leaves long flats where they are."""
    line = minus(side[-1], side[0])

    def is_near(point: Point) -> bool:
        offset = minus(point, side[0])
        depth, allowed = cross(line, offset), 0 if point in flat_ends else _DEEPEST_DENT
        is_beside = 0 <= dot(line, offset) <= squared(line)
        return is_beside and depth >= 0 and depth**2 <= allowed**2 * squared(line)

    return all(map(is_near, side[1:-1]))


def _merge_faces(mesh: Mesh, flat_ends: set[Point]) -> None:
    """Remove every diagonal that can go. Shortest first gathers the small triangles on the rim."""
    for edge in sorted(mesh.diagonals(), key=lambda e: squared(minus(mesh.end(e), mesh.start[e]))):
        merged = mesh.face(edge)[1:] + mesh.face(mesh.opposite(edge))[1:]
        if edge in merged or len(merged) > _LARGEST_FACE:
            continue
        hull = _hull([mesh.start[other] for other in merged])
        fits = _LEAST_VERTICES <= len(hull) <= _MOST_VERTICES
        if fits and all(_is_shallow(side, flat_ends) for side in hull):
            mesh.remove(edge)


def _thickened(face: list[Point]) -> list[Point]:
    """A sliver would vanish in Box2D, so it becomes a parallelogram half a cell thick."""
    start, end = max(combinations(face, 2), key=lambda pair: squared(minus(*pair)))
    chord = minus(end, start)
    heights = [cross(chord, minus(corner, start)) for corner in face]
    low, high = min(heights), max(heights)
    thinnest = _THINNEST_TRIANGLE if len(face) == _LEAST_VERTICES else _THINNEST_POLYGON
    if (high - low) ** 2 >= int(thinnest**2 * squared(chord)):
        return face
    if abs(chord[0]) >= abs(chord[1]):
        across = (0, 1 if chord[0] > 0 else -1)
    else:
        across = (-1 if chord[1] > 0 else 1, 0)
    near = moved(start, across, 0 if low == 0 else -HALF_CELL if high == 0 else -HALF_CELL // 2)
    far = moved(near, across, HALF_CELL)
    return [near, moved(near, chord), moved(far, chord), far]
