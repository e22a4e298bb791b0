"""A falling-sand engine in which every pixel is simulated, rigid bodies included."""

from typing import TYPE_CHECKING

from pixelcore import aliases, gym_registry
from pixelcore.api.batch import WorldBatch
from pixelcore.api.events import Event
from pixelcore.api.handles.body import Body
from pixelcore.api.handles.character import Character
from pixelcore.api.handles.emitter import Emitter
from pixelcore.api.handles.hand import Hand
from pixelcore.api.handles.joint import Joint
from pixelcore.api.handles.store import Store
from pixelcore.api.joint_kinds import Hinge, Motor, Rope, Slider, Spring, Weld, Wheel
from pixelcore.api.rays import Hit
from pixelcore.api.world import World
from pixelcore.core.materials import Material, Materials
from pixelcore.core.regions import Circle, Line, Rect
from pixelcore.core.resources import Lot
from pixelcore.errors import PixelcoreError
from pixelcore.media.film import Recording
from pixelcore.rendering.looks import Light
from pixelcore.runtime.history.record import Moment
from pixelcore.runtime.history.snapshot import Snapshot
from pixelcore.runtime.streaming.ungiven import Arrival
from pixelcore.viewer import view

__all__ = [
    "Arrival",
    "Body",
    "Character",
    "Circle",
    "Emitter",
    "Event",
    "Hand",
    "Hinge",
    "Hit",
    "Joint",
    "Light",
    "Line",
    "Lot",
    "Material",
    "Materials",
    "Moment",
    "Motor",
    "PixelcoreError",
    "Recording",
    "Rect",
    "Rope",
    "Slider",
    "Snapshot",
    "Spring",
    "Store",
    "Weld",
    "Wheel",
    "World",
    "WorldBatch",
    "view",
]

aliases.install()
gym_registry.register_environments()

if not TYPE_CHECKING:
    __getattr__ = aliases.old_module
