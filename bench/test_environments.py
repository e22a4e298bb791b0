"""The Gymnasium tasks under random play, beside MoveSand-v0 and Powderworld. All use one thread."""

import importlib.util
import sys
from pathlib import Path
from pkgutil import resolve_name

import gymnasium
import numpy as np
from tables import number
from timing import Timed, in_turns, seconds_of

import pixelcore.gym  # noqa: F401 (it registers the environments)

TASKS = ("PushSand", "Demolish", "BuildChannel")
WORLDS, SYNC_WORLDS = 1024, 64
# Longer than any episode of the three tasks, so that the time holds their resets.
STEPS = 130
POWDER_BATCHES = (1, 2, 4, 8, 16)


class RandomPlay:
    """It chooses actions, and sees which worlds have changed, off the clock."""

    def __init__(self, envs, matter):
        self._envs, self._matter = envs, matter
        envs.action_space.seed(0)
        self._now = self._earlier = envs.reset(seed=0)[0]
        self._shares = []

    @property
    def moving(self):
        """The share of steps that changed a cell. Sand that only flies on does not count."""
        return np.mean(self._shares[1:])

    def timed(self):
        return Timed(self._step, self._prepare)

    def _prepare(self):
        changed = self._matter(self._now) != self._matter(self._earlier)
        self._shares.append(changed.any(axis=(1, 2)).mean())
        self._earlier, self._actions = self._now, self._envs.action_space.sample()

    def _step(self):
        self._now = self._envs.step(self._actions)[0]


def playing(task):
    if task == "MoveSand":
        envs = gymnasium.make_vec("pixelcore/MoveSand-v0", SYNC_WORLDS)
        return RandomPlay(envs, lambda seen: seen["image"][..., 0])
    envs = gymnasium.make_vec(f"pixelcore/{task}-v0", WORLDS, threads=1)
    return RandomPlay(envs, lambda seen: seen["cells"])


def powderworld(batch):
    """Gives a tick of its worlds of 64×64. Its time does not depend on what they hold."""
    import torch

    # Its package imports a whole training stack, of which the simulation needs none.
    source = Path(importlib.util.find_spec("powderworld").origin).with_name("sim.py")
    spec = importlib.util.spec_from_file_location("powderworld_sim", source)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    torch.set_num_threads(1)
    sim = module.PWSim("cpu")
    ids = [sim.elements[name][0] for name in ("empty", "water", "sand")]
    cells = torch.tensor(np.random.default_rng(0).choice(ids, (batch, 64, 64)))
    worlds = sim.elem_vecs_array(cells).detach().permute(0, 3, 1, 2).contiguous()

    def tick():
        nonlocal worlds
        worlds = sim(worlds)

    # It traces and optimises its rules in the first ticks.
    for _ in range(3):
        tick()
    return tick


def best_powderworld():
    """The batch size with the least time for each world, and its tick."""
    ticks = {batch: powderworld(batch) for batch in POWDER_BATCHES}
    each = {batch: min(seconds_of(tick) for _ in range(3)) / batch for batch, tick in ticks.items()}
    best = min(each, key=each.get)
    return best, ticks[best]


def test_steps(table):
    batch, powder_tick = best_powderworld()
    plays = {}

    def maker(task):
        def make():
            plays[task] = playing(task)
            return plays[task].timed()

        return make

    makers = [*map(maker, (*TASKS, "MoveSand")), lambda: powder_tick]
    *tasks, move_sand, powder = in_turns(makers, calls=STEPS, rounds=table.rounds(3), turn=10)

    def add(side, seconds, ticks, moving, note):
        columns = {"Steps a second": number(1 / seconds.mean()), "Ticks": str(ticks)}
        table.add("A step of a world", side, seconds, note, **columns, Moving=moving)

    for task, seconds in zip(TASKS, tasks, strict=True):
        spec = gymnasium.spec(f"pixelcore/{task}-v0")
        ticks, moving = resolve_name(spec.kwargs["task"]).ticks, f"{plays[task].moving:.0%}"
        note = f"{WORLDS:,} worlds: actions, ticks, rewards, observations and resets"
        add(f"`{task}-v0`", seconds / WORLDS, ticks, moving, note)
    note = (
        f"{SYNC_WORLDS} `World`s of 64×48 with a hand each, under `SyncVectorEnv`. No episode ends"
    )
    add("`MoveSand-v0`", move_sand / SYNC_WORLDS, 4, f"{plays['MoveSand'].moving:.0%}", note)
    note = (
        f"Batches of {batch}, the best of the powers of two to {POWDER_BATCHES[-1]}. Its own rules"
        " for 14 elements and wind, in PyTorch, with no action, reward or reset"
    )
    add("Powderworld 1.0", powder / batch, 1, "", note)
