"""Worlds that between them use every vectorised kernel, and the calls that they make."""

from dataclasses import replace

import numpy as np

import pixelcore as pc
import pixelcore.scenes
from processors.recording import Call, Recorder
from rendering.pictures import jumble, scattered_lights
from scenery import boxed
from systems.automaton.test_parity_of_invented_materials import history

SWEEPS = "automaton.move", "automaton.burn", "automaton.react"
BODIES = "bodies.blit", "bodies.tread_powder", "bodies.watch_ground"
PICTURES = "rendering.draw", "rendering.survey", "rendering.shine", "rendering.compose"


def speckled(names, width, height, **options):
    world = pc.World(width, height, seed=1, **options)
    ids = np.array([world.materials[name].id for name in names], np.uint8)
    world.write(np.random.default_rng(1).choice(ids, (height, width)))
    return world


def sand_and_water():
    speckled(["air"] * 4 + ["sand", "water"] * 3, 256, 256).step(100)


def forest_fire():
    world = pc.World(256, 256, seed=1)
    y, x = np.indices((256, 256))
    world.write(((x % 8 == 0) & (y % 64 >= 11)) * np.uint8(world.materials["wood"].id))
    world.ignite(world.window)
    world.step(100)


def invented_materials():
    for seed in range(10):
        history(seed, threads=1)


def many_materials():
    """Its ids fill every part of the tables. Its powders lie at many slopes."""
    rng = np.random.default_rng(0)
    materials = pc.Materials.default()
    tables = {}
    for n in range(256 - len(materials)):
        keys = tables[f"m{n}"] = {"color": "#808080", "density": 700 + 100 * (n % 20)}
        if n % 2:
            keys |= {"state": "powder", "repose": rng.uniform(30, 60)}
        else:
            keys |= {"state": "liquid", "viscosity": rng.uniform(0, 0.9)}
        keys |= {"temperature": rng.uniform(-200, 3000), "conductivity": rng.uniform(0, 1)}
    materials = materials._extended({"materials": tables}, "the test")
    speckled(["air"] * 300 + list(tables), 150, 90, materials=materials).step(100)


def extremes():
    """The greatest heat and the quickest decay, which take lanes to the ends of their ranges."""
    materials = pc.Materials.default().add("flash", like="smoke", lifetime=0.01)
    world = speckled(["flash", "stone", "stone"], 70, 40, materials=materials)
    world.heat(pc.Rect(0, 0, 40, 40), 3800)
    world.step(4)


def tumbling_bodies():
    world, rng = boxed(230, 160, seed=1), np.random.default_rng(0)
    world.fill(pc.Rect(1, 110, 110, 49), "sand")
    world.fill(pc.Rect(111, 120, 60, 39), "water")
    for n in range(16):
        mask = rng.random((9 + n, 24 - n)) < 0.95
        body = world.spawn(mask, (20 + 27 * (n % 8), 50 + 35 * (n // 8)), angle=n, spin=n % 7 - 3)
        body.apply_impulse((rng.uniform(-60, 60) * body.mass, 60 * body.mass))
    world.ignite(pc.Rect(0, 0, 80, 100))
    world.step(100)


def dam_break():
    world = boxed(250, 130, seed=1, fluids="dynamic")
    world.fill(pc.Rect(1, 30, 80, 99), "water")
    world.fill(pc.Rect(1, 15, 40, 15), "oil")
    world.fill(pc.Rect(150, 20, 30, 40), "smoke")
    world.fill(pc.Rect(190, 100, 40, 29), "sand")
    world.spawn(np.ones((12, 16), bool), (110, 80), spin=2)
    world.step(15)
    world.explode(200, 90, 20)
    world.step(85)


def steam_engine():
    pixelcore.scenes.load("steam_engine").step(60)


def roots():
    """Roots remember how far they have grown, until blasts break them loose."""
    world = pc.World(150, 70, seed=1, materials=pc.Materials.extended())
    world.fill(pc.Rect(0, 50, 150, 20), "mud")
    world.fill(pc.Rect(0, 49, 150, 1), "root")
    world.step(40)
    for x in range(0, 150, 10):
        world.explode(x, 51, 8)
        world.step()


def circuits():
    pixelcore.scenes.load("circuits").step(30)


def lit_jumble():
    world = jumble(301, 203, seed=1, tunnels=4)
    rng = np.random.default_rng(0)
    sign = rng.integers(256, size=(50, 70, 4), dtype=np.uint8) | np.uint8([0, 0, 0, 255])
    world.stamp(sign, (37, 21), material="stone", keep_colors=True)
    lights, image = scattered_lights(world, 5, 1), rng.integers(256, size=(82, 100, 4), dtype="u1")
    for looks in (
        {},
        {"ambient": 0, "lights": lights},
        {"ambient": 0.4, "background": "transparent"},
        {"background": "#204060", "scale": 3},
        {"rect": pc.Rect(-3, 2, 50, 41), "scale": 2, "background": image, "lights": lights},
    ):
        world.erase(pc.Circle(*rng.uniform(30, 80, 2), 9))
        world.step(2)
        world.render(**looks)


# For each world: the kernels to record, every how many calls, and at most how many of each.
# The intervals are odd, since odd and even ticks do different work.
WORLDS = {
    sand_and_water: (["automaton.move"], 9, 11),
    forest_fire: (SWEEPS[:2], 9, 6),
    invented_materials: (SWEEPS, 7, 35),
    many_materials: (SWEEPS[:2], 13, 8),
    extremes: (["automaton.burn"], 1, 2),
    tumbling_bodies: ([*SWEEPS, *BODIES], 7, 14),
    dam_break: (["fluids.step", "air.blow"], 9, 11),
    steam_engine: (["fluids.step", "air.blow"], 29, 2),
    roots: (["recipes.forget", "automaton.react"], 5, 20),
    circuits: (["automaton.burn"], 7, 2),
    lit_jumble: ([*PICTURES, "artwork.prune", "artwork.show"], 1, 6),
}


def with_the_same_inputs(call):
    """Calls of kernels that are hard to record by themselves, on the arrays of another call."""
    given = call.before
    if call.kernel == "air.blow":
        yield replace(call, kernel="air.find_pockets", after={})
        velocities = given["layers"].ravel()[: 2 * given["pieces"].size]
        yield Call(call.world, "diorama.pack_signs", {"values": velocities}, {})
    elif call.world == "circuits":
        yield replace(call, kernel="machines.tiles", after={})
    elif call.kernel == "bodies.blit":
        yield Call(call.world, "geometry.components", {"mask": given["cells.material"]}, {})


def recorded_calls():
    calls = []
    for play, (kernels, every, most) in WORLDS.items():
        recorder = Recorder(play.__name__, kernels, every=every, most=most)
        with recorder.listening():
            play()
        calls += recorder.calls
    return calls + [extra for call in calls for extra in with_the_same_inputs(call)]
