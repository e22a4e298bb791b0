"""A half-edge mesh, and the sweep that cuts it into triangles."""

from bisect import bisect_left
from dataclasses import dataclass

from .points import Point, turn


class Mesh:
    """Edge i below `outline_size` leaves vertex i along the outline. The rest are diagonals."""

    def __init__(self, loops: list[list[Point]]) -> None:
        self.start: list[Point] = []
        self.next: dict[int, int] = {}
        self.previous: dict[int, int] = {}
        for loop in loops:
            first = len(self.start)
            self.start += loop
            for i in range(len(loop)):
                self._link(first + i, first + (i + 1) % len(loop))
        self.outline_size = len(self.start)

    def end(self, edge: int) -> Point:
        return self.start[self.next[edge]]

    def opposite(self, diagonal: int) -> int:
        """The other half-edge of a diagonal."""
        return self.outline_size + ((diagonal - self.outline_size) ^ 1)

    def diagonals(self) -> range:
        """One half-edge of each."""
        return range(self.outline_size, len(self.start), 2)

    def face(self, first: int) -> list[int]:
        """The edges round a face, from `first` on."""
        edges = [first]
        while self.next[edges[-1]] != first:
            edges.append(self.next[edges[-1]])
        return edges

    def faces(self) -> list[list[Point]]:
        """The vertices of each face."""
        faces = (self.face(edge) for edge in sorted(self.next))
        return [[self.start[edge] for edge in face] for face in faces if face[0] == min(face)]

    def connect(self, a: int, b: int) -> int:
        """Return a new diagonal from the start of `a` to the start of `b`; `b` follows it."""
        diagonal = len(self.start)
        self.start += [self.start[a], self.start[b]]
        self._insert(diagonal, a, b)
        return diagonal

    def remove(self, diagonal: int) -> None:
        """Join the two faces of a diagonal."""
        back = self.opposite(diagonal)
        self._link(self.previous.pop(diagonal), self.next.pop(back))
        self._link(self.previous.pop(back), self.next.pop(diagonal))

    def flip(self, diagonal: int) -> None:
        """Swap a diagonal between two triangles for the other one of their quadrilateral."""
        back = self.opposite(diagonal)
        a, b = self.previous[diagonal], self.previous[back]
        self.remove(diagonal)
        self.start[diagonal], self.start[back] = self.start[a], self.start[b]
        self._insert(diagonal, a, b)

    def _link(self, a: int, b: int) -> None:
        self.next[a], self.previous[b] = b, a

    def _insert(self, diagonal: int, a: int, b: int) -> None:
        back = self.opposite(diagonal)
        self._link(self.previous[a], diagonal)
        self._link(self.previous[b], back)
        self._link(diagonal, b)
        self._link(back, a)


@dataclass
class _Bay:
    """A stretch of solid on the sweep line.

    Above the line it is cut into triangles up to a front with no convex corner, so the newest
    vertex of the front can be seen from anywhere in the bay.
    """

    right_top: Point
    right_bottom: Point
    newest: int  # the edge that leaves the front's newest vertex


def triangulate(loops: list[list[Point]]) -> Mesh:
    """Cut the inside of loops that never touch into triangles, by a sweep in raster order."""
    mesh = Mesh(loops)
    bays: list[_Bay] = []
    for edge in sorted(range(mesh.outline_size), key=lambda edge: mesh.start[edge][::-1]):
        _sweep_vertex(mesh, bays, edge)
    return mesh


def _sweep_vertex(mesh: Mesh, bays: list[_Bay], edge: int) -> None:
    """Moves the sweep past the start of `edge`, where a bay ends, joins, goes on or begins.

    A concave corner with both edges below it splits the bay that it lies in.
    """
    before, here, after = mesh.start[mesh.previous[edge]], mesh.start[edge], mesh.end(edge)
    from_above, to_above = _is_swept(before, here), _is_swept(after, here)
    convex = turn(before, here, after) > 0
    i = bisect_left(bays, True, key=lambda bay: turn(bay.right_top, bay.right_bottom, here) >= 0)
    if from_above and to_above and convex:
        _cut_ears_after(mesh, edge)
        del bays[i]
    elif from_above and to_above:
        _cut_ears_before(mesh, edge)
        del bays[i]
        bays[i].newest = _cut_ears_after(mesh, edge)
    elif from_above:
        _cut_ears_before(mesh, edge)
        bays[i] = _Bay(here, after, edge)
    elif to_above:
        bays[i].newest = _cut_ears_after(mesh, edge)
    else:
        if not convex:
            bridge = mesh.connect(edge, bays[i].newest)
            _cut_ears_before(mesh, edge)
            bays[i].newest = _cut_ears_after(mesh, bridge)
        bays.insert(i, _Bay(here, after, edge))


def _is_swept(point: Point, here: Point) -> bool:
    return point[::-1] < here[::-1]


def _cut_ears_after(mesh: Mesh, edge: int) -> int:
    """Cut off the triangles that follow `edge`, and return the edge that now leaves its start."""
    apex = mesh.start[edge]
    while True:
        beyond = mesh.next[mesh.next[edge]]
        far = mesh.start[beyond]
        is_ear = _is_swept(far, apex) and turn(apex, mesh.end(edge), far) > 0
        if not is_ear or mesh.next[beyond] == edge:
            return edge
        edge = mesh.connect(edge, beyond)


def _cut_ears_before(mesh: Mesh, edge: int) -> None:
    """Cut off the triangles that lead up to the start of `edge`."""
    apex = mesh.start[edge]
    while True:
        beyond = mesh.previous[mesh.previous[edge]]
        far = mesh.start[beyond]
        if not _is_swept(far, apex) or turn(far, mesh.end(beyond), apex) <= 0:
            return
        mesh.connect(beyond, edge)
