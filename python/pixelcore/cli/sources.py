"""The worlds that a command line can name."""

import os
import sys
import warnings
from typing import Any

from pixelcore import scenes
from pixelcore.api.world import World

_MAP_SUFFIXES = (".tmx", ".tmj", ".json")


def world_named(name: str, *, seed: int, **options: Any) -> World:
    """A scene, a Tiled map or a saved world. A bare word that is none is a misspelt scene."""
    if name.casefold().endswith(_MAP_SUFFIXES):
        return _level(name, seed=seed, **options)
    if is_saved_world(name):
        return World.open(name, **options)
    return scenes.load(name, seed=seed, **options)


def is_saved_world(name: str) -> bool:
    looks_like_file = os.path.exists(name) or "." in name or os.sep in name  # noqa: PTH110
    is_other = name.casefold() in scenes.NAMES or name.casefold().endswith(_MAP_SUFFIXES)
    return looks_like_file and not is_other


def _level(name: str, **options: Any) -> World:
    from pixelcore import tiled

    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        world = tiled.load(name, **options).world
    for warning in caught:
        print("pixelcore:", warning.message, file=sys.stderr)
    return world
