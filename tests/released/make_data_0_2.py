"""Writes all that make_data.py does, and beside it the kinds of state that came with 0.2.

Run it from `tests`, with the release installed: `python -m released.make_data_0_2 FOLDER`.
"""

import json
import lzma
import pickle
import sys
from pathlib import Path

import gymnasium
import numpy as np

import pixelcore as pc
import pixelcore.gym
from released import make_data
from released.make_data import block, digest

# The first is where the furniture stands, and the endless world is saved at the second.
STOPS = [(0, 0), (128, 0), (-4000, 400)]
TASKS = "PushSand", "Demolish", "BuildChannel"
TICKS = 24


def picture(width, height):
    y, x = np.mgrid[:height, :width]
    return np.dstack((9 * x, 9 * y, x ^ y, 0 * x + 255)).astype(np.uint8)


def furnish_cells(world, rect):
    """Flow, sealed gas, charge, memory and wind, in 128 by 64 cells. A batch can hold all this."""
    world.fill(rect(0, 60, 128, 4), "bedrock")
    world.fill(rect(0, 40, 32, 20), "glass")
    world.erase(rect(1, 40, 30, 19))
    world.fill(rect(1, 42, 14, 17), "water")
    world.fill(rect(36, 46, 12, 14), "bedrock")
    world.erase(rect(37, 47, 10, 12))
    world.fill(rect(37, 47, 10, 6), "steam")
    world.heat(rect(37, 47, 10, 6), 400)
    for x, name in enumerate(("battery", "copper", "lamp", "copper", "heater")):
        world.fill(rect(52 + 2 * x, 58, 2, 2), name)
    world.fill(rect(68, 57, 20, 3), "mud")
    world.fill(rect(72, 56, 12, 1), "seed")
    world.fill(rect(92, 59, 16, 1), "conveyor")
    world.fill(rect(94, 55, 4, 4), "sand")
    world.fill(rect(20, 6, 30, 6), "smoke")
    world.push(rect(8, 2, 60, 20), (140, 0))


def furnish(world):
    """Leaves each new kind of state on both sides of where the window's border will pass."""
    left, top = world.window.x, world.window.y

    def at(x, y):
        return left + x, top + y

    world.erase(world.window)
    world.fill(pc.Rect(*at(0, 124), 256, 4), "bedrock")
    for x in (0, 128):
        furnish_cells(world, lambda dx, y, *size, x=x: pc.Rect(*at(x + dx, y), *size))
        world.stamp(picture(14, 10), at(x + 2, 114), material="brick", keep_colors=True)
        world.add_character(at(x + 24, 116), sprite=picture(8, 14), mass=60).walk(9)
        world.add_character(at(x + 10, 30), (4, 6), step_height=1)
        world.spawn(block(4, 3), at(x + 24, 54), material="sponge")
        cart = world.spawn(block(20, 4), at(x + 56, 112), group="cart", upright=True)
        wheel = world.spawn(block(6, 6), at(x + 50, 119), group="cart", shatters_at=900)
        world.join(cart, wheel, pc.Wheel(at(x + 50, 119), motor=pc.Motor(2, 1e4)))
        lift = world.spawn(block(10, 2), at(x + 80, 100), kinematic=True, velocity=(0, -2))
        one, two = at(x + 96, 84), at(x + 108, 84)
        first, second = (world.spawn(block(5, 5), place) for place in (one, two))
        world.join(first, None, pc.Rope(one, at(x + 90, 70)), break_force=1e9)
        world.join(first, second, pc.Hinge(at(x + 102, 84), limits=(-1, 1)), collide=True)
        world.join(second, lift, pc.Spring(two, at(x + 80, 100), hertz=1))
        world.join(world.spawn(block(3, 3), at(x + 56, 108)), cart, pc.Weld(at(x + 56, 110)))
        slider = pc.Slider(at(x + 120, 90), axis=(0, 1), limits=(-4, 4))
        world.join(world.spawn(block(4, 4), at(x + 120, 90)), None, slider, break_torque=1e9)
        world.emit(pc.Rect(*at(x + 2, 34), 1, 1), "water", rate=20, velocity=(50, -20))
    world.reseed(77)
    world.data.update(score=12, level={"name": "Höhle", "keys": [1.5, None, True]})
    world.step(TICKS)
    world.spray(at(150, 20), "gravel", 9, velocity=(40, -30), spread=1)
    return world


def options():
    return {"seed": 5, "materials": pc.Materials.extended(), "fluids": "dynamic", "threads": 1}


def workshop():
    return furnish(pc.World(256, 128, collapse=False, **options()))


def endless_workshop():
    world = furnish(pc.World.infinite(window=(256, 128), **options()))
    world.focus(*STOPS[1])
    return world


def batch():
    lone = pc.World(128, 64, physics=None, collapse=False, **options())
    furnish_cells(lone, pc.Rect)
    worlds = pc.WorldBatch(2, 128, 64, **options())
    worlds.restore(lone.snapshot(), where=[1], seeds=[9])
    worlds.fill((4, 4, 8, 8), "sand")
    worlds.step(20)
    return worlds


def environment(task):
    env = gymnasium.make(f"pixelcore/{task}-v0").unwrapped
    env.reset(seed=5)
    env.action_space.seed(5)
    for _ in range(3):
        env.step(env.action_space.sample())
    return env


def values():
    return [
        pc.Hinge((1, 2), limits=(-1, 1), motor=pc.Motor(3, 4)),
        pc.Weld((1, 2)),
        pc.Slider((1, 2), axis=(0, 1)),
        pc.Wheel((1, 2)),
        pc.Spring((1, 2), (3, 4)),
        pc.Rope((1, 2), (3, 4)),
        pc.Light(1, 2, 3, "#102030"),
        pc.World.infinite(window=(128, 128)).focus(0, 0)[0],
    ]


def cell_facts(world):
    planes = world.read(), world.temperature(), world.flow(), world.charged()
    return {"tick": world.tick, "census": world.census(), "planes": list(map(digest, planes))}


def joint_facts(joint):
    motor = joint.motor and (joint.motor.speed, joint.motor.max_force)
    points = joint.points if all(body.loaded for body in joint.bodies if body) else None
    return [joint.id, [body and body.id for body in joint.bodies], points, motor]


def character_facts(hero):
    names = "id", "position", "velocity", "mass", "on_ground"
    sprite = None if hero.sprite is None else digest(hero.sprite)
    return {name: getattr(hero, name) for name in names} | {"sprite": sprite}


def tour(world):
    """What shows at each stop. It moves the window."""
    seen = [make_data.world_facts(world), world.data]
    for stop in STOPS:
        arrivals = [[chunk.rect.x, chunk.rect.y, chunk.new] for chunk in world.focus(*stop)]
        joints = [joint_facts(joint) for joint in world.joints]
        heroes = [character_facts(hero) for hero in world.characters if hero.loaded]
        # Only kept colours must look the same in a later release.
        kept = world.render()[world.read() == world.materials["brick"].id]
        seen.append([arrivals, cell_facts(world), digest(kept), joints, heroes])
    return json.loads(json.dumps(seen))


def main(folder):
    make_data.main(folder)
    worlds = batch()
    pickles = {"more-values": values(), "batch": worlds, "batch-states": worlds.snapshot()}
    facts = json.loads((folder / "facts.json").read_text())
    facts["batch"] = [cell_facts(worlds.world(index)) for index in range(len(worlds))]
    for build in (workshop, endless_workshop):
        name, world = build.__name__, build()
        world.save_copy(folder / f"{name}.pxw")
        pickles |= {f"{name}-snapshot": world.snapshot(), f"{name}-world": world.copy()}
        facts[name] = tour(world)
    for task in TASKS:
        env = environment(task)
        pickles[f"{task}-state"], facts[task] = env.get_state(), cell_facts(env.world)
    for name, value in pickles.items():
        (folder / f"{name}.pickle.xz").write_bytes(lzma.compress(pickle.dumps(value)))
    (folder / "facts.json").write_text(json.dumps(facts) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
