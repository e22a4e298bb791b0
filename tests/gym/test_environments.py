"""The single and vector environments keep Gymnasium's rules, and agree with each other."""

import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers

import pixelcore as pc
from pixelcore.gym import TaskEnv, TaskVectorEnv
from pixelcore.gym.tasks.push_sand import PushSand
from task_policies import POLICIES, row_of

each_name = pytest.mark.parametrize("name", [f"pixelcore/{task}-v0" for task in POLICIES])
PUSH = "pixelcore/PushSand-v0"


def same(first, second):
    return data_equivalence(first, second, exact=True)


def sampled(space, steps):
    space.seed(0)
    return [space.sample() for _ in range(steps)]


def run(env, actions):
    return tuple(env.step(action) for action in actions)


def started(name=PUSH, count=3, **options):
    envs = gymnasium.make_vec(name, count, **options)
    envs.reset(seed=0)
    return envs


@each_name
@pytest.mark.filterwarnings("error")
def test_it_passes_gymnasiums_checker(name):
    check_env(gymnasium.make(name, render_mode="rgb_array").unwrapped)


@each_name
@pytest.mark.parametrize("mode", AutoresetMode)
def test_the_vector_form_gives_all_that_single_ones_do(name, mode):
    """The results are compared at the end, so none can have been overwritten meanwhile."""
    limit = {"max_episode_steps": 30 if name == PUSH else 12}
    native = gymnasium.make_vec(name, 4, autoreset_mode=mode, threads=2, **limit)
    singles = gymnasium.make_vec(name, 4, "sync", {"autoreset_mode": mode}, **limit)
    assert isinstance(native, TaskVectorEnv)
    assert native.metadata == singles.metadata
    assert native.observation_space == singles.observation_space

    def transcript(envs):
        results = [envs.reset(seed=5)]
        for step, actions in enumerate(sampled(envs.action_space, 40)):
            results.append(envs.step(actions))
            ended = results[-1][2] | results[-1][3]
            if mode == AutoresetMode.DISABLED and ended.any():
                results.append(envs.reset(options={"reset_mask": ended}))
            if step == 7:
                mask = np.array([True, False, True, False])
                results.append(envs.reset(seed=[9, 9, None, 9], options={"reset_mask": mask}))
        return (*results, envs.reset())

    results = transcript(native)
    assert same(results, transcript(singles))
    assert all(result[0] in native.observation_space for result in results)
    _, _, terminated, truncated, _ = zip(*(r for r in results if len(r) == 5), strict=True)
    assert np.any(truncated)
    assert np.any(terminated) == (name == PUSH)


def test_seeds_choose_levels_and_none_goes_on_to_new_ones():
    envs = gymnasium.make_vec(PUSH, 3)
    first, later = envs.reset(seed=4)[0]["state"], envs.reset()[0]["state"]
    assert same(envs.reset(seed=np.array([6, 5, 4]))[0]["state"], first[::-1])
    assert len(np.unique([*first, *later], axis=0)) == 6
    unseeded = [gymnasium.make_vec(PUSH, 8).reset()[0] for _ in range(2)]
    assert not same(*unseeded)


def test_an_unseeded_environment_follows_gymnasiums_generator():
    env, *given = (TaskEnv(PushSand) for _ in range(3))
    assert same(env.reset(), TaskEnv(PushSand).reset(seed=env.np_random_seed))
    for each in given:
        each.np_random = np.random.default_rng(3)
    assert same(given[0].reset(), given[1].reset())


def test_move_sand_still_runs_without_autoreset_modes():
    program = """
import gymnasium
del gymnasium.vector.AutoresetMode
gymnasium.make("pixelcore.gym:pixelcore/MoveSand-v0").reset()
gymnasium.make_vec("pixelcore/PushSand-v0")
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stderr.endswith("needs Gymnasium 1.1 or later\n")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mode", ["next_step", "SameStep"])
def test_it_works_under_vector_wrappers(mode):
    envs = gymnasium.make_vec(PUSH, 2, max_episode_steps=5, autoreset_mode=mode)
    envs = wrappers.RecordEpisodeStatistics(wrappers.NormalizeReward(envs))
    if mode == "next_step":
        # Gymnasium's wrappers of observations take no other mode.
        envs = wrappers.NormalizeObservation(wrappers.FlattenObservation(envs))
    listed = wrappers.DictInfoToList(envs)
    listed.reset(seed=0)
    *_, truncated, infos = run(listed, sampled(listed.action_space, 5))[-1]
    assert truncated.all()
    assert [info["episode"]["l"] for info in infos] == [5, 5]


def test_the_vector_form_draws_each_world():
    single = gymnasium.make(PUSH, render_mode="rgb_array")
    single.reset(seed=2)
    assert same(started(render_mode="rgb_array").render()[2], single.render())
    assert started().render() is None


@each_name
def test_a_state_goes_on_alike_in_any_environment(name):
    env = gymnasium.make(name).unwrapped
    env.reset(seed=1)
    actions = sampled(env.action_space, 14)
    seen = run(env, actions[:4])[-1][0]
    state = pickle.loads(pickle.dumps(env.get_state()))
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), gymnasium.make(name).unwrapped]
    expected = run(env, actions[4:]), env.reset()
    for other in (env, twins[-1]):
        assert same(other.set_state(state)[0], seen)
    for twin in (env, *twins):
        assert same((run(twin, actions[4:]), twin.reset()), expected)

    envs = started(name, max_episode_steps=14)
    untouched = envs.worlds.world(1).checksum()
    envs.set_state(state, where=[2, 0])
    assert envs.worlds.world(1).checksum() == untouched
    results = run(envs, [[action] * 3 for action in actions[4:]])
    for index in (0, 2):
        assert same([row_of(r[0], index) for r in results], [r[0] for r in expected[0]])
        assert [r[1][index] for r in results] == [r[1] for r in expected[0]]
    assert results[-1][3].tolist() == [True, False, True]


def test_the_states_of_a_batch_keep_their_pending_resets():
    envs, other = started(max_episode_steps=3), gymnasium.make_vec(PUSH, 3, max_episode_steps=3)
    actions = sampled(envs.action_space, 6)
    run(envs, actions[:3])
    other.set_state(envs.get_state())
    twin = pickle.loads(pickle.dumps(envs))
    expected = run(envs, actions[3:])
    assert same(run(other, actions[3:]), expected)
    assert same(run(twin, actions[3:]), expected)


def test_seeds_give_one_state_many_futures():
    envs = started("pixelcore/BuildChannel-v0")
    envs.set_state(envs.get_state(where=[1]), seeds=[7, 7, 8])
    cells = run(envs, [[(0, 0, 0)] * 3] * 20)[-1][0]["cells"]
    assert (same(cells[0], cells[1]), same(cells[0], cells[2])) == (True, False)


class Wider(PushSand):
    width = 80


Wider.__qualname__ = PushSand.__qualname__
OTHER = "pixelcore/Demolish-v0"
MISTAKES = {
    r"shape \(3, 2\), not \(2,\)": lambda envs: envs.step([1, 1]),
    "ragged": lambda envs: envs.step([[1, 1], [1], [1, 1]]),
    r"actions\[2\]\[1\] is 3": lambda envs: envs.step([[1, 1], [0, 0], [2, 3]]),
    "is -1": lambda envs: envs.step(np.full((3, 2), -1)),
    "is 0.5": lambda envs: envs.step(np.full((3, 2), 0.5)),
    "must hold numbers": lambda envs: envs.step([["left", "up"]] * 3),
    "3 entries": lambda envs: envs.reset(seed=[1, 2]),
    "seed must be at least 0": lambda envs: envs.reset(seed=[1, 2, -3]),
    "booleans": lambda envs: envs.reset(options={"reset_mask": np.array([0, 1, 0])}),
    "reset_mask must have": lambda envs: envs.reset(options={"reset_mask": np.ones(2, bool)}),
    "options must be": lambda envs: envs.reset(options=3),
    "what get_state": lambda envs: envs.set_state(envs.worlds.snapshot()),
    "of the task Demolish": lambda envs: envs.set_state(started(OTHER).get_state()),
    "different width": lambda envs: envs.set_state(wider_state()),
    "one for each of the 3": lambda envs: envs.set_state(started().get_state()[:2]),
    "no world 3": lambda envs: envs.set_state(started().get_state()[0], where=[3]),
    "autoreset_mode": lambda _: gymnasium.make_vec(PUSH, autoreset_mode="never"),
    "max_episode_steps": lambda _: gymnasium.make_vec(PUSH, max_episode_steps=0),
    "render_mode": lambda _: TaskEnv(PushSand, render_mode="human"),
    "num_envs": lambda _: gymnasium.make_vec(PUSH, 0),
    "limit": lambda _: gymnasium.make_vec(PUSH, 10**9),
    "task must be": lambda _: TaskEnv("PushSand"),
}


def wider_state():
    env = TaskEnv(Wider)
    env.reset(seed=0)
    return env.get_state()


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_and_changes_nothing(message):
    envs, actions = started(), [[[2, 2]] * 3] * 3
    run(envs, actions)
    twin = copy.deepcopy(envs)
    with pytest.raises(pc.PixelcoreError, match=message):
        MISTAKES[message](envs)
    assert same((run(envs, actions), envs.reset()), (run(twin, actions), twin.reset()))


def test_a_step_needs_an_episode():
    envs = gymnasium.make_vec(PUSH, 2, autoreset_mode="disabled", max_episode_steps=1)
    idle = np.ones((2, 2), int)
    for early in (
        lambda: TaskEnv(PushSand).step(idle[0]),
        lambda: envs.step(idle),
        lambda: envs.reset(options={"reset_mask": np.array([True, False])}),
        envs.get_state,
    ):
        with pytest.raises(gymnasium.error.ResetNeeded, match="no episode yet"):
            early()
    envs.reset()
    envs.step(idle)
    with pytest.raises(gymnasium.error.ResetNeeded, match="environment 0 is over"):
        envs.step(idle)
