"""A falling-sand engine in which every pixel is simulated, rigid bodies included."""

from pixelcore import _gym_registry
from pixelcore.errors import PixelcoreError
from pixelcore.handles.body import Body
from pixelcore.handles.emitter import Emitter
from pixelcore.handles.event import Event
from pixelcore.handles.hand import Hand
from pixelcore.handles.hit import Hit
from pixelcore.handles.store import Store
from pixelcore.history.record import Moment
from pixelcore.history.snapshot import Snapshot
from pixelcore.materials import Material, Materials
from pixelcore.regions import Circle, Line, Rect
from pixelcore.rendering.film import Recording
from pixelcore.resources import Lot
from pixelcore.viewer import view
from pixelcore.world import World

__all__ = [
    "Body",
    "Circle",
    "Emitter",
    "Event",
    "Hand",
    "Hit",
    "Line",
    "Lot",
    "Material",
    "Materials",
    "Moment",
    "PixelcoreError",
    "Recording",
    "Rect",
    "Snapshot",
    "Store",
    "World",
    "view",
]

_gym_registry.register_environments()
