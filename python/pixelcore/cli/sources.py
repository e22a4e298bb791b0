"""The worlds that a command line can name."""

import os
from typing import Any

from pixelcore import scenes
from pixelcore.api.world import World


def world_named(name: str, *, seed: int, **options: Any) -> World:
    """A scene, or else a saved world. A bare word that is neither counts as a misspelt scene."""
    looks_like_file = os.path.exists(name) or "." in name or os.sep in name  # noqa: PTH110
    if looks_like_file and name.casefold() not in scenes.NAMES:
        return World.open(name, **options)
    return scenes.load(name, seed=seed, **options)
