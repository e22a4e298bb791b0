"""Writes a pair of saved worlds for the present format version, which all later ones must open.

Run it once, when a format version is new. The files of a released version are never made again.
"""

import json
from pathlib import Path

import numpy as np

import pixelcore as pc
from pixelcore.core.state import VERSION

FOLDER = Path(__file__).with_name("fixtures")
# In a streamed world: where it was saved, where it began, and where it has never been.
STOPS = [(128, 0), (0, 0), (-4000, 400)]


def furnish(world):
    x, y = world.window.x, world.window.y
    sprite = np.full((8, 12, 4), (200, 90, 40, 255), np.uint8)
    world.fill(pc.Rect(x + 10, y + 50, 100, 4), "wood")
    world.fill(pc.Rect(x + 20, y + 40, 20, 10), "sand")
    world.fill(pc.Circle(x + 80, y + 30, 7), "goo")
    world.emit(pc.Rect(x + 100, y + 4, 4, 2), "water", rate=30)
    world.spawn(sprite, (x + 50, y + 12), angle=0.5, spin=1)
    world.spawn(np.ones((6, 6), bool), (x + 110, y + 20), material="metal", velocity=(-20, 0))
    world.spawn(np.ones((4, 4), bool), (x + 14, y + 20), payload={"gold": 12})
    world.add_storehouse(pc.Rect(x + 60, y + 4, 10, 8), capacity=50).deposit("grain", 20)
    world.add_pile((x + 90, y + 49), {"coal": 7})
    world.add_hand((x + 108, y + 18)).grab()
    world.ignite(pc.Rect(x + 50, y + 50, 6, 2))
    world.step(10)
    world.explode(x + 30, y + 42, 4)
    world.step(2)


def facts(world):
    """What users can see, which does not depend on ids or on the layout of the state."""
    names = np.array([material.name for material in world.materials])[world.read()]
    return {
        "tick": world.tick,
        "window": [world.window.x, world.window.y, world.window.width, world.window.height],
        "census": world.census(),
        "places": {
            name: int(np.flatnonzero(names == name).sum()) for name in np.unique(names).tolist()
        },
        "hottest": float(world.cells.temperature.max()),
        "bodies": [[body.id, *body.position, *body.velocity] for body in world.bodies],
        "stores": [store.contents for store in world.stores],
        "hands": [[hand.id, *hand.position] for hand in world.hands],
        "emitters": [[emitter.id, emitter.material, emitter.rate] for emitter in world.emitters],
    }


def tour(world, kind):
    seen = []
    for stop in STOPS if kind == "streamed" else STOPS[:1]:
        world.focus(*stop)
        seen.append(facts(world))
    return seen


def main():
    FOLDER.mkdir(exist_ok=True)
    materials = pc.Materials.default().add("goo", like="water", color="#7fd13b", density=1300)
    worlds = {
        "bounded": pc.World(120, 70, seed=1, materials=materials),
        "streamed": pc.World.infinite(window=(128, 128), seed=1, materials=materials),
    }
    for kind, world in worlds.items():
        path = FOLDER / f"v{VERSION}-{kind}.pxw"
        furnish(world)
        world.focus(*STOPS[0])
        world.save(path)
        path.with_suffix(".json").write_text(json.dumps(tour(world.copy(), kind)) + "\n")


if __name__ == "__main__":
    main()
