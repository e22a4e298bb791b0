"""What a task of one's own can rely on. The manual's example is run with the rest of the manual."""

import numpy as np
import pytest
from gymnasium import spaces

import pixelcore as pc
from pixelcore.gym import Task, TaskEnv, TaskVectorEnv, rects
from pixelcore.gym.levels import Levels

MATERIALS = pc.Materials.default()


class Rain(Task):
    width, height, ticks = 20, 12, 2
    action_space = spaces.Box(0, 19, ())

    def lay_out(self, levels):
        return {"wanted": levels.integers(2, 5), "aims": np.zeros((len(levels), 2))}

    def act(self, worlds, state, actions):
        state["aims"][:, 0] = actions
        worlds.fill(rects(actions.astype(int), 0, 1, 1), "water")

    def score(self, worlds, state):
        return worlds.count("water") / state["wanted"]

    def observe(self, state):
        return [state["aims"][:, 0] / 19, 7]


def levels(seeds):
    return Levels(np.array(seeds, np.uint64), 9, 7, MATERIALS)


def test_a_box_clips_its_actions_and_the_return_is_the_score():
    env = TaskEnv(Rain())
    env.reset(seed=0)
    observation, total, terminated, _, _ = env.step(100.0)
    assert (observation["cells"].shape, observation["state"].tolist()) == ((12, 20), [1, 1])
    for x in range(3):
        if not terminated:
            _, reward, terminated, _, _ = env.step(5 * x)
            total += reward
    assert (terminated, total) == (True, pytest.approx(1))
    with pytest.raises(ValueError, match="action is nan"):
        env.step(np.nan)


def test_a_discrete_action_may_start_anywhere():
    task = Rain()
    task.action_space = spaces.Discrete(3, start=5)
    envs = TaskVectorEnv(task, 2)
    envs.reset(seed=0)
    assert envs.step([5, 7])[0]["state"][:, 0] * 19 == pytest.approx([5, 7])
    with pytest.raises(ValueError, match=r"actions\[1\] is 4"):
        envs.step([5, 4])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"action_space": spaces.Text(3)}, "action_space must be"),
        ({"ticks": 0.5}, "ticks must be"),
        ({"lay_out": lambda levels: None}, "must give a dict"),
        ({"lay_out": lambda levels: {"aims": [1, 2, 3]}}, "a row for each"),
    ],
)
def test_a_faulty_task_is_refused(change, message):
    task = Rain()
    vars(task).update(change)
    with pytest.raises(pc.PixelcoreError, match=message):
        TaskEnv(task)


def test_the_dice_of_levels_are_even_and_unrelated():
    many = levels(range(9000))
    first, second = many.integers(-1, 2), many.integers(-1, 2)
    for other in (second, np.roll(first, 1)):
        assert abs(np.bincount(first * 3 + other + 4) - 1000).max() < 120
    assert levels([8999]).integers(-1, 2) == first[-1]
    with pytest.raises(ValueError, match="above its low"):
        many.integers(first, 1)


def test_levels_are_filled_as_worlds_are():
    many = levels(range(50))
    boxes = rects(*(many.integers(low, 10) for low in (-4, -4, 0, 0)))
    many.fill(boxes, "stone")
    many.fill((2, 2, 1, 1), ids := many.integers(1, 5))
    for cells, box, id_ in zip(many.ids, boxes.tolist(), ids, strict=True):
        world = pc.World(9, 7, physics=None, collapse=False)
        world.fill(pc.Rect(*box), "stone")
        world.write([[id_]], (2, 2))
        assert np.array_equal(cells, world.read())


@pytest.mark.parametrize("ids", [256 + 3, [1, -255], 1.5, None])
def test_a_level_refuses_ids_that_would_wrap_round_to_another_material(ids):
    made = levels([1, 2])
    with pytest.raises(ValueError, match="ids from 0 to"):
        made.fill((0, 0, 2, 2), ids)
    assert not made.ids.any()
