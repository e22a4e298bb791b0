"""What is in the chambers of moving bodies: the twin of cpp/bodies/cargo.cpp.

It is taken off the grid before any body moves. After they all have, whatever lies in a chamber has
come from outside, and is put out again. Then the cargo goes back.
"""

from typing import Any, NamedTuple

from pixelcore.core.grid.planes import FLUID, SPEED
from pixelcore.reference.core.cells import Cell, Cells, Spot
from pixelcore.reference.systems.bodies.body_arrays import (
    AROUND,
    BodyArrays,
    beside,
    cell_of,
    is_air,
    is_fixed,
)
from pixelcore.reference.systems.bodies.chambers import Chambers
from pixelcore.reference.systems.bodies.exits import find_exits
from pixelcore.reference.systems.bodies.placement import NOT_A_PIXEL, Placement, placement
from pixelcore.reference.systems.bodies.strays import Stray, Strays


class Vessel(NamedTuple):
    """A body with chambers, and its move."""

    body: Any
    chambers: Chambers
    before: Placement
    after: Placement

    def chamber_cells(self, arrays: BodyArrays, place: Placement) -> list[Spot]:
        spots = place.box().within(arrays.window).spots()
        return [spot for spot in spots if self.chambers.at(place, spot)]


class Load(NamedTuple):
    """The cells and the grains of one vessel, each with the spot where it was."""

    items: list[tuple[Cell, Spot]]
    passengers: list[tuple[Stray, Spot]]


class Cargo:
    def __init__(
        self, cells: Cells, arrays: BodyArrays, strays: Strays, vessels: list[Vessel]
    ) -> None:
        """Takes the cargo off the grid, from the smallest vessel up: a jar before its drum."""
        self.cells, self.arrays, self.strays = cells, arrays, strays
        self.aboard: set[object] = set()
        self.vessels = sorted(
            vessels + self._vessels_inside(vessels),
            key=lambda vessel: (vessel.before.width * vessel.before.height, vessel.body["id"]),
        )
        self.loads = [self._pick_up(vessel) for vessel in self.vessels]

    def set_down(self) -> None:
        while self.vessels:
            vessel, load = self.vessels.pop(), self.loads.pop()
            self._put_out_intruders(vessel)
            _Hold(self.cells, self.arrays, vessel, self.vessels, self.strays).stow(load)
            self.aboard -= {stray.key for stray, _ in load.passengers}

    def _vessels_inside(self, vessels: list[Vessel]) -> list[Vessel]:
        """A jar that stands still in a moving drum keeps its own cargo."""
        arrays, moving = self.arrays, {vessel.body["id"] for vessel in vessels}
        spots = [spot for v in vessels for spot in v.chamber_cells(arrays, v.before)]
        covered = [(x, y) for x, y in spots if arrays.owner[y, x]]
        inside = [
            Vessel(body, Chambers(arrays, body), placement(body), placement(body))
            for body in arrays.rows
            if body["id"] not in moving and any(arrays.owns(body, *spot) for spot in covered)
        ]
        return [vessel for vessel in inside if vessel.chambers.middles]

    def _holds_matter(self, spot: Spot) -> bool:
        return not is_air(self.cells, *spot) and not is_fixed(self.cells, *spot)

    def _pick_up(self, vessel: Vessel) -> Load:
        load = Load([], [])
        for spot in filter(self._holds_matter, vessel.chamber_cells(self.arrays, vessel.before)):
            load.items.append((self.cells.get(*spot), spot))
            self.cells.put(*spot, self.cells.air)
        for stray in self.strays.within(vessel.before.box()):
            if vessel.chambers.at(vessel.before, stray.spot) and stray.key not in self.aboard:
                self.aboard.add(stray.key)
                load.passengers.append((stray, stray.spot))
        return load

    def _put_out_intruders(self, vessel: Vessel) -> None:
        cells, arrays, body, place = self.cells, self.arrays, vessel.body, vessel.after
        pixels = arrays.pixels_of(body)
        for spot in vessel.chamber_cells(arrays, place):
            if self._holds_matter(spot):
                self.strays.hold(cells.get(*spot), spot)
                cells.put(*spot, cells.air)
            # Resting powder hides any other pixel, but in a chamber's lining it would be a way in.
            for x, y in filter(self._holds_matter, beside(spot)):
                pixel = place.sample(x, y)
                if pixel != NOT_A_PIXEL and pixels[pixel]["material"]:
                    self.strays.hold(cells.get(x, y), spot)
                    cells.put(x, y, cell_of(pixels[pixel]))
                    arrays.owner[y, x] = body["offset"] + pixel
        intruders = [
            stray
            for stray in self.strays.within(place.box())
            if stray.key not in self.aboard and vessel.chambers.at(place, stray.spot)
        ]
        if intruders:
            exits, walls = find_exits(cells, arrays, body), arrays.owned(body)
            for stray in intruders:
                # With no exit, it waits in the wall until there is one.
                stray.move(exits.get(stray.spot, walls[-1][:2] if walls else stray.spot))


class _Hold:
    """The chambers of one vessel at the end of its move, while its load is set down."""

    def __init__(
        self,
        cells: Cells,
        arrays: BodyArrays,
        vessel: Vessel,
        smaller: list[Vessel],
        strays: Strays,
    ) -> None:
        self.cells, self.vessel, self.strays = cells, vessel, strays
        self.spots = vessel.chamber_cells(arrays, vessel.after)
        # The chambers of a jar inside are not for this load.
        taken = {spot for jar in smaller for spot in jar.chamber_cells(arrays, jar.after)}
        self.open = {
            spot: vessel.chambers.at(vessel.after, spot)
            for spot in self.spots
            if not is_fixed(cells, *spot) and spot not in taken
        }

    def stow(self, load: Load) -> None:
        for stray, spot in load.passengers:
            stray.move(self._berth(spot, powder=False))
        crowded_out: dict[int, list[tuple[Cell, Spot]]] = {}
        for item, spot in load.items:
            powder = not item.motion & FLUID
            # Powder that rested on terrain through a hidden wall must not stay behind as ground.
            cell = item._replace(motion=item.motion & SPEED) if powder else item
            chamber = self.vessel.chambers.at(self.vessel.before, spot)
            to = self._berth(spot, powder=powder)
            if self.open.get(to) != chamber:
                self.strays.hold(cell, to)
            elif is_air(self.cells, *to):
                self.cells.put(*to, cell)
            else:
                crowded_out.setdefault(chamber, []).append((cell, to))
        for chamber in sorted(crowded_out):
            self._squeeze_in(crowded_out[chamber], chamber)

    def _berth(self, spot: Spot, *, powder: bool) -> Spot:
        """Where the matter at a spot goes.

        Powder turns with the body. A fluid only shifts with its chamber, unless the wall is in its
        way. Failing all else, it goes to the chamber's last open cell, or its first cell.
        """
        _, chambers, before, after = self.vessel

        def shifted(pixel: int) -> Spot:
            (old_x, old_y), (new_x, new_y) = before.cover_of(pixel), after.cover_of(pixel)
            return spot[0] + new_x - old_x, spot[1] + new_y - old_y

        chamber = chambers.at(before, spot)
        x, y = shifted(before.sample(*spot))
        choices = [] if powder else [shifted(chambers.middles[chamber])]
        choices += [(x, y), *((x + dx, y + dy) for dx, dy in AROUND)]
        for choice in choices:
            if self.open.get(choice) == chamber:
                return choice
        own = [other for other in self.spots if chambers.at(after, other) == chamber]
        if own:
            return next((other for other in reversed(own) if other in self.open), own[0])
        return min(max(x, 0), self.cells.width - 1), min(max(y, 0), self.cells.height - 1)

    def _squeeze_in(self, items: list[tuple[Cell, Spot]], chamber: int) -> None:
        """Spreads from all the items at once.

        Each takes the first air that its own search finds, or else some that another's found.
        Without any, it waits in the reserve.
        """
        queue = [(spot, number) for number, (_, spot) in enumerate(items)]
        unplaced, seen, surplus = dict(enumerate(items)), set[Spot](), list[Spot]()
        for spot, number in queue:
            if len(surplus) == len(unplaced):
                break
            if spot in seen or self.open.get(spot) != chamber:
                continue
            seen.add(spot)
            if is_air(self.cells, *spot):
                if number in unplaced:
                    self.cells.put(*spot, unplaced.pop(number)[0])
                else:
                    surplus.append(spot)
            queue += [(other, number) for other in beside(spot)]
        for cell, spot in unplaced.values():
            if surplus:
                self.cells.put(*surplus.pop(0), cell)
            else:
                self.strays.hold(cell, spot)
