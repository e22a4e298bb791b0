"""The hollows that a body's pixels close in: the twin of cpp/bodies/chambers.cpp."""

from typing import Any

from pixelcore.reference.core.cells import Spot
from pixelcore.reference.systems.bodies.body_arrays import AROUND, BodyArrays
from pixelcore.reference.systems.bodies.placement import Placement

NO_CHAMBER = 0


class Chambers:
    """A chamber is a stretch of empty pixels, joined by sides or corners, that reaches no edge.

    They are counted from 1, in the order of their first pixels.
    """

    def __init__(self, arrays: BodyArrays, body: Any) -> None:
        width, height = int(body["width"]), int(body["height"])
        materials = arrays.pixels_of(body)["material"].tolist()
        empty = [(n % width, n // width) for n, material in enumerate(materials) if not material]
        unseen = set(empty)
        self._numbers: dict[int, int] = {}
        self.middles: dict[int, int] = {}  # For each chamber, the pixel at the mean of its own.
        for start in empty:
            if start not in unseen:
                continue
            unseen.remove(start)
            hollow = [start]
            for x, y in hollow:
                found = unseen.intersection((x + dx, y + dy) for dx, dy in AROUND)
                unseen -= found
                hollow += found
            if all(0 < x < width - 1 and 0 < y < height - 1 for x, y in hollow):
                chamber = len(self.middles) + 1
                self._numbers |= {y * width + x: chamber for x, y in hollow}
                column, row = (sum(values) // len(hollow) for values in zip(*hollow, strict=True))
                self.middles[chamber] = row * width + column

    def at(self, place: Placement, spot: Spot) -> int:
        """The chamber that a cell lies in, or NO_CHAMBER."""
        return self._numbers.get(place.sample(*spot), NO_CHAMBER)
