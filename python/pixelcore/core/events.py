"""What happened in a tick, as the subsystems report it."""

from typing import NamedTuple

from pixelcore.core.checks import Point
from pixelcore.core.state import State


class Happening(NamedTuple):
    """An event before users see it: bodies are ids. The point is in world coordinates."""

    kind: str
    bodies: tuple[int, ...] | None = None
    point: Point | None = None
    speed: float | None = None
    reason: str | None = None


class EventQueue:
    """Events wait here until a tick ends, so those caused by edits come with the next step."""

    def __init__(self) -> None:
        self.waiting: list[Happening] = []

    def add(self, happening: Happening) -> None:
        self.waiting.append(happening)

    def take(self) -> list[Happening]:
        taken, self.waiting = self.waiting, []
        return taken

    def capture(self) -> State:
        return {"waiting": [list(happening) for happening in self.waiting]}

    def restore(self, state: State) -> None:
        self.waiting = [
            Happening._make(tuple(field) if isinstance(field, list) else field for field in fields)
            for fields in state["waiting"]
        ]
