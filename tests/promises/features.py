"""The features that the tests of pairs and of crowds draw. To add one, write a generator here.

Up to its first `yield`, a feature changes the plan of a scene. The world is then built, with one
body that both features work on. The feature goes on to its next `yield` before each beat of a few
ticks. It may assert what it promises. It keeps no handle, since a twin may replace the world.
"""

from collections import Counter

import numpy as np

import pixelcore as pc
from body_rig import block
from pixelcore.api.inspector import Inspector
from pixelcore.api.loosening import loosen
from pixelcore.core.regions import rasterize
from promises.scene import FLOOR

FEATURES = {}


def feature(function):
    FEATURES[function.__name__] = function
    return function


@feature
def turned(scene):
    scene.spawning["angle"] = scene.rng.uniform(-np.pi, np.pi)
    yield
    for body in scene.each_beat_with_the_body():
        if body and scene.chance(0.3):
            body.spin = scene.rng.normal(0, 6)
        yield


@feature
def hollow(scene):
    """A sealed box keeps its load for as long as its wall is whole."""
    width, height = scene.rng.integers(14, 22, 2)
    scene.mask = wall = ~np.pad(block(width - 6, height - 6), 3)
    load = scene.pick("beads", "dye")
    yield
    scene.world.fill(pc.Circle(*scene.body.position, 3.5), load)
    scene.body.velocity = scene.rng.normal(0, 80, 2)
    for body in scene.each_beat_with_the_body():
        if body and not np.array_equal(body.mask, wall):
            return
        if body:
            y, x = np.nonzero(scene.world.read() == scene.world.materials[load].id)
            window, (middle_x, middle_y) = scene.world.window, body.position
            places = x + window.x + 0.5 - middle_x + 1j * (y + window.y + 0.5 - middle_y)
            places *= np.exp(-1j * body.angle)
            inside = (abs(places.real) < width / 2) & (abs(places.imag) < height / 2)
            assert inside.all(), f"{np.count_nonzero(~inside)} cells of {load} crossed a wall"
        yield


@feature
def floating(scene):
    scene.pool = scene.pool or scene.pick("water", "oil", "mercury", "honey")
    yield
    scene.world.spawn(block(14, 2), scene.near(), angle=scene.rng.normal(0, 0.3))


@feature
def burning(scene):
    scene.spawning["material"] = scene.pick("wood", "grass", "fuse", "rubber")
    yield
    scene.world.fill(pc.Circle(*scene.near(), 3), scene.pick("sawdust", "oil", "methane"))
    while True:
        scene.world.ignite(pc.Circle(*scene.near(), 12))
        yield


@feature
def melting(scene):
    scene.spawning["material"] = scene.pick("ice", "wax", "clay", "metal")
    yield
    while True:
        scene.world.heat(pc.Circle(*scene.near(), 6), scene.pick(-150, 90, 1000, 1700))
        yield


@feature
def reactions(scene):
    """Between them, these leave products of every state on each side."""
    scene.pool, scene.spawning["material"] = scene.pick(
        ("acid", "dirt"),
        ("acid", "wax"),
        ("brine", "metal"),
        ("water", "vine"),
        ("salt", "ice"),
        ("lava", "ice"),
        ("etchant", "brick"),
        ("etchant", "gold"),
    )
    yield


@feature
def blasts(scene):
    yield
    scene.world.spawn(block(3, 3), charge := scene.near(), material="tnt", angle=scene.rng.normal())
    yield
    scene.world.ignite(pc.Circle(*charge, 8))
    while True:
        yield
        if scene.chance(0.3):
            scene.world.explode(*scene.near(), scene.rng.uniform(2, 10))


@feature
def held(scene):
    yield
    scene.world.add_hand(scene.body.position).grab(scene.body)
    number = len(scene.world.hands) - 1
    while True:
        yield
        hand = scene.world.hands[number]
        hand.move_to(*scene.near(6))
        if not hand.held:
            hand.grab()
        elif scene.chance(0.2):
            hand.throw(scene.rng.normal(0, 1, 2))


@feature
def jointed(scene):
    """Each end stays on a living body, whatever befalls that."""
    yield
    world, at, to = scene.world, scene.near(3), scene.near(12)
    other, motor = world.spawn(block(10, 4), to), pc.Motor(scene.rng.normal(0, 2), 1e6)
    kind = scene.pick(pc.Hinge(at, motor=motor), pc.Weld(at), pc.Wheel(at), pc.Spring(at, to))
    world.join(scene.body, other, kind, break_force=scene.pick(None, 3e5))
    world.join(other, None, pc.Rope(to, scene.near(25)))
    while True:
        yield
        assert all(body.alive for joint in scene.world.joints for body in joint.bodies if body)


@feature
def brittle(scene):
    scene.spawning |= {"shatters_at": 40, "velocity": scene.rng.normal(0, 150, 2)}
    yield


@feature
def payloads(scene):
    scene.spawning["payload"] = {"grain": 7, "sand": 3}
    yield
    scene.world.add_storehouse(pc.Rect(*scene.near(20), 8, 8), capacity=4)
    scene.world.spawn(block(5, 5), scene.near(), material="dirt", payload={"grain": 2})


@feature
def siphons(scene):
    scene.pool = scene.pool or scene.pick("sand", "water")
    yield
    scene.world.add_hand(scene.near(), reach=16).siphon("cells")
    number = len(scene.world.hands) - 1
    while True:
        yield
        hand = scene.world.hands[number]
        if scene.chance(0.5):
            hand.move_to(*scene.near(20))
        if scene.pool in hand.carried and scene.chance(0.5):
            hand.pour(scene.pool)


@feature
def emitters(scene):
    yield
    for material in (scene.pick("sand", "snow", "gravel"), scene.pick("water", "steam", "lava")):
        scene.world.emit(pc.Circle(*scene.near(), 3), material, rate=scene.rng.uniform(20, 400))


@feature
def cuts(scene):
    """The cuts also let a shelf of terrain fall."""
    yield
    scene.world.fill(pc.Rect(*scene.near(), 20, 3), "sandstone")
    while True:
        yield
        line = pc.Line(*scene.near(16), *scene.near(16))
        scene.world.fill(line, scene.pick("air", "air", "stone", "sand"))


@feature
def machines(scene):
    """A clock feeds a heater, a pool and the body, and the floor is a belt."""
    scene.pool = scene.pool or scene.pick("brine", "sand")
    scene.spawning["material"] = scene.pick("gold", "cell", "negator", scene.spawning["material"])
    yield
    world, (x, y) = scene.world, scene.near().round()
    world.fill(pc.Rect(x - 20, FLOOR, 40, 1), "belt")
    for dx, dy, width, height, material in (
        (-4, 0, 2, 2, "cell"),
        (-2, 0, 2, 2, "negator"),
        (0, 0, 2, FLOOR - y, "metal"),
        (-1, 2, 1, 2, "gold"),
        (2, 0, 4, 2, "coil"),
    ):
        world.fill(pc.Rect(x + dx, y + dy, width, max(height, 1)), material)


@feature
def growth(scene):
    """Plants and creatures, whose cells remember, in a bed of mud and on the body."""
    scene.extended = True
    yield
    if "seed" not in scene.world.materials:
        return
    x, y = map(int, scene.near())
    scene.world.fill(pc.Rect(x - 8, y + 3, 16, 2), "bedrock")
    scene.world.fill(pc.Rect(x - 8, y, 16, 3), "mud")
    scene.world.fill(pc.Rect(x - 4, y - 1, 8, 1), "seed")
    while True:
        yield
        living = scene.pick("seed", "sprout", "fungus", "termite", "algae", "sponge", "firework")
        scene.world.fill(pc.Circle(*scene.near(12), 1.5), living, only="air")


@feature
def painted(scene):
    """Terrain keeps the colours of a picture, and so do the pieces that break off it."""
    yield
    while True:
        if scene.chance(0.3):
            picture = scene.rng.integers(0, 256, (5, 12, 3), np.uint8)
            at, material = scene.near(16).astype(int), scene.pick("stone", "wood", "ice")
            scene.world.stamp(picture, at, material=material, keep_colors=True)
        scene.world.erase(pc.Line(*scene.near(16), *scene.near(16)))
        yield


@feature
def characters(scene):
    """One starts on the body, and one beside it. Neither leaves the window by itself."""
    yield
    for at in (scene.near(2) - (0, 16), scene.near(20)):
        size, mass = scene.rng.integers(2, 12, 2), scene.pick(None, 20, 300)
        scene.world.add_character(np.minimum(at, (np.inf, FLOOR - 6)), size, mass=mass)
    while True:
        yield
        for hero in scene.world.characters:
            assert hero.loaded or scene.endless
            hero.walk(scene.pick(0, -40, 70))
            if scene.chance(0.3):
                hero.jump(90)


@feature
def streaming(scene):
    """The window's border passes over the scene and back."""
    scene.endless = True
    yield
    while True:
        yield
        scene.world.focus(scene.pick(-64, 0, 0, 64, 128), scene.pick(0, 0, 0, -64))


@feature
def saves(scene):
    yield
    while True:
        yield
        if scene.chance(0.3):
            scene.reopen()


@feature
def rewinds(scene):
    scene.options["history"] = 60
    yield
    while True:
        yield
        if scene.chance(0.25):
            scene.world.step(3)
            scene.world.rewind(scene.pick(1, 2, 3))


@feature
def waves(scene):
    scene.options["fluids"] = "dynamic"
    scene.pool = scene.pool or scene.pick("water", "oil", "mercury")
    yield
    jet = scene.rng.normal(0, 120, 2)
    scene.world.emit(
        pc.Circle(*scene.near(25), 2), scene.pick("water", "sand"), rate=300, velocity=jet
    )
    while True:
        scene.world.push(pc.Circle(*scene.near(20), 12), scene.rng.normal(0, 90, 2))
        yield


@feature
def air(scene):
    """Gusts, and a sealed vessel of steam that stands in whatever pool there is."""
    scene.options["fluids"] = "dynamic"
    yield
    x, y = map(int, scene.near(25))
    scene.world.fill(pc.Rect(x, y, 10, 12), "bedrock")
    scene.world.erase(pc.Rect(x + 1, y + 1, 8, scene.pick(10, 11)))
    scene.world.fill(pc.Rect(x + 1, y + 1, 8, 2), "steam")
    scene.world.emit(pc.Circle(*scene.near(), 3), scene.pick("smoke", "snow", "fog"), rate=200)
    while True:
        scene.world.push(pc.Circle(*scene.near(20), 16), scene.rng.normal(0, 150, 2))
        yield


@feature
def reseeded_and_standing(scene):
    """The dice change at each beat, and a shelf is cut where terrain never breaks loose."""
    scene.collapse = False
    yield
    x, y = map(int, scene.near(20))
    scene.world.fill(pc.Rect(x, y - 20, 16, 3), "wood")
    while True:
        scene.world.erase(pc.Rect(x + scene.rng.integers(16), y - 20, 1, 3))
        scene.world.reseed(scene.rng.integers(2**63))
        yield


@feature
def tools(scene):
    """Digging says what it took, and a program's data and watching ride along."""
    yield
    while True:
        world = scene.world
        world.watch("splash", "ignited", "loosened")
        world.data["beats"] = world.data.get("beats", 0) + 1
        world.spray(scene.near(20), scene.pick("water", "gravel"), 12, velocity=(60, -40), spread=2)
        before = Counter(world.census())
        taken = world.dig(pc.Circle(*scene.near(12), 3), hardness=scene.pick(10, 99))
        assert taken == before - Counter(world.census())
        world.fill(pc.Circle(*scene.near(12), 2), "snow", only=("air", "wood"))
        yield


@feature
def loosened_by_hand(scene):
    """The viewer's edit, on whatever terrain lies in a rect."""
    yield
    while True:
        world, (x, y) = scene.world, map(int, scene.near())
        rect = pc.Rect(x - 6, y - 3, 12, 6)
        if scene.chance(0.4):
            world.fill(pc.Circle(x, y, 4), scene.pick("wood", "metal", "ice"))
            terrain = Inspector(world).terrain(world.window)
            left, top, inside = rasterize(rect, world.window)
            mask = terrain[top : top + len(inside), left : left + inside.shape[1]]
            if mask.any():
                loosen(world, world.window.x + left, world.window.y + top, mask)
        yield
