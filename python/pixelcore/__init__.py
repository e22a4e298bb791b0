"""A falling-sand engine in which every pixel is simulated, rigid bodies included."""

from pixelcore.errors import PixelcoreError
from pixelcore.handles.body import Body
from pixelcore.handles.emitter import Emitter
from pixelcore.handles.event import Event
from pixelcore.handles.hit import Hit
from pixelcore.history.record import Moment
from pixelcore.history.snapshot import Snapshot
from pixelcore.materials import Material, Materials
from pixelcore.regions import Circle, Line, Rect
from pixelcore.rendering.film import Recording
from pixelcore.world import World

__all__ = [
    "Body",
    "Circle",
    "Emitter",
    "Event",
    "Hit",
    "Line",
    "Material",
    "Materials",
    "Moment",
    "PixelcoreError",
    "Recording",
    "Rect",
    "Snapshot",
    "World",
]
