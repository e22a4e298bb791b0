"""What the state knows of the world beyond the window."""

import numpy as np

from pixelcore.core.grid.moves import Parcel
from pixelcore.core.state import State


class Outside:
    """It changes only when the window moves. Its lists and arrays are replaced, never changed."""

    def __init__(self) -> None:
        self.moves = 0
        # The sum of the digests of the chunks out there, through which the checksum covers them.
        self.digest = 0
        # Parcels that no stored chunk holds. Most reach out of the window from a chunk inside it.
        self.waiting: list[State] = []
        # For each part, the sorted ids of its parcels, whether they wait or are stored.
        self.away: State = {}

    def has(self, part: str, id_: int) -> bool:
        return part in self.away and id_ in self.away[part]

    def note(self, part: str, leaving: list[Parcel], returning: list[Parcel]) -> None:
        gone, back = ([p.id for p in parcels if p.id] for parcels in (leaving, returning))
        if gone or back:
            ids = np.setdiff1d(np.union1d(self.away.get(part, gone), gone), back)
            self.away = {**self.away, part: ids.astype(np.int64)}

    def capture(self) -> State:
        return dict(vars(self))

    def restore(self, state: State) -> None:
        self.moves, self.digest = state["moves"], state["digest"]
        self.waiting, self.away = state["waiting"], state["away"]
