"""What every system of one world is given."""

from typing import NamedTuple

from pixelcore.core.events import EventQueue
from pixelcore.core.grid.grains import Grains
from pixelcore.core.grid.grid import Grid
from pixelcore.core.hooks import Hooks
from pixelcore.core.settings import Settings


class Context(NamedTuple):
    settings: Settings
    grid: Grid
    grains: Grains
    events: EventQueue
    hooks: Hooks
