"""The rules and levels of the three tasks."""

import gymnasium
import numpy as np
import pytest

import pixelcore as pc
import pixelcore.gym
from task_policies import POLICIES, play

each_task = pytest.mark.parametrize("task", POLICIES)
IDS = {material.name: material.id for material in pc.Materials.default()}


def started(task, seed=0):
    env = gymnasium.make(f"pixelcore/{task}-v0", render_mode="rgb_array")
    return env, env.reset(seed=seed)[0]


@each_task
def test_a_script_solves_every_level_and_random_play_hardly_any(task):
    envs = gymnasium.make_vec(f"pixelcore/{task}-v0", 32, threads=1)
    scripted, chance = play(envs, POLICIES[task]), play(envs, None)
    assert scripted.succeeded.all()
    assert chance.succeeded.mean() < 0.1
    assert scripted.returns.mean() > max(0.7, 4 * chance.returns.mean())
    assert chance.moving > 0.6


@each_task
def test_levels_differ(task):
    observations, _ = gymnasium.make_vec(f"pixelcore/{task}-v0", 64).reset(seed=0)
    assert len({cells.tobytes() for cells in observations["cells"]}) > 56


@each_task
def test_doing_nothing_earns_nothing(task):
    envs = gymnasium.make_vec(f"pixelcore/{task}-v0", 16)
    idle = (1, 1) if task == "PushSand" else (0, 0, 0)
    assert not play(envs, lambda first: lambda observation: idle).returns.any()


@each_task
def test_a_picture_shows_the_world(task):
    env, _ = started(task)
    first = env.render()
    assert (first.shape, first.dtype) == ((384, 384, 3), np.uint8)
    plain = env.unwrapped.world.render(scale=6)[..., :3]
    assert (first == plain).mean() > 0.97


def test_blowing_the_sand_into_the_drain_ends_the_episode():
    env, observation = started("PushSand")
    away = 0 if observation["state"][1] > 0.5 else 2
    for step in range(60):
        observation, _, terminated, _, info = env.step((away if step % 2 else 1, away))
        if terminated:
            break
    assert (terminated, info) == (True, {"is_success": False})
    assert observation["state"][4] > 0.2


def test_a_dose_cannot_replace_a_tower_and_the_doses_run_out():
    env, first = started("Demolish")
    row, column = np.argwhere(first["cells"] == IDS["glass"])[0] // 4
    for _ in range(7):
        observation = env.step((2, column, row))[0]
    assert np.array_equal(observation["cells"], first["cells"])
    for _ in range(3):
        observation = env.step((3, 0, 0))[0]
    assert (env.unwrapped.world.count("gunpowder"), observation["state"][0]) == (16, 0)


def test_there_are_four_walls():
    env, _ = started("BuildChannel")
    for row in range(6):
        observation = env.step((2, 12, 2 * row))[0]
    assert np.count_nonzero(observation["cells"] == IDS["brick"]) == 4 * 32


def test_the_lowest_wall_stays_clear_of_the_cup():
    env, first = started("BuildChannel")
    cup = round(first["state"][1] * 32)
    for column in range(cup - 11, cup + 1, 3):
        observation = env.step((2, max(column, 0), 15))[0]
    assert np.array_equal(observation["cells"] == IDS["glass"], first["cells"] == IDS["glass"])
