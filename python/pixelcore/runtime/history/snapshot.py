"""A whole world at one tick."""

from dataclasses import dataclass, field

from pixelcore.core.ids import Branches
from pixelcore.core.settings import Settings
from pixelcore.core.state import State
from pixelcore.errors import BadValueError


@dataclass(frozen=True, eq=False)
class Snapshot:
    """What `World.snapshot` gives and `World.restore` takes, any number of times. It pickles."""

    tick: int
    _settings: Settings = field(repr=False)
    _state: State = field(repr=False)
    _branches: dict[str, Branches] = field(repr=False)
    # That of `_state`. Pickles of the first release lack it.
    _version: int = field(default=1, repr=False)

    def _check_fits(self, settings: Settings) -> None:
        if self._settings.streamed != settings.streamed:
            raise BadValueError("the snapshot is of another kind of world: one of them is streamed")
        for name in ("width", "height", "materials", "physics", "fluids", "collapse"):
            if getattr(self._settings, name) != getattr(settings, name):
                raise BadValueError(f"the snapshot is of a world with a different {name}")
