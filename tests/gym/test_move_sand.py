import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import pixelcore as pc
import pixelcore.gym

NAME = "pixelcore/MoveSand-v0"


class Carrier:
    """Fills the hand at the top of the heap, and empties it over the bin."""

    def __init__(self):
        self.delivering = False

    def __call__(self, observation):
        x, y, goal_x, goal_y, carried, _ = observation["state"] * [64, 48, 64, 48, 1, 1]
        sand, _, goal, _ = observation["image"].transpose(2, 0, 1) > 0
        left = np.argwhere(sand & ~goal.any(axis=0))
        self.delivering = carried > 0 and (self.delivering or carried == 1 or not len(left))
        to_y, to_x = (goal_y - 4, goal_x) if self.delivering or not len(left) else left[0] + 0.5
        dx, dy = (np.sign(way) * (abs(way) > 1) for way in (to_x - x, to_y - y))
        tool = 0 if abs(to_x - x) > 4 else 2 if self.delivering else 1
        return np.array([dx + 1, dy + 1, tool], np.int64)


def _run(env, seed, policy, steps=300):
    observation, _ = env.reset(seed=seed)
    results = []
    for _ in range(steps):
        results.append(env.step(policy(observation)))
        observation, _, terminated, truncated, _ = results[-1]
        if terminated or truncated:
            break
    return results


@pytest.mark.filterwarnings("error")
def test_it_passes_gymnasiums_checker():
    check_env(gymnasium.make(NAME, render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize("seed", range(8))
def test_a_scripted_policy_solves_it(seed):
    env = gymnasium.make(NAME)
    results = _run(env, seed, Carrier())
    _, _, terminated, truncated, info = results[-1]
    assert terminated and info["is_success"] and not truncated
    assert 0.8 <= sum(result[1] for result in results) + 1e-9 <= 1
    assert env.unwrapped.world.count("sand") == 110


def test_doing_nothing_earns_nothing_and_runs_out_of_time():
    results = _run(gymnasium.make(NAME), 0, lambda _: [1, 1, 0], steps=1000)
    assert len(results) == 300 and results[-1][3] and not any(result[1] for result in results)


def test_a_seed_decides_the_whole_episode():
    used, new = gymnasium.make(NAME), gymnasium.make(NAME)
    other = _run(used, 4, Carrier(), 40)
    first, second = (_run(env, 5, Carrier(), 40) for env in (used, new))
    assert data_equivalence(first, second, exact=True) and not data_equivalence(first, other)
    assert used.unwrapped.world.checksum() == new.unwrapped.world.checksum()


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vectors_of_it_match_single_ones(mode):
    options = {"context": "spawn"} if mode == "async" else {}
    envs = gymnasium.make_vec(NAME, 2, vectorization_mode=mode, vector_kwargs=options)
    observations, _ = envs.reset(seed=7)
    policies = Carrier(), Carrier()
    for _ in range(40):
        each = [{key: value[n] for key, value in observations.items()} for n in range(2)]
        observations, *_ = envs.step(np.array([policies[n](each[n]) for n in range(2)]))
    envs.close()
    single = _run(gymnasium.make(NAME), 8, Carrier(), 40)[-1][0]
    assert all(np.array_equal(observations[key][1], single[key]) for key in single)


@pytest.mark.parametrize("action", [[3, 0, 0], [0, 0], [0.5, 1, 1], "up"])
def test_a_bad_action_is_refused(action):
    env = pixelcore.gym.MoveSand()
    env.reset(seed=0)
    with pytest.raises(pc.PixelcoreError, match="three whole numbers"):
        env.step(action)


@pytest.mark.parametrize(
    "script",
    [
        f"import gymnasium; gymnasium.make('pixelcore.gym:{NAME}').reset()",
        f"import gymnasium, pixelcore; gymnasium.make('{NAME}').reset()",
        "import sys, pixelcore; assert 'gymnasium' not in sys.modules;"
        f" import pixelcore.gym, gymnasium; gymnasium.make('{NAME}').reset()",
    ],
)
def test_the_ways_to_find_it(script):
    subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", script], check=True)


def test_without_gymnasium_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.delitem(sys.modules, "pixelcore.gym")
    with pytest.raises(pc.PixelcoreError, match="gym extra"):
        __import__("pixelcore.gym")


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_identically_in_a_world_of_its_own(twin_of):
    env, carrier = gymnasium.make(NAME), Carrier()
    observation, _ = env.reset(seed=1)
    twin = twin_of(env)
    for _ in range(60):
        action = carrier(observation)
        observation, *_ = result = env.step(action)
        assert data_equivalence(twin.step(action), result, exact=True)
    assert twin.unwrapped.world.checksum() == env.unwrapped.world.checksum()
