"""A batch beside the lone worlds that it must equal, and random things to do to both."""

import numpy as np

import pixelcore as pc
from pixelcore.core import state

COMMON = [
    "sand",
    "water",
    "stone",
    "wood",
    "oil",
    "fire",
    "gunpowder",
    "tnt",
    "lava",
    "acid",
    "ice",
    "steam",
    "metal",
    "air",
]
MACHINES = [
    "battery",
    "copper",
    "heater",
    "lamp",
    "gate",
    "inverter",
    "conveyor",
    "conveyor_left",
    "fan",
    "copper_dust",
]
LIFE = [
    "seed",
    "soil",
    "mud",
    "cloner",
    "drain",
    "ant",
    "nitro",
    "firework",
    "sodium",
    "water",
    "brine",
    "lightning",
]


def lone(width, height, **options):
    return pc.World(width, height, physics=None, collapse=False, threads=1, **options)


def level(rng, materials, width, height, names, patches=14):
    """Patches of matter, and a closed tank, which holds a pocket of gas."""
    ids = np.zeros((height, width), np.uint8)
    for name in rng.choice(names, patches):
        x, y = rng.integers(width), rng.integers(height)
        w, h = rng.integers(1, width // 2 + 2), rng.integers(1, height // 3 + 2)
        ids[y : y + h, x : x + w] = materials[name].id
    if min(width, height) >= 24:
        x, y = rng.integers(width - 20), rng.integers(height - 20)
        ids[y : y + 18, x : x + 16] = materials["bedrock"].id
        ids[y + 1 : y + 17 + rng.integers(2), x + 1 : x + 15] = 0
        ids[y + 11 : y + 17, x + 1 : x + 15] = materials[rng.choice(names)].id
    return ids


class Pair:
    """Each method does one random thing to some worlds of the batch, and to their lone twins."""

    def __init__(self, count, width, height, names, *, seed, threads=1, **options):
        self.rng, self.names, self.size = np.random.default_rng(seed), names, (width, height)
        self.batch = pc.WorldBatch(count, width, height, seed=seed, threads=threads, **options)
        self.worlds = [lone(width, height, seed=seed + i, **options) for i in range(count)]
        self.reset(np.arange(count), keep_seeds=True)

    def play(self, turns):
        acts = self.step, self.fill, self.push, self.reset, self.restore, self.blast
        for _ in range(turns):
            act = self.rng.choice(acts, p=(0.5, 0.18, 0.18, 0.03, 0.05, 0.06))
            act(self.rng.permutation(len(self.worlds))[self.rng.integers(2) :])
            self.check(act.__name__)

    def check(self, after=""):
        states = self.batch.snapshot()
        for i, (held, world) in enumerate(zip(states, self.worlds, strict=True)):
            assert checksum_of(held) == world.checksum(), f"world {i}, {after} at {world.tick}"

    def step(self, where):
        ticks = int(self.rng.choice([1, 1, 2, 5, 17]))
        self.batch.step(ticks, where=where)
        for i in where:
            self.worlds[i].step(ticks)

    def fill(self, where):
        rects, names = self._rects(len(where)), self.rng.choice([*self.names, "air"], len(where))
        self.batch.fill(rects, names, where=where)
        for i, rect, name in zip(where, rects, names, strict=True):
            self.worlds[i].fill(pc.Rect(*rect), name)

    def push(self, where):
        rects, speeds = self._rects(len(where)), self.rng.uniform(-500, 500, (len(where), 2))
        speeds[self.rng.random(speeds.shape) < 0.2] = 0
        self.batch.push(rects, speeds, where=where)
        for i, rect, speed in zip(where, rects, speeds, strict=True):
            self.worlds[i].push(pc.Rect(*rect), speed)

    def reset(self, where, keep_seeds=False):
        ids = [level(self.rng, self.batch.materials, *self.size, self.names) for _ in where]
        seeds = None if keep_seeds else self.rng.integers(2**63, size=len(where))
        self.batch.reset(ids=ids, seeds=seeds, where=where)
        for n, i in enumerate(where):
            self.worlds[i].reset(ids=ids[n], seed=None if keep_seeds else int(seeds[n]))

    def restore(self, where):
        source, seed = self.rng.integers(len(self.worlds)), int(self.rng.integers(99))
        self.batch.restore(self.batch.snapshot(where=[source]), where=where[:1], seeds=seed)
        for i in where[:1]:
            self.worlds[i].restore(self.worlds[source].snapshot())
            self.worlds[i].reseed(seed)

    def blast(self, where):
        """A batch has no such calls, so the state comes from the lone world."""
        for i in where[:1]:
            world, (x, y) = self.worlds[i], self.rng.uniform(0, self.size)
            world.heat(pc.Circle(y, x, 6), 900)
            world.explode(x, y, 9)
            world.step()
            self.batch.restore(world.snapshot(), where=i)

    def _rects(self, count):
        corners = self.rng.uniform(-6, self.size, (count, 2))
        return np.hstack((corners, self.rng.uniform(0, self.size, (count, 2)) / 2))


def checksum_of(snapshot):
    """That of a world in this state. It is quicker than making one."""
    return state.checksum(snapshot._state)
