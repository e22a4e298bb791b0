"""A small basin with one body in it, which features shape and then play with."""

from copy import copy
from functools import cache

import numpy as np

import pixelcore as pc
from body_rig import block

FLOOR, POOL_DEPTH, BASIN_WIDTH = 56, 18, 56


@cache
def materials(*, extended):
    """`beads` and `dye` take part in nothing, so they can be traced. Slow reactions are quick."""
    return (
        (pc.Materials.extended() if extended else pc.Materials.default())
        .add("beads", state="powder", density=1800, color="#d04080", acid_proof=True)
        .add("dye", state="liquid", density=1100, color="#8040d0")
        .add("etchant", state="liquid", density=1300, color="#40d080")
        .add("cell", like="stone", battery=True)
        .add("coil", like="stone", charged_heat=400)
        .add("negator", like="stone", opened_by="gold")
        .add("belt", like="bedrock", conveys=45)
        .add("gold", conducts_charge=True)
        .add("metal", conducts_charge=True)
        .add("brine", conducts_charge=True)
        .add_reaction(["etchant", "brick"], ["gravel", "honey"], chance=0.1)
        .add_reaction(["etchant", "gold"], ["glass", "fog"], chance=0.1)
        .add_reaction(["brine", "metal"], ["water", "rust"], chance=0.1)
        .add_reaction(["salt", "ice"], ["brine", "brine"], chance=0.1)
    )


def flat(rect, materials, seed):
    y, _ = np.mgrid[rect.y : rect.y + rect.height, : rect.width]
    return np.where(y >= FLOOR, materials["bedrock"].id, 0)


class Scene:
    """`adopt` is given each world that the scene makes, and gives it back."""

    def __init__(self, seed, folder, adopt, **options):
        self.rng = np.random.default_rng(seed)
        self._folder, self._adopt = folder, adopt
        # The plan, which features change before `build`.
        self.options = {"threads": 1, **options}
        self.endless, self.collapse, self.extended = False, True, False
        self.pool = None
        self.mask = block(*self.rng.integers(6, 20, 2))
        self.spawning = {"material": "wood"}

    def build(self):
        options = self.options | {"seed": int(self.rng.integers(2**32)), "collapse": self.collapse}
        options["materials"] = materials(extended=self.extended)
        if self.endless:
            world = pc.World.infinite(flat, window=(128, 128), **options)
        else:
            world = pc.World(128, 64, **options)
        self.world = self._adopt(world)
        world.fill(pc.Rect(0, FLOOR, 128, 8), "bedrock")
        # The basin lies across the border of a tile, and in an endless world that of a chunk.
        middle = (0 if self.endless else 64) + int(self.rng.integers(-16, 16))
        left, surface = middle - BASIN_WIDTH // 2, FLOOR - POOL_DEPTH
        for x in (left - 2, left + BASIN_WIDTH):
            world.fill(pc.Rect(x, surface - 8, 2, POOL_DEPTH + 8), "glass")
        self._middle = middle + self.rng.uniform(-1, 1), surface + self.rng.uniform(-4, 4)
        if self.pool:
            world.fill(pc.Rect(left, surface, BASIN_WIDTH, POOL_DEPTH), self.pool)
        self._body_id = world.spawn(self.mask, self._middle, **self.spawning).id

    @property
    def body(self):
        """None once it is gone, and while it is outside the window."""
        return next((body for body in self.world.bodies if body.id == self._body_id), None)

    def each_beat_with_the_body(self):
        while True:
            yield self.body

    def near(self, spread=10):
        """A point near the body, or else near where it began."""
        body = self.body
        return (body.position if body else self._middle) + self.rng.uniform(-spread, spread, 2)

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def chance(self, share):
        return self.rng.random() < share

    def aside(self, rng):
        """A scene in the same world, with dice, a plan and a body of its own."""
        side, window = copy(self), self.world.window
        side.rng, side.options, side.spawning, side.pool = rng, {}, {**self.spawning}, None
        side._middle = np.add((window.x, window.y), rng.uniform(30, (98, 50)))
        side._body_id = self.world.spawn(block(9, 7), side._middle).id
        return side

    def copy(self):
        twin = self.world.copy()
        self.world.close()
        self.world = self._adopt(twin)

    def reopen(self):
        self.world.save(path := self._folder / "scene.pxw")
        self.world.close()
        generator = flat if self.endless else None
        self.world = self._adopt(pc.World.open(path, generator=generator, **self.options))
