"""Random public calls never break the invariants."""

import contextlib

import numpy as np
import pytest

import pixelcore as pc
from body_rig import blob
from lengths import by_length
from validator import validated

# Left alone, none of these turns into anything, so every change in an amount is an edit's.
STEADY_SOLIDS = ["stone", "glass", "gold", "brick"]
STEADY_LOOSE = ["sand", "mercury", "gravel"]


def storm(world, rng, calls, solids, loose, steady):
    """The validator balances every call and tick, whether or not chemistry changes amounts."""
    validated(world, every=13)
    size = np.array([world.window.width, world.window.height])
    snapshot, stale = world.snapshot(), []

    def point():
        return rng.uniform(-6, size + 6)

    def region():
        x, y = point()
        shapes = pc.Circle(x, y, rng.uniform(0, 8)), pc.Line(x, y, *point()), pc.Rect(x, y, 14, 5)
        return shapes[rng.integers(3)]

    def spawn():
        if len(world.bodies) < 10:
            mask, material = blob(rng, 14), str(rng.choice(solids))
            before = world.count(material)
            velocity = rng.normal(0, 150, 2)
            stale.append(world.spawn(mask, point(), material=material, velocity=velocity))
            assert world.count(material) == before + mask.sum()

    def handle():
        body = rng.choice(world.bodies + stale[-2:]) if stale else None
        uses = [
            lambda: setattr(body, "position", point()),
            lambda: setattr(body, "position", body.position + rng.normal(0, 3, 2)),
            lambda: setattr(body, "angle", rng.normal()),
            lambda: setattr(body, "velocity", rng.normal(0, rng.choice([100, 9000]), 2)),
            lambda: setattr(body, "spin", rng.normal(0, 30)),
            lambda: body.apply_impulse(rng.normal(0, 1e4, 2), point()),
            lambda: (body.image(), body.mass, body.center_of_mass),
        ]
        if body:
            with contextlib.nullcontext() if body.alive else pytest.raises(pc.PixelcoreError):
                uses[rng.integers(len(uses))]()

    keeping = [world.step] * 8 + [handle] * 4
    keeping += [lambda: world.raycast(point(), point()), lambda: world.bodies_in(region())]
    editing = [
        spawn,
        lambda: world.erase(region()),
        lambda: world.erase(region()),
        lambda: world.fill(region(), str(rng.choice(solids + 3 * loose))),
        lambda: [body.remove() for body in world.bodies[8:]],
    ]
    if not steady:
        editing += [
            lambda: world.ignite(region()),
            lambda: world.heat(region(), rng.uniform(-100, 1600)),
            lambda: world.explode(*point(), rng.uniform(0, 9)),
        ]
    amounts = world.census()
    for call in range(calls):
        choice = rng.integers(len(keeping) + len(editing))
        (keeping + editing)[choice]()
        if call % 500 == 250:
            snapshot = world.snapshot()
        if steady:
            amounts, before = world.census(), amounts
            assert choice >= len(keeping) or amounts == before
        if call % 1500 == 300:
            world.restore(snapshot)
            amounts = world.census()


@pytest.mark.parametrize("physics", ["box2d3", "box2d2", None])
def test_a_storm_of_calls(physics):
    rng, calls = np.random.default_rng(4), by_length(short=1000, long=5000)
    storm(pc.World(70, 50, physics=physics), rng, calls, STEADY_SOLIDS, STEADY_LOOSE, steady=True)
    solids, loose = ["wood", "ice", "metal", "tnt", "clay"], ["water", "sand", "acid", "oil"]
    storm(pc.World(70, 50, physics=physics), rng, 3 * calls, solids, loose, steady=False)
