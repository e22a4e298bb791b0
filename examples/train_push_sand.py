"""Trains a small policy to push sand, and plots its return beside that of random play.

Needs `pip install stable-baselines3 matplotlib`. It takes about a minute on one core, and writes
push_sand.png.
"""

import argparse

import gymnasium
import numpy as np
import torch
from matplotlib.figure import Figure
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

import pixelcore as pc

TASK = "pixelcore.gym:pixelcore/PushSand-v0"
SAND = pc.Materials.default()["sand"].id
# The policy sees the task's five numbers, and how much sand lies in each of these strips.
STRIPS = 16
# It is tested on levels that it never trains on.
TEST_SEED, TEST_LEVELS = 1_000_000, 256


def features(observations):
    """It serves for one observation or for many."""
    columns = (observations["cells"] == SAND).sum(axis=-2, dtype=np.uint8)
    strips = columns.reshape(*columns.shape[:-1], STRIPS, -1).mean(axis=-1) / 4
    return np.concatenate((observations["state"] * 4 - 2, strips), axis=-1, dtype=np.float32)


class ForBaselines(VecEnv):
    """Stable-Baselines3 has a vector interface of its own, which resets in the same step."""

    def __init__(self, count):
        self.envs = gymnasium.make_vec(TASK, count, autoreset_mode="SameStep", threads=1)
        seen = gymnasium.spaces.Box(-np.inf, np.inf, (5 + STRIPS,))
        super().__init__(count, seen, self.envs.single_action_space)

    def reset(self):
        observations, _ = self.envs.reset(seed=self._seeds)
        self._reset_seeds()
        return features(observations)

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, terminated, truncated, info = self.envs.step(self.actions)
        infos = [{} for _ in range(self.num_envs)]
        for index in np.flatnonzero(terminated | truncated):
            infos[index]["terminal_observation"] = features(info["final_obs"][index])
            infos[index]["TimeLimit.truncated"] = not terminated[index]
        return features(observations), rewards, terminated | truncated, infos

    def close(self):
        self.envs.close()

    def get_attr(self, name, indices=None):
        return [getattr(self.envs, name) for _ in self._get_indices(indices)]

    def set_attr(self, name, value, indices=None):
        setattr(self.envs, name, value)

    def env_method(self, name, *args, indices=None, **kwargs):
        raise NotImplementedError(
            "the environments are one batch, and have no methods of their own"
        )

    def env_is_wrapped(self, wrapper, indices=None):
        return [False for _ in self._get_indices(indices)]


def mean_return(envs, policy):
    """Of one episode on each test level."""
    observations, _ = envs.reset(seed=TEST_SEED)
    returns, playing = np.zeros(envs.num_envs), np.ones(envs.num_envs, bool)
    while playing.any():
        observations, rewards, terminated, truncated, _ = envs.step(policy(observations))
        returns += rewards * playing
        playing &= ~(terminated | truncated)
    return returns.mean()


def plot(steps, learnt, chance):
    figure = Figure(figsize=(6, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(steps, learnt, marker="o", label="PPO")
    axes.axhline(chance, color="grey", linestyle="--", label="random")
    axes.set(title="PushSand-v0", xlabel="steps of training", ylim=(0, 1))
    axes.set(ylabel=f"mean return on {TEST_LEVELS} new levels")
    axes.legend()
    figure.savefig("push_sand.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=16, help="of 8,192 steps each")
    rounds = parser.parse_args().rounds

    torch.set_num_threads(1)
    test = gymnasium.make_vec(TASK, TEST_LEVELS, threads=1)
    test.action_space.seed(0)
    chance = mean_return(test, lambda _: test.action_space.sample())
    print(f"random play: return {chance:.2f}")

    options = {"n_steps": 32, "batch_size": 512, "n_epochs": 4, "learning_rate": 1e-3}
    model = PPO("MlpPolicy", ForBaselines(128), gamma=0.97, seed=0, device="cpu", **options)
    steps, learnt = [], []
    for done in range(rounds + 1):
        if done:
            model.learn(8192, reset_num_timesteps=False)
        steps.append(model.num_timesteps)
        learnt.append(mean_return(test, lambda seen: model.predict(features(seen))[0]))
        print(f"after {steps[-1]:7,} steps: return {learnt[-1]:.2f}", flush=True)
    plot(steps, learnt, chance)


if __name__ == "__main__":
    main()
