"""A world with everything going on at once."""

import numpy as np

import pixelcore as pc

CRATE = np.ones((10, 10), bool)


def flat(rect, materials, seed):
    """Bedrock from row 40 down, the same everywhere."""
    below = np.arange(rect.y, rect.y + rect.height)[:, None] >= 40
    return np.broadcast_to(below * materials["bedrock"].id, (rect.height, rect.width))


def commotion(world):
    """Leaves fire burning, particles in flight and bodies colliding, in any 192×128 window."""
    x, y = world.window.x, world.window.y
    world.fill(pc.Rect(x, y + 104, 192, 24), "stone")
    world.fill(pc.Rect(x + 4, y + 70, 40, 34), "wood")
    world.fill(pc.Rect(x + 130, y + 84, 60, 20), "water")
    world.fill(pc.Rect(x + 70, y + 90, 40, 14), "sand")
    world.emit(pc.Rect(x + 90, y + 2, 6, 2), "gravel", rate=50)
    for n in range(8):
        material = ("wood", "rubber", "metal")[n % 3]
        at, velocity = (x + 55 + n * 14, y + 20 + n % 3 * 14), (200 - n * 55, 0)
        world.spawn(CRATE, at, material=material, velocity=velocity, spin=n - 4)
    world.ignite(pc.Rect(x + 4, y + 70, 40, 3))
    world.ignite(pc.Circle(*world.bodies[0].position, 6))
    world.step(12)
    world.explode(x + 90, y + 92, 9)
    world.step(4)
    with world._session as sim:
        assert len(sim.grains.flying)
    assert world.count("fire")
    assert world.stats.awake_bodies > 4
    return world


def stir(world):
    """An input that depends on the world, and keeps bodies from ever settling."""
    if world.tick % 45 == 0 and world.bodies:
        world.bodies[world.tick % len(world.bodies)].velocity = (120, -200)


def run_on(world, ticks):
    """Gives the checksum and the events, as plain data."""
    events = []
    for _ in range(ticks):
        stir(world)
        events += [(event.kind, event.tick, event.point) for event in world.step()]
    return world.checksum(), events
