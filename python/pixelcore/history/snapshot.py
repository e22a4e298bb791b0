"""A whole world at one tick."""

from dataclasses import dataclass, field

from pixelcore.history.ids import Branches
from pixelcore.history.state import State
from pixelcore.settings import Settings


@dataclass(frozen=True, eq=False)
class Snapshot:
    """What `World.snapshot` gives and `World.restore` takes, any number of times. It pickles."""

    tick: int
    _settings: Settings = field(repr=False)
    _state: State = field(repr=False)
    _branches: dict[str, Branches] = field(repr=False)
