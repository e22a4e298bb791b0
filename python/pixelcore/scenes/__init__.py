"""Ready-made worlds. Each module here is one scene, and reads as an example."""

from importlib import import_module
from typing import Any

from pixelcore.api.world import World
from pixelcore.core import checks
from pixelcore.scenes.placing import SPRITES, place

__all__ = ["NAMES", "SPRITES", "load", "place", "summary"]

NAMES = (
    "campfire",
    "dam",
    "volcano",
    "demolition",
    "acid_lab",
    "hourglass",
    "throwing_range",
    "caves",
    "machines",
    "garden",
    "circuits",
    "watermill",
    "steam_engine",
    "gorge",
)


def load(name: str, **world_options: Any) -> World:
    """A new world, at the start of a scene. The options are those of `World`."""
    scene = _module(name)
    maker: Any = World.infinite if getattr(scene, "ENDLESS", False) else World
    checks.keywords(maker, world_options, fixed=("width", "height", "window"))
    world: World = scene.build(**world_options)
    return world


def summary(name: str) -> str:
    return str(_module(name).SUMMARY)


def _module(name: str) -> Any:
    return import_module(f"{__name__}.{checks.choice('scene', name, NAMES)}")
