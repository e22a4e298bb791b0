"""What characters add to a tick, and what a game pays to steer and watch one."""

from functools import partial

import numpy as np

import pixelcore as pc

COUNT = 200
SPRITES = np.random.default_rng(0).integers(256, size=(2, 14, 8, 4), dtype=np.uint8)


def crowd(count, speed=0, water=False):
    """Rough hills that are wide enough for the whole run."""
    world, rng = pc.World(2048, 256, threads=1), np.random.default_rng(0)
    ground = 200 + 25 * np.sin(np.arange(2048) / 30) + rng.integers(2, size=2048)
    rows, ids = np.arange(256)[:, None], {each.name: each.id for each in world.materials}
    world.write(np.where(rows >= ground, ids["bedrock"], water * (rows >= 140) * ids["water"]))
    heroes = [world.add_character((400 + 6 * n, 150)) for n in range(count)]
    world.step(90)
    for n, hero in enumerate(heroes):
        hero.walk(speed if n % 2 else -speed)
    return world


def test_a_tick(table):
    sides = {
        "no characters": (0,),
        f"{COUNT} at rest": (COUNT,),
        f"{COUNT} walking": (COUNT, 60),
        f"{COUNT} swimming": (COUNT, 60, True),
    }
    makers = {side: lambda given=given: crowd(*given).step for side, given in sides.items()}
    table.time("A tick of 2048×256 of rough hills", makers)


def wear_both(hero):
    for sprite in SPRITES:
        hero.sprite = sprite


def test_the_calls_of_a_frame(table):
    for work, call, per in (
        ("`walk`", lambda hero: hero.walk(60), 1),
        ("Reading `position`", lambda hero: hero.position, 1),
        ("Reading `touching`", lambda hero: hero.touching, 1),
        ("Setting an 8×14 `sprite`", wear_both, len(SPRITES)),
    ):
        table.time(work, lambda call=call: partial(call, *crowd(1).characters), per=per)
