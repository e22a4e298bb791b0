"""Ids for the things in a world."""

from pixelcore.history.state import State


class Ids:
    """Counts up from 1. Each kind of thing has its own count."""

    def __init__(self) -> None:
        self._next = 1

    def take(self) -> int:
        self._next += 1
        return self._next - 1

    def capture(self) -> State:
        return {"next": self._next}

    def restore(self, state: State) -> None:
        self._next = state["next"]
