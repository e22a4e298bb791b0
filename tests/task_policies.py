"""A scripted player for each task, which sees only the observations of one episode."""

from itertools import chain, repeat
from types import SimpleNamespace

import numpy as np

import pixelcore as pc

SAND, WOOD, CLAY, GLASS = (
    pc.Materials.default()[name].id for name in ("sand", "wood", "clay", "glass")
)


def sweeper(first):
    """Gets behind the sand, blows it all the way to the goal, and goes back for what is left."""
    goal, floor = np.rint(first["state"][1:3] * 64).astype(int)
    way, sweeping = 1 if goal > 32 else -1, False

    def act(observation):
        nonlocal sweeping
        (columns,) = (observation["cells"][:floor] == SAND).any(axis=0).nonzero()
        # These are how far short of the goal each is.
        blower = (goal - observation["state"][0] * 64) * way
        sand = (goal - columns) * way
        sweeping = blower > 6 if sweeping else blower >= sand.max(initial=0) - 5
        return (1 + way, 1 + way) if sweeping else (1 - way, 1)

    return act


def wrecker(first):
    """Burns the wood, dissolves the clay and blows up the glass."""
    fire, acid, gunpowder = 1, 2, 3

    def squares(material):
        """The left column inside a tower, and the rows that lie on its shelf and over its roof."""
        rows, columns = np.nonzero(first["cells"] == material)
        shelf = rows[columns == columns.min() + 1].max()
        return (columns.min() + 1) // 4, shelf // 4 - 1, rows.min() // 4 - 1

    ground = 14
    x, shelf, _ = squares(GLASS)
    plan = [
        (gunpowder, x, shelf),
        (fire, x + 1, shelf),
        (gunpowder, x, ground),
        (fire, x + 1, ground),
    ]
    x, _, _ = squares(WOOD)
    plan += [(fire, x, ground), (fire, x + 1, ground)]
    x, _, roof = squares(CLAY)
    return _following([*plan, (acid, x, roof), (acid, x + 1, roof)])


def plumber(first):
    """Lays one slope from under the spout to over the cup, in walls that overlap."""
    spout, cup = np.rint(first["state"][:2] * 64).astype(int)
    way = 1 if cup > spout else -1
    start, end = spout // 2 - way, cup // 2 - 8 * way - (way < 0)
    columns = [*range(start, end, 7 * way), end]
    kind = 2 if way > 0 else 1
    return _following([(kind, column, 4 * n) for n, column in enumerate(columns)])


def _following(plan):
    actions = chain(plan, repeat((0, 0, 0)))
    return lambda observation: next(actions)


POLICIES = {"PushSand": sweeper, "Demolish": wrecker, "BuildChannel": plumber}


def row_of(observations, index):
    return {name: rows[index] for name, rows in observations.items()}


def play(envs, policy, seed=0):
    """One episode in each environment, at random if there is no policy."""
    observations, _ = envs.reset(seed=seed)
    envs.action_space.seed(seed)
    count = envs.num_envs
    players = [policy(row_of(observations, index)) for index in range(count)] if policy else []
    returns, succeeded, playing = np.zeros(count), np.zeros(count, bool), np.ones(count, bool)
    moved = []
    while playing.any():
        actions, before = envs.action_space.sample(), observations["cells"]
        for index in np.flatnonzero(playing) if policy else ():
            actions[index] = players[index](row_of(observations, index))
        observations, rewards, terminated, truncated, infos = envs.step(actions)
        returns += rewards * playing
        succeeded[playing] = infos["is_success"][playing]
        moved += list((before != observations["cells"]).any(axis=(1, 2))[playing])
        playing &= ~(terminated | truncated)
    return SimpleNamespace(returns=returns, succeeded=succeeded, moving=np.mean(moved))
