"""Names the environments to Gymnasium, which loads `pixelcore.gym` only when one is made."""

import sys

MOVE_SAND = "pixelcore/MoveSand-v0"
# The most steps in an episode of each task.
_TASK_STEPS = {"PushSand": 60, "Demolish": 100, "BuildChannel": 120}


def register_environments() -> None:
    """It does nothing unless Gymnasium has been imported already, as that takes a while."""
    registration = sys.modules.get("gymnasium.envs.registration")
    if not registration or MOVE_SAND in registration.registry:
        return
    registration.register(MOVE_SAND, "pixelcore.gym:MoveSand", max_episode_steps=300)
    for task, steps in _TASK_STEPS.items():
        registration.register(
            f"pixelcore/{task}-v0",
            "pixelcore.gym:TaskEnv",
            vector_entry_point="pixelcore.gym:TaskVectorEnv",
            max_episode_steps=steps,
            kwargs={"task": f"pixelcore.gym:{task}"},
        )
