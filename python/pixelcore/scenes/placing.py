"""The sprites that ship with the package."""

from pathlib import Path
from types import MappingProxyType
from typing import Any

from pixelcore.api.handles.body import Body
from pixelcore.api.world import World
from pixelcore.core import checks

# What each one is made of.
SPRITES = MappingProxyType(
    {
        "crate": "wood",
        "box": "wood",
        "barrel": "wood",
        "plank": "wood",
        "log": "wood",
        "wheel": "wood",
        "boat": "wood",
        "tower": "wood",
        "ball": "rubber",
        "ice": "ice",
        "dynamite": "tnt",
        "boulder": "stone",
        "slab": "stone",
        "pillar": "brick",
        "cannonball": "metal",
        "anvil": "metal",
        "bucket": "metal",
    }
)


def sprite_path(name: str) -> Path:
    return Path(__file__).with_name("sprites") / f"{name}.png"


def place(world: World, sprite: str, at: checks.Point, **options: Any) -> Body:
    """Spawns one of `SPRITES`. The options are those of `World.spawn`."""
    name = checks.choice("sprite", sprite, SPRITES)
    return world.spawn(sprite_path(name), at, **{"material": SPRITES[name], **options})
