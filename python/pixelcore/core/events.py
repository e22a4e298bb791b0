"""What happened in a tick, as the systems report it."""

from typing import NamedTuple

from pixelcore.core.checks import Point
from pixelcore.core.forms import COUNT, FINITE, TEXT, ListOf, Maybe, Record, TupleOf
from pixelcore.core.part import Part, named
from pixelcore.core.state import State


class Happening(NamedTuple):
    """An event before users see it: bodies are ids. The point is in world coordinates."""

    kind: str
    bodies: tuple[int, ...] | None = None
    point: Point | None = None
    speed: float | None = None
    reason: str | None = None
    joint: int | None = None
    material: str | None = None
    radius: float | None = None
    character: int | None = None


_HAPPENING = Record(
    Happening,
    kind=TEXT,
    bodies=Maybe(ListOf(COUNT, tuple)),
    point=Maybe(TupleOf(FINITE, FINITE)),
    speed=Maybe(FINITE),
    reason=Maybe(TEXT),
    joint=Maybe(COUNT),
    material=Maybe(TEXT),
    radius=Maybe(FINITE),
    character=Maybe(COUNT),
)


class EventQueue(Part):
    """Events wait here until a tick ends, so those caused by edits come with the next step."""

    name = "events"
    form = Record(waiting=ListOf(_HAPPENING))

    def __init__(self) -> None:
        self.waiting: list[Happening] = []

    def add(self, happening: Happening) -> None:
        self.waiting.append(happening)

    def take(self) -> list[Happening]:
        taken, self.waiting = self.waiting, []
        return taken

    def upgrade(self, tree: State, version: int) -> None:
        waiting = tree[self.name]["waiting"]
        tree[self.name] = {"waiting": [named("kind bodies point speed reason", e) for e in waiting]}
