"""Worlds that hold a little of everything that can be drawn."""

import numpy as np

import pixelcore as pc
from pixelcore.core.grid.grains import GRAIN, SUBCELLS
from pixelcore.core.props import Prop
from pixelcore.rendering.renderer import Renderer


def jumble(width, height, seed, *, tunnels=0, **options):
    """Blobs of every material at every heat and age, with particles and a prop.

    `tunnels` are cut through it for light to cross.
    """
    random = np.random.default_rng(seed)
    world = pc.World(width, height, seed=seed, **options)

    def blob():
        return pc.Circle(*random.uniform(0, (width, height, 14)))

    for _ in range(3 + width * height // 500):
        world.fill(blob(), world.materials[int(random.integers(len(world.materials)))])
    for _ in range(1 + width * height // 3000):
        world.fill(blob(), random.choice(["lava", "fire", "stone"]))
        world.heat(blob(), random.uniform(-200, 3000))
    for _ in range(tunnels):
        ends = random.uniform(0, (width, height, width, height))
        world.fill(pc.Line(*ends, width=min(width, height) / 6), "air")
    grains = np.zeros(40, GRAIN)
    grains["x"] = random.integers(width * SUBCELLS, size=40)
    grains["y"] = random.integers(height * SUBCELLS, size=40)
    grains["material"] = random.integers(1, len(world.materials), size=40)
    grains["heat"] = random.integers(12_000, size=40)
    prop = Prop(width // 2 - 9, -3, random.integers(256, size=(40, 30, 4), dtype=np.uint8))
    with world._session as sim:
        planes = sim.grid.planes
        ages = random.integers(16, size=(height, width), dtype=np.uint8) << 4
        planes.window("look")[:] |= ages * (planes.window("material") > 0)
        sim.grains.throw(grains)
        sim.hooks.gather_props.add(lambda _, props: props.append(prop))
    return world


def brightness(picture):
    return picture[..., :3].astype(float).mean()


def scattered_lights(world, count, seed):
    """Of any colour, in and around the window."""
    random, window = np.random.default_rng(seed), world.window
    low = window.x - 30, window.y - 30, 5
    high = window.x + window.width + 30, window.y + window.height + 30, 200
    return [
        pc.Light(*random.uniform(low, high), random.integers(256, size=3)) for _ in range(count)
    ]


def afresh(world, *arguments, **looks):
    """The picture that a world gives if nothing has been kept from an earlier one."""
    with world._session as sim:
        used, sim.renderer = sim.renderer, Renderer(sim.painter)
        try:
            return world.render(*arguments, **looks)
        finally:
            sim.renderer = used
