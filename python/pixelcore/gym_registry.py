"""Names the environments to Gymnasium, which loads `pixelcore.gym` only when one is made."""

import sys

MOVE_SAND = "pixelcore/MoveSand-v0"


def register_environments() -> None:
    """It does nothing unless Gymnasium has been imported already, as that takes a while."""
    registration = sys.modules.get("gymnasium.envs.registration")
    if not registration or MOVE_SAND in registration.registry:
        return
    registration.register(MOVE_SAND, "pixelcore.gym:MoveSand", max_episode_steps=300)
    for module, task, most_steps in (
        ("push_sand", "PushSand", 60),
        ("demolish", "Demolish", 100),
        ("build_channel", "BuildChannel", 120),
    ):
        registration.register(
            f"pixelcore/{task}-v0",
            "pixelcore.gym:TaskEnv",
            vector_entry_point="pixelcore.gym:TaskVectorEnv",
            max_episode_steps=most_steps,
            kwargs={"task": f"pixelcore.gym.tasks.{module}:{task}"},
        )
