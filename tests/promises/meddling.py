"""Changes and removes what the features have made, through its handles. Only crowds draw this."""

import numpy as np

import pixelcore as pc


def meddling(scene, *, dresses=True):
    """A rewind does not undo the setting of a sprite, so a future to be undone sets none."""
    yield
    while True:
        yield
        world = scene.world
        for things, meddle in (
            (world.joints, with_a_joint),
            (world.bodies, with_a_body),
            ([hero for hero in world.characters if hero.loaded], with_a_character),
        ):
            if things:
                meddle(scene, scene.pick(*things))
        if dresses and world.characters:
            sprite = scene.pick(None, scene.rng.integers(0, 256, (6, 4, 4), np.uint8))
            scene.pick(*world.characters).sprite = sprite
        if world.emitters and scene.chance(0.03):
            scene.pick(*world.emitters).remove()


def with_a_body(scene, body):
    match scene.rng.integers(8):
        case 0:
            body.position, body.angle = scene.near(15), scene.rng.normal()
        case 1:
            body.kinematic = not body.kinematic
        case 2:
            body.apply_impulse(scene.rng.normal(0, 60, 2) * body.mass, scene.near(3))
        case 3:
            scene.world.join(body, None, pc.Hinge(body.position), break_force=3e5)
        case 4 if scene.chance(0.2):
            body.remove()


def with_a_joint(scene, joint):
    if scene.chance(0.1):
        joint.remove()
    elif joint.motor:
        joint.motor = pc.Motor(scene.rng.normal(0, 4), 1e6)


def with_a_character(scene, hero):
    match scene.rng.integers(5):
        case 0:
            hero.position = scene.near(15)
        case 1 if scene.chance(0.1):
            hero.remove()
