"""The one protocol through which a world runs, checksums, saves, streams and rewinds a system."""

from collections import Counter
from typing import Any, ClassVar

import numpy as np

from pixelcore.core.forms import Record
from pixelcore.core.grid.moves import Move, Parcel
from pixelcore.core.held import Held
from pixelcore.core.ids import Ids
from pixelcore.core.material_map import MaterialMap
from pixelcore.core.stages import Work
from pixelcore.core.state import State


class Census:
    """`matter` is by material id. `resources` is what is kept as numbers, by name."""

    def __init__(self, materials: int) -> None:
        self.matter = np.zeros(materials, np.int64)
        self.resources: Counter[str] = Counter()


class Part:
    """A system's state and its work. It overrides only what it needs.

    The simplest part has a `name`, a `form`, and an attribute for each field of that form.
    """

    # Its key in a state and in a file, so it can never change.
    name: ClassVar[str]
    form = Record()
    # The contents of its parcels, if it has things that stay behind when the window moves.
    parcel_form = Record()
    # The count of its things, if users have handles on them.
    ids: Ids | None = None
    # False for a part that is saved, copied and rewound, but decides nothing in the world.
    checksummed: ClassVar[bool] = True

    def work(self) -> Work:
        return {}

    def may_refuse_ticks(self) -> bool:
        """Whether a tick might be refused, for want of something that worlds share."""
        return False

    def count(self, census: Census) -> None:
        """Adds the loaded matter and resources that it holds."""

    # State

    def capture(self) -> State:
        """A live value for each field of `form`: all that decides the future, and nothing else."""
        return {name: getattr(self, name) for name in self.form.fields}

    def prepare_restore(self, state: State) -> None:
        """Takes whatever `restore` needs and could be refused, before any part has changed."""

    def restore(self, state: State) -> None:
        """The inverse of `capture`. It must never write to an array of `state`, then or later."""
        for name, value in state.items():
            setattr(self, name, value)

    def checkpoint(self) -> None:
        """Drops whatever `capture` cannot hold, so that `at_checkpoint` is true."""

    def at_checkpoint(self) -> bool:
        """Whether a state captured now, once restored, runs on exactly as this part does."""
        return True

    def can_hold(self) -> bool:
        """Whether `held` works, so that a keyframe need not wait for a checkpoint."""
        return True

    def held(self) -> Held:
        """What `checkpoint` would drop. It is asked only between them, and changes nothing."""
        raise NotImplementedError

    def take_up(self, held: Held) -> None:
        """The inverse of `held`. It comes once every part has been restored."""
        held.put_back()

    def held_bytes(self) -> int:
        """Of all that it has held and is still in use, beyond the `size` of each."""
        return 0

    def close(self) -> None:
        """Frees what there can only be so many of. It comes at a checkpoint."""

    # The way back in

    def upgrade(self, tree: State, version: int) -> None:
        """Replaces its entries in the plain state of an older version, changing none in place."""

    def remap(self, where: str, plain: State, materials: MaterialMap) -> State:
        """Carries its plain state over to the world's materials."""
        remapped: State = self.form.remapped(where, plain, materials)
        return remapped

    def check(self, state: State, tree: State) -> None:
        """Refuses a file's state that has the right form and is still impossible.

        `tree` has the tick and every part's state, as `restore` would be given them.
        """

    def unsettle(self, away: list[int]) -> None:
        """Wakes what rests, since the world has other materials or physics than when it was saved.

        `away` has the ids of its things outside the window.
        """

    # The window's moves

    def prepare_enter(self) -> None:
        """Takes whatever `enter` needs and could be refused, when it has things with ids away."""

    def leave(self, move: Move) -> list[Parcel]:
        """Gives up what will not be in the new window. No cell has moved yet. It cannot fail."""
        return []

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        """Takes its parcels back. The cells have moved, and new ones are loaded. It cannot fail."""

    def upgrade_parcel(self, parcel: Parcel, version: int) -> State:
        """Gives the plain contents of a parcel of an older version in today's form."""
        return parcel.contents

    def remap_parcel(self, where: str, plain: State, materials: MaterialMap) -> State:
        remapped: State = self.parcel_form.remapped(where, plain, materials)
        return remapped

    def check_parcel(self, where: str, parcel: Parcel) -> None:
        """As `check`, for a parcel."""


def named(names: str, values: Any) -> State:
    """Version 1 stored records by position. `names` gives their order then, with spaces between."""
    return dict(zip(names.split(), values, strict=True))


def upgraded_ids(tree: State, name: str) -> State:
    """Version 1 kept each count of ids as a part of its own."""
    return {"next_id": tree.pop(name)["next"]} if name in tree else {}
