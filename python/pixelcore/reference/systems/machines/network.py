"""Charge, worked out afresh from every battery: the twin of cpp/machines/network.cpp."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.grid.planes import BODY, TILE, Mark
from pixelcore.core.materials.circuitry import Charge, Role, Signal
from pixelcore.reference.core.cells import SIDES, Cells, Spot, spots
from pixelcore.reference.systems.bodies.body_arrays import BodyArrays

_NO_BODY = 0


class Node(NamedTuple):
    """A cell that no body shows, or a pixel at x and y of its body's own grid."""

    body: int
    x: int
    y: int


class Graph:
    """The conductors. Within a body, pixels touch as they do in its own grid, at any angle.

    A pixel touches all else through the cells that show it.
    """

    def __init__(self, cells: Cells, arrays: BodyArrays, roles: NDArray[np.uint8]) -> None:
        free = spots((roles[cells.material] != 0) & (cells.rank != BODY))
        self.shown_at: dict[Spot, Node] = {(x, y): Node(_NO_BODY, x, y) for x, y in free}
        self.materials = {Node(_NO_BODY, x, y): int(cells.material[y, x]) for x, y in free}
        self.widths: dict[int, int] = {}
        for row in arrays.rows:
            body, width = int(row["id"]), int(row["width"])
            pixels = arrays.pixels_of(row)["material"].reshape(-1, width)
            self.widths[body] = width
            for x, y in spots(roles[pixels] != 0):
                self.materials[Node(body, x, y)] = int(pixels[y, x])
            for x, y, pixel in arrays.owned(row):
                if (node := Node(body, pixel % width, pixel // width)) in self.materials:
                    self.shown_at[x, y] = node

        self.touching: dict[Node, list[Node]] = defaultdict(list)
        for node in self.materials:
            beside = (Node(node.body, node.x + dx, node.y + dy) for dx, dy in SIDES)
            self.touching[node] += filter(self.materials.__contains__, beside)
        for (x, y), node in self.shown_at.items():
            others = (self.shown_at.get((x + dx, y + dy)) for dx, dy in SIDES)
            self.touching[node] += (other for other in others if other and other.body != node.body)

    def place_of(self, pixel: Node) -> int:
        return pixel.y * self.widths[pixel.body] + pixel.x

    def flood(self, starts: Iterable[Node], passes: Callable[[Node, Node], bool]) -> set[Node]:
        reached = set(starts)
        front = list(reached)
        for node in front:
            for other in self.touching[node]:
                if other not in reached and passes(node, other):
                    reached.add(other)
                    front.append(other)
        return reached


class Network:
    def __init__(self, tiles: object, roles: NDArray[np.uint8], signals: NDArray[np.uint8]) -> None:
        self._roles, self._signals = roles, signals

    def forget(self) -> None:
        pass

    def finds_battery(self, cells: Cells, arrays: BodyArrays) -> bool:
        matter = [cells.material, *(arrays.pixels_of(row)["material"] for row in arrays.rows)]
        return any((self._roles[each] & Role.BATTERY).any() for each in matter)

    def update(
        self, cells: Cells, arrays: BodyArrays, controls: Mapping[int, Sequence[int]]
    ) -> dict[int, list[int]]:
        """Charges all that is joined to a battery. Gives the bodies whose controls have changed."""
        graph, plane = Graph(cells, arrays, self._roles), cells.planes.window("charge")
        roles = {node: int(self._roles[material]) for node, material in graph.materials.items()}

        def was_charged(node: Node) -> bool:
            if node.body == _NO_BODY:
                return bool(plane[node.y, node.x])
            return graph.place_of(node) in controls.get(node.body, ())

        def passes(node: Node, other: Node) -> bool:
            a, b = graph.materials[node], graph.materials[other]
            return other not in blocked and not (self._signals[a, b] or self._signals[b, a])

        blocked = self._open_relays(graph, was_charged)
        batteries = {node for node, role in roles.items() if role & Role.BATTERY}
        charged = graph.flood(batteries - blocked, passes)

        after = np.zeros_like(plane)
        for (x, y), node in graph.shown_at.items():
            after[y, x] = _charge_of(node, roles[node]) if node in charged else Charge.NONE
        rows, columns = np.nonzero(after != plane)
        cells.planes.tiles[rows // TILE, columns // TILE] = Mark.ALL
        plane[:] = after

        now: dict[int, list[int]] = {body: [] for body in graph.widths}
        for node in sorted(charged, key=lambda node: (node.y, node.x)):
            if node.body != _NO_BODY and roles[node] & Role.CONTROL:
                now[node.body].append(graph.place_of(node))
        return {body: own for body, own in now.items() if own != list(controls.get(body, ()))}

    def _open_relays(self, graph: Graph, was_charged: Callable[[Node], bool]) -> set[Node]:
        """The nodes of each patch that lacks the signal to close it, or has the one to open it."""
        materials = graph.materials
        unjudged = {node for node in materials if self._roles[materials[node]] & Role.RELAY}
        blocked: set[Node] = set()
        while unjudged:
            first = unjudged.pop()
            patch = graph.flood([first], lambda node, other: materials[node] == materials[other])
            unjudged -= patch
            relay, signals = materials[first], 0
            for other in (other for node in patch for other in graph.touching[node]):
                signals |= int(self._signals[relay, materials[other]]) * was_charged(other)
            needs_closing = self._roles[relay] & Role.NORMALLY_OPEN
            if signals & Signal.OPENS or (needs_closing and not signals & Signal.CLOSES):
                blocked |= patch
        return blocked


def _charge_of(node: Node, role: int) -> Charge:
    if node.body != _NO_BODY or role & Role.RELAY:
        return Charge.FITTING
    return Charge.BATTERY if role & Role.BATTERY else Charge.WIRE
