"""The mouse as a hand.

The hand follows the pointer, but stands still while it charges, so that the pointer can aim.
"""

import math
from functools import partial

from pixelcore.api.events import Event
from pixelcore.api.handles.body import Body
from pixelcore.api.handles.hand import Hand
from pixelcore.core.checks import Point
from pixelcore.core.regions import Circle
from pixelcore.viewer import text
from pixelcore.viewer.drawing import ACCENT, TEXT, Area, Shape, box, boxes, faded, ring
from pixelcore.viewer.materials.catalogue import catalogue
from pixelcore.viewer.mode import Control
from pixelcore.viewer.panel import Button, Section, choices
from pixelcore.viewer.sandbox import Sandbox
from pixelcore.viewer.steps import following
from pixelcore.viewer.tools.brush import Brush
from pixelcore.viewer.tools.tool import Tool

_SOURCES = ("cells", "stores", "bodies")
_PRIMED_MODES = (
    ("pinned", "pinned", "A primed body waits where it was"),
    ("orbit", "orbit", "A primed body circles the hand"),
)
_NEAR = 4  # Cells within which the pointer is on a body, or has not moved.
_FLING_SPEED = 60
# A body that is primed with no charge leaves at this speed, or slower if it is heavier than this.
_PRIMED_SPEED, _HEAVY = 340, 400
_TIPS = (
    "Shift primes what is held",
    "Left click launches, right takes back",
    "N launches the next, M all",
    "Hold F to siphon, V to pour",
)


class HandTool(Tool):
    """It uses the world's first hand, and adds one if there is none."""

    label, key = "Hand", "8"
    hint = "Click a body to grab it. Then hold to charge, aim, and let go to throw"

    def __init__(self, sandbox: Sandbox, brush: Brush) -> None:
        super().__init__(sandbox, brush)
        self.source, self.mode = _SOURCES[0], "pinned"
        self._charging = False
        # It stays still for the tick that ends a charge too, or its leap would count as a swing.
        self._standing = False
        self._grabbed_at: Point | None = None
        self._aim: Point = (1, -0.6)
        self._selected: Body | None = None
        self._to_pour = ""
        self._flows: tuple[str | None, str | None] = None, None

    def controls(self) -> list[Control]:
        return [
            Control("Left click", "grab; or drag and fling"),
            Control("Hold left", "charge and aim, then let go to throw"),
            Control("Right click", "drop"),
            Control("Shift", "prime the held body, with its charge", {"shift": self._prime}),
            Control("Tab or point", "select a primed body", {"tab": self._select_next}),
            Control("Left, right click", "launch it, take it back"),
            Control("N", "launch the next", {"n": self._launch_next}),
            Control("M", "launch all", {"m": self._launch_all}),
            Control("Hold F", "siphon", {"f": self._sandbox.begin_edit}),
            Control("Hold V", "pour", {"v": self._sandbox.begin_edit}),
        ]

    def sections(self) -> list[Section]:
        icons, pourable = catalogue(self._sandbox.world.materials), self._pourable()
        carried = [
            Button(
                f"{amount:,} {name}",
                partial(setattr, self, "_to_pour", name),
                name == pourable,
                icons[name].swatch if name in icons else None,
                "Hold V to pour it, or click on nothing to hold it all as a sack",
            )
            for name, amount in (self._hand.carried if self._hand else {}).items()
        ]
        return [
            Section("The hand", 1, [Button(tip) for tip in _TIPS], 19),
            Section("Primed bodies", 2, choices(self, "mode", *_PRIMED_MODES)),
            Section("Siphon", 3, choices(self, "source", *((s, s, "") for s in _SOURCES))),
            Section("Carrying", 1, carried or [Button("nothing")]),
        ]

    def press_right(self) -> bool:
        self._sandbox.begin_edit()
        hand = self._follow_pointer()
        selected = self._selection(hand)
        self.cancel()
        if _held(hand):
            hand.drop()
        elif selected:
            hand.pick_back(selected)
        return True

    def press(self) -> None:
        self._sandbox.begin_edit()
        hand, at = self._follow_pointer(), self._camera.pointed
        selected = self._selection(hand)
        if _held(hand):
            self._charging = self._standing = True
            hand.charge()
        else:
            touched = self._sandbox.world.bodies_in(Circle(*at, _NEAR))
            free = [body for body in touched if body not in _primed(hand)]
            if selected and not free:
                hand.release(selected, self._aim_from(selected.center_of_mass))
            else:
                self._grabbed_at = at
                hand.grab(min(free, key=lambda b: math.dist(b.center_of_mass, at), default=None))

    def release(self) -> None:
        hand, charging, grabbed_at = self._hand, self._charging, self._grabbed_at
        self.cancel()
        if not hand or not (held := _held(hand)):
            return
        if charging:
            hand.throw(self._aim_from(held.center_of_mass))
        elif grabbed_at and math.dist(grabbed_at, self._camera.pointed) > _NEAR:
            if math.hypot(*hand.velocity) > _FLING_SPEED:
                hand.throw()
            else:
                hand.drop()

    def cancel(self) -> None:
        """Forgets the gesture under way. After a rewind, the hand may be doing something else."""
        self._charging, self._grabbed_at = False, None
        if hand := self._hand:
            self._flows = hand.siphoning, hand.pouring

    def before_tick(self, *, chosen: bool) -> None:
        if chosen and self._stage.pointed_at:
            self._follow_pointer()
        self._standing = self._charging
        keys = self._stage.held if chosen else set()
        flows = self.source if "f" in keys else None, self._pourable() if "v" in keys else None
        if flows != self._flows and (hand := self._hand):
            self._flows = flows
            hand.siphon(flows[0])
            hand.pour(flows[1])

    def report(self, events: list[Event]) -> None:
        for event in events:
            if event.kind == "rejected" and event.reason:
                self._stage.say(event.reason.capitalize())

    def shapes(self) -> list[Shape]:
        if not (hand := self._hand):
            return []
        camera, scale = self._camera, self._stage.scale
        x, y = camera.on_screen(*hand.position)
        shapes = [
            ring(x, y, hand.reach * camera.zoom, scale, faded(TEXT, 130 if hand.siphoning else 40))
        ]
        selected = self._selection(hand)
        for number, body in enumerate(_primed(hand), 1):
            colour = ACCENT if body == selected else faded(TEXT, 150)
            left, top = camera.on_screen(*body.position)
            radius = (math.hypot(*body.mask.shape) / 2 + 1) * camera.zoom
            order = text.label(str(number), scale, colour)
            shapes.append(ring(left, top, radius, 1.5 * scale, colour))
            shapes.append(order.at(left - order.width / 2, top - radius - order.height))
        held = _held(hand)
        leaving = held or selected
        if leaving and (self._charging or not held):
            aim = self._aim_from(leaving.center_of_mass)
            arc = hand.preview_arc(aim, body=None if held else leaving)
            shapes.append(boxes(camera.all_on_screen(arc[2::2]) - 2 * scale, 4 * scale, ACCENT))
        if (power := hand.power) is not None:
            bar = Area(
                x - 24 * scale, y + hand.reach * camera.zoom + 6 * scale, 48 * scale, 5 * scale
            )
            shapes += [box(bar, (0, 0, 0, 170)), box(bar._replace(width=bar.width * power), ACCENT)]
        if carried := sum(hand.carried.values()):
            shapes.append(text.label(f"{carried:,}", scale).at(x + 14 * scale, y - 24 * scale))
        return shapes

    @property
    def _hand(self) -> Hand | None:
        return next(iter(self._sandbox.world.hands), None)

    def _follow_pointer(self) -> Hand:
        at = self._camera.pointed
        hand = self._hand or self._sandbox.world.add_hand(at, strength=_HEAVY)
        if not self._standing and hand.position != at:
            hand.move_to(*at)
        return hand

    def _aim_from(self, start: Point) -> Point:
        """Towards the pointer, or as before if that is too near to give a direction."""
        x, y = self._camera.pointed
        if math.dist(start, (x, y)) > _NEAR:
            self._aim = x - start[0], y - start[1]
        return self._aim

    def _selection(self, hand: Hand) -> Body | None:
        primed = _primed(hand)
        if primed and self.mode == "pinned":
            touched = self._sandbox.world.bodies_in(Circle(*self._camera.pointed, 1))
            self._selected = next((body for body in touched if body in primed), self._selected)
        if self._selected not in primed:
            self._selected = next(iter(primed), None)
        return self._selected

    def _select_next(self) -> None:
        if (hand := self._hand) and (selected := self._selection(hand)):
            self._selected = following(_primed(hand), selected)

    def _pourable(self) -> str | None:
        carried = self._hand.carried if self._hand else {}
        names = [name for name in carried if name in self._sandbox.world.materials]
        return self._to_pour if self._to_pour in names else next(iter(names), None)

    def _prime(self) -> None:
        if (hand := self._hand) and (held := _held(hand)):
            self._sandbox.begin_edit()
            uncharged = _PRIMED_SPEED * min(held.mass, _HEAVY)
            hand.prime(mode=self.mode, impulse=None if self._charging else uncharged)
            self.cancel()

    def _launch_next(self) -> None:
        if (hand := self._hand) and (primed := _primed(hand)):
            self._sandbox.begin_edit()
            hand.release_next(self._aim_from(primed[0].center_of_mass))

    def _launch_all(self) -> None:
        if (hand := self._hand) and (selected := self._selection(hand)):
            self._sandbox.begin_edit()
            hand.release_all(self._aim_from(selected.center_of_mass))


def _primed(hand: Hand) -> list[Body]:
    """A hand keeps a body that the window has left until the next tick, which a pause puts off."""
    return [body for body in hand.primed if body.loaded]


def _held(hand: Hand) -> Body | None:
    return hand.held if hand.held and hand.held.loaded else None
