"""Writes the saves and pickles that a release leaves behind, and what a user can see in them.

Run it once for each release, with that release installed: `python make_data.py FOLDER`. It uses
the public interface alone. The files of a release are never made again.
"""

import hashlib
import json
import lzma
import pickle
import shutil
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np

import pixelcore as pc
from pixelcore.diorama import Diorama
from pixelcore.gym import MoveSand

# Where an endless world was saved, where its matter lies, and where it has never been.
STOPS = [(128, 0), (0, 0), (-4000, 400)]


def flat(rect, materials, seed):
    rows, _ = np.mgrid[rect.y : rect.y + rect.height, : rect.width]
    return np.where(rows >= 56, materials["bedrock"].id, 0)


def own_materials():
    materials = pc.Materials.default().add("goo", like="water", color="#7fd13b", density=1300)
    return materials.add_reaction(["goo", "salt"], ["goo", "sand"], chance=0.5)


def block(width, height):
    return np.ones((height, width), bool)


def furnish(world):
    """Leaves every kind of state in the 256 by 128 cells at the window's corner."""
    left, top = world.window.x, world.window.y

    def rect(x, y, width, height):
        return pc.Rect(left + x, top + y, width, height)

    def at(x, y):
        return left + x, top + y

    world.erase(world.window)
    world.fill(rect(0, 120, 256, 8), "bedrock")
    # A pebble in a full, sealed cistern leaves water in the reserve.
    world.fill(rect(2, 100, 20, 20), "bedrock")
    world.fill(rect(4, 102, 16, 16), "goo")
    world.spawn(block(3, 3), at(12, 116.5), material="metal")
    world.fill(rect(26, 100, 20, 20), "stone")
    world.spawn(block(4, 4), at(36, 112), material="metal", pickable=False)
    world.spawn(block(8, 8), at(54, 116))
    world.spawn(block(4, 4), at(64, 118), payload=[pc.Lot("gold", 12, 0.5, 2)])
    world.spawn(block(40, 4), at(136, 118), material="brick")
    world.spawn(block(5, 4), at(200, 118), persist=False)
    world.spawn(block(2, 2), at(250, 119)).remove()
    world.add_storehouse(rect(160, 106, 10, 14), capacity=50, accepts=["grain"]).deposit("grain", 9)
    world.add_pile(at(230, 120), [pc.Lot("coal", 700, 2.0, 1), pc.Lot("relic", 3)])
    world.max_active_items = 7
    world.spawn(block(10, 24), at(108, 108))
    world.ignite(rect(103, 96, 10, 8))

    holder = world.spawn(block(6, 6), at(180, 117))
    juggler = world.add_hand(at(180, 60), reach=40, holder=holder, queue_size=5, strength=90)
    world.add_hand(at(230, 110), capacity=500, store_budget=2).siphon("stores", only="coal")
    pourer = world.add_hand(at(215, 20), cell_budget=1)
    world.add_pile(at(215, 20), {"snow": 400})
    pourer.siphon("stores")
    world.step(89)
    pourer.pour("snow")
    world.step()
    for n, options in enumerate([{"spin": 2}, {"mode": "pinned", "collide": False}]):
        juggler.grab(world.spawn(block(5, 5), at(170 + 20 * n, 60)))
        juggler.prime(impulse=900, **options)
        world.step(2)
    juggler.grab(world.spawn(block(4, 4), at(180, 66)))
    juggler.throw((1, -1))
    world.step()
    juggler.grab(world.spawn(block(4, 6), at(180, 70), payload={"relic": 1}))
    juggler.charge()

    sprite = np.full((8, 12, 4), (200, 90, 40, 255), np.uint8)
    sprite[2:4, 2:6] = 20, 200, 240, 255
    world.spawn(sprite, at(50, 22), angle=0.5, spin=1, legend={"#14c8f0": "glass"})
    world.spawn(block(12, 12), at(96, 30), velocity=(-20, 0))
    world.ignite(rect(88, 22, 10, 16))
    world.emit(rect(100, 4, 4, 2), "water", rate=30)
    world.fill(rect(76, 104, 24, 16), "sand")
    world.heat(rect(26, 100, 20, 4), 400)
    for n in range(12):
        juggler.move_to(*at(180 + n, 60))
        world.step()
    world.explode(*at(88, 110), 6)
    world.step(2)

    # These wait for the next tick.
    world.explode(*at(120, 20), 2)
    world.spawn(np.pad(block(3, 3), ((0, 0), (0, 5))) | np.eye(3, 8, 7, bool), at(20, 20))
    juggler.move_to(*at(195, 58))
    juggler.throw((1, -2), impulse=700)
    return world


def digest(array):
    return hashlib.sha256(np.ascontiguousarray(array).tobytes()).hexdigest()[:16]


def body_facts(body):
    names = "id position angle velocity spin mass awake pickable persist lots detail"
    return {name: getattr(body, name) for name in names.split()} | {"image": digest(body.image())}


def hand_facts(hand):
    names = "id position velocity reach power lots siphoning pouring"
    held = {"held": hand.held and hand.held.id, "primed": [body.id for body in hand.primed]}
    return {name: getattr(hand, name) for name in names.split()} | held


def store_facts(store):
    return {
        name: getattr(store, name) for name in ("id", "position", "capacity", "accepts", "lots")
    }


def world_facts(world):
    return {
        "tick": world.tick,
        "window": asdict(world.window),
        "census": world.census(),
        "cells": [digest(world.read()), digest(world.cells.temperature), digest(world.cells.body)],
        "bodies": list(map(body_facts, world.bodies)),
        "hands": list(map(hand_facts, world.hands)),
        "stores": list(map(store_facts, world.stores)),
        "emitters": [[emitter.id, emitter.material, emitter.rate] for emitter in world.emitters],
        "max_active_items": world.max_active_items,
    }


def afar_facts(world):
    """Leaves out where loose matter makes way for a returning body, which is not promised."""
    facts = world_facts(world)
    for body in facts["bodies"]:
        del body["awake"], body["detail"]
    return {name: facts[name] for name in ("window", "census", "bodies")}


def tour(world):
    """All that a world holds: what shows now, what waits for the next tick, and what is afar."""
    seen, twin = [world_facts(world)], world.copy()
    told = {"explosion", "thrown", "rejected"}
    seen.append([event.kind for event in twin.step() if event.kind in told])
    for stop in STOPS:
        world.focus(*stop)
        seen.append(afar_facts(world))
    return json.loads(json.dumps(seen))


def bounded():
    return furnish(pc.World(256, 128, seed=1, materials=own_materials()))


def endless():
    world = furnish(pc.World.infinite(window=(256, 128), seed=1, materials=own_materials()))
    world.focus(*STOPS[0])
    return world


def plain():
    world = pc.World.infinite(flat, window=(128, 128), seed=2, physics=None)
    world.spawn(block(9, 5), (-30, -40), angle=1, payload={"gold": 2})
    world.fill(pc.Circle(0, 0, 6), "sand")
    world.focus(*STOPS[0])
    return world


def diorama():
    land = Diorama((24, 16, 20), seed=3)
    land.sculpt((12, 8, 10), 4, add=False)
    land.mesh()
    land.render((40, 30))
    return land


def environment():
    env = MoveSand()
    env.reset(seed=5)
    for action in [(0, 2, 1)] * 12:
        env.step(np.array(action))
    return env


def values():
    world = pc.World(32, 32)
    world.fill(pc.Rect(0, 20, 32, 12), "stone")
    hit = world.raycast((5, 0), (5, 30))
    world.explode(9, 9, 2)
    return {
        "regions": [pc.Rect(1, 2, 3.5, 4), pc.Circle(5, 6, 7), pc.Line(0, 1, 8, 9, width=2)],
        "materials": own_materials(),
        "material": own_materials()["goo"],
        "lot": pc.Lot("gold", 3, 0.5, 1),
        "hit": hit,
        "event": world.step()[0],
        "moment": world.moment,
        "stats": world.stats,
        "recording": pc.Recording(Path("clip.gif")),
    }


def main(folder):
    folder.mkdir(parents=True)
    facts, land, env = {}, diorama(), environment()
    pickles = {"values": values(), "diorama": (land, land.mesh()), "environment": env}
    for build in (bounded, endless, plain):
        name, world = build.__name__, build()
        with tempfile.TemporaryDirectory() as scratch:
            world.save(Path(scratch, "world.pxw"))
            shutil.copy(world.path, folder / f"{name}.pxw")
            pickles[f"{name}-snapshot"] = world.snapshot()
            if name != "plain":  # A pickle would name `flat` in this script.
                pickles[f"{name}-world"] = world.copy()
            facts[name] = tour(world.copy())
            world.close()
    facts["environment"] = world_facts(env.world)
    for name, value in pickles.items():
        (folder / f"{name}.pickle.xz").write_bytes(lzma.compress(pickle.dumps(value)))
    (folder / "facts.json").write_text(json.dumps(facts) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
