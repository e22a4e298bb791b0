"""Names the environments to Gymnasium, which loads `pixelcore.gym` only when one is made."""

import sys

MOVE_SAND = "pixelcore/MoveSand-v0"


def register_environments() -> None:
    """It does nothing unless Gymnasium has been imported already, as that takes a while."""
    registration = sys.modules.get("gymnasium.envs.registration")
    if registration and MOVE_SAND not in registration.registry:
        registration.register(MOVE_SAND, "pixelcore.gym:MoveSand", max_episode_steps=300)
