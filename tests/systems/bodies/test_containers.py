"""Bodies keep what they hold, and keep out the rest."""

import math

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, check_ownership, cup, grounded
from pixelcore.systems.physics.port import BodyKind
from scenery import cells_of
from validator import validated

# It lasts, where smoke would fade.
MATERIALS = pc.Materials.default().add("argon", state="gas", density=1.7, color="#8899aa")


def disc(radius):
    y, x = np.mgrid[: 2 * radius, : 2 * radius] + 0.5 - radius
    return x * x + y * y <= radius * radius


def drum(radius, wall):
    """Its mask, and that of its hollow."""
    hollow = np.pad(disc(radius - wall), wall)
    return disc(radius) & ~hollow, hollow


def crate(width, height, wall):
    hollow = np.pad(block(width - 2 * wall, height - 2 * wall), wall)
    return ~hollow, hollow


def spawn_loaded(world, shape, at, load, share=0.5, material="metal"):
    """Spawns a vessel upright, with the lower part of its hollow filled. Gives the amount too."""
    mask, hollow = shape
    body = world.spawn(mask, at, material=material)
    spots = np.argwhere(hollow)[::-1][: int(share * hollow.sum())]
    for y, x in spots + np.array(at[::-1]) - np.array(mask.shape) // 2:
        world.fill(pc.Rect(x, y, 1, 1), load)
    return body, len(spots)


def places_of(world, material):
    """The cell of each unit: on the grid, in flight or in reserve."""
    y, x = np.nonzero(cells_of(world, material) & ~world.cells.body)
    with world._session as sim:
        grains = np.concatenate((sim.grains.flying, sim.grains.reserve))
    grains = grains[grains["material"] == world.materials[material].id]
    return np.append(x, grains["x"] // 256), np.append(y, grains["y"] // 256)


def amount_within(world, body, region, material):
    """How much lies in a region of the body's pixel grid, as the body is shown."""
    with world._session as sim:
        middle_x, middle_y, cos, sin = sim.bodies[body.id]["shown"]
    x, y = places_of(world, material)
    x, y = x + 0.5 - middle_x, y + 0.5 - middle_y
    height, width = region.shape
    u = np.floor(x * cos + y * sin + width / 2).astype(int) + 1
    v = np.floor(y * cos - x * sin + height / 2).astype(int) + 1
    return int(np.pad(region, 1)[v.clip(0, height + 1), u.clip(0, width + 1)].sum())


def grown(region):
    """Rounding can put a cell of a hollow one pixel into the wall."""
    return np.any([np.roll(region, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)], axis=0)


def shrunk(region):
    return ~grown(~region)


def roll(world, body, rng):
    body.velocity, body.spin = (rng.choice([-150, 150]), 0), rng.uniform(-10, 10)


def throw(world, body, rng):
    body.velocity, body.spin = rng.normal(0, 600, 2), rng.uniform(-40, 40)


def teleport(world, body, rng):
    body.position, body.angle = rng.uniform((20, 20), (140, 70)), rng.uniform(-3, 3)


def carry(world, body, rng):
    if not world.hands:
        world.add_hand(body.position).grab(body)
    world.hands[0].move_to(*rng.uniform((20, 20), (140, 70)))


SHAPES = {"drum": drum(12, 3), "thin crate": crate(26, 14, 1), "flask": crate(8, 30, 2)}


@pytest.mark.parametrize("handle", [roll, throw, teleport, carry])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("load", "share", "outside"),
    [("sand", 0.5, "water"), ("oil", 1, "sand"), ("water", 0.3, "argon"), ("argon", 0.6, "oil")],
)
def test_nothing_crosses_a_sealed_wall(handle, shape, load, share, outside):
    rng = np.random.default_rng(len(shape) + len(load))
    world = grounded(160, 100, materials=MATERIALS)
    world.fill(pc.Rect(0, 65, 160, 25), outside)
    body, amount = spawn_loaded(world, SHAPES[shape], (80, 30), load, share)
    hollow, census = SHAPES[shape][1], world.census()
    for tick in range(150):
        if tick % 15 == 0:
            handle(world, body, rng)
        world.step()
        assert amount_within(world, body, grown(hollow), load) == amount, tick
        assert amount_within(world, body, shrunk(hollow), outside) == 0, tick
    assert world.census() == census
    check_ownership(world)


def test_each_chamber_keeps_its_own_load_and_a_jar_keeps_its_own_in_a_drum():
    world, rng = grounded(160, 100), np.random.default_rng(1)
    mask, hollow = crate(50, 30, 3)
    mask[:, 34] = True
    left, right = hollow & (np.arange(50) < 34), hollow & (np.arange(50) > 34)
    box, sand = spawn_loaded(world, (mask, left), (80, 70), "sand", 0.2)
    world.fill(pc.Rect(90, 60, 12, 20), "oil")
    jar, water = spawn_loaded(world, crate(12, 12, 3), (70, 66), "water", 0.7)
    for tick in range(300):
        if tick % 30 == 0:
            roll(world, box, rng)
        world.step()
        assert amount_within(world, box, grown(left), "sand") == sand
        assert amount_within(world, box, grown(right), "oil") == 240
        assert amount_within(world, jar, grown(crate(12, 12, 3)[1]), "water") == water
        assert amount_within(world, jar, shrunk(crate(12, 12, 3)[1]), "sand") == 0


def test_a_drum_that_is_holed_lets_its_load_out():
    world = grounded()
    body, amount = spawn_loaded(world, drum(14, 3), (100, 96), "water")
    world.erase(pc.Rect(86, 98, 6, 6))
    body.velocity, body.spin = (-60, 0), -4
    world.step(400)
    assert amount_within(world, body, drum(14, 3)[1], "water") < amount / 2


@pytest.mark.parametrize("wall", [1, 3])
def test_a_sealed_crate_comes_to_rest_on_sand(wall):
    world = grounded()
    world.fill(pc.Rect(0, 70, 200, 40), "sand")
    body, _ = spawn_loaded(world, crate(24, 16, wall), (100, 40), "water")
    body.spin = 2
    world.step(600)
    assert body.collider.bounds[3] < 76
    assert (world.stats.awake_bodies, world.stats.awake_tiles) == (0, 0)


def steer(world, body, velocity, ticks, spin=0):
    for _ in range(ticks):
        body.velocity, body.spin = (velocity[0], velocity[1] - 3.375), spin
        world.step()


@pytest.mark.parametrize("load", ["sand", "water"])
@pytest.mark.parametrize(("speed", "angle"), [(30, 0), (150, 0), (60, 0.15)])
def test_a_bucket_keeps_its_load_and_pours_when_tipped(load, speed, angle):
    world = grounded(240, 160)
    bucket = world.spawn(cup(30, 30), (40, 135), material="metal")
    world.fill(pc.Rect(27, 128, 26, 20), load)
    world.step(30)
    ticks = 80 * 60 // speed
    steer(world, bucket, (0, -speed), ticks, angle * 60 / ticks)
    steer(world, bucket, (speed, 0), ticks)
    steer(world, bucket, (speed / 2, speed / 4), ticks)
    steer(world, bucket, (0, 0), 20)
    assert amount_within(world, bucket, block(30, 30), load) == 520
    steer(world, bucket, (0, 0), 90, 1.8)
    steer(world, bucket, (0, 0), 120)
    assert amount_within(world, bucket, block(30, 30), load) < 0.1 * 520
    assert world.count(load) == 520


@pytest.mark.parametrize("load", ["sand", "water"])
@pytest.mark.parametrize("wall", [1, 3])
@pytest.mark.parametrize("way", [(0, -0.3), (0, -4), (0, 1), (0.7, 0), (3, 0), (2, -1)])
def test_a_kinematic_tub_carries_its_load(load, wall, way):
    world = pc.World(200, 200)
    tub = world.spawn(cup(30, 24, wall), (30, 150), material="metal")
    with world._session as sim:
        sim.bodies[tub.id].impose_kind(BodyKind.KINEMATIC)
    world.fill(pc.Rect(15 + wall, 150 - wall, 30 - 2 * wall, 12), load)
    world.step(10)
    tub.velocity = 60 * way[0], 60 * way[1]
    world.step(30)
    tub.velocity = 0, 0
    world.step(30)
    assert tub.position == pytest.approx((30 + 30 * way[0], 150 + 30 * way[1]), abs=0.1)
    assert amount_within(world, tub, block(30, 24), load) == 12 * (30 - 2 * wall)


@pytest.mark.parametrize("thickness", [1, 4])
@pytest.mark.parametrize("stride", [0.4, 1, 7])
def test_liquid_never_passes_a_lid_that_is_forced_down(thickness, stride):
    world = pc.World(30, 120, physics=None)
    world.fill(pc.Rect(0, 40, 30, 80), "water")
    lid = world.spawn(block(30, thickness), (15, 30))
    for y in [*np.arange(30, 90, stride), *np.arange(90, 29, -stride)]:
        lid.position = (15, y)
        world.step()
        assert places_of(world, "water")[1].min() >= math.floor(y)
    world.step(200)
    assert cells_of(world, "water")[40:].all()


@pytest.mark.parametrize("floor_is_a_body", [False, True])
@pytest.mark.parametrize("stride", [1, 3, 9])
def test_what_is_crushed_against_a_thin_floor_stays_above_it(floor_is_a_body, stride):
    world = pc.World(30, 60, physics=None)
    if floor_is_a_body:
        world.spawn(block(30, 1), (15, 40.5))
    else:
        world.fill(pc.Rect(0, 40, 30, 1), "stone")
    world.fill(pc.Rect(0, 34, 30, 6), "water")
    ram = world.spawn(block(30, 6), (15, 19))
    for y in range(19, 38, stride):
        ram.position = (15, y)
        world.step()
    world.step(5)
    assert places_of(world, "water")[1].max() < 40


@pytest.mark.parametrize("angle", [0, 0.2, 0.6])
@pytest.mark.parametrize(("liquid", "solid"), [("water", "ice"), ("lava", "stone")])
def test_what_sets_in_a_bucket_goes_with_it(angle, liquid, solid):
    world = pc.World(120, 100, physics=None)
    bucket = world.spawn(cup(30, 30, 3), (30, 70), material="bedrock", angle=angle)
    world.fill(pc.Rect(24, 66, 12, 12), liquid)
    world.step(40)
    world.heat(world.window, -50)
    world.step(4)
    assert world.count(solid) == 144
    bucket.position, bucket.angle = (90, 30), 0
    assert cells_of(world, solid)[15:45, 75:105].sum() == world.count(solid) == 144
    check_ownership(world)


@pytest.mark.parametrize("payload", [None, {"gold": 1}])
def test_a_bucket_of_ice_can_be_lifted(payload):
    world = grounded(100, 100)
    bucket = world.spawn(cup(40, 30, 3), (50, 75), material="metal", payload=payload)
    world.fill(pc.Rect(33, 67, 34, 20), "water")
    world.step(20)
    world.heat(world.window, -50)
    world.step(20)
    hand = world.add_hand((50, 88))
    hand.grab(bucket)
    for y in range(88, 40, -1):
        hand.move_to(50, y)
        world.step()
    assert bucket.position[1] < 35
    assert cells_of(world, "ice")[:50].sum() == world.count("ice") == 680


def test_ice_that_touches_terrain_stays_terrain():
    world = pc.World(100, 100, physics=None)
    # The basin floats, since nothing has cut it.
    for wall in (pc.Rect(20, 50, 2, 28), pc.Rect(78, 50, 2, 28), pc.Rect(20, 78, 60, 2)):
        world.fill(wall, "stone")
    world.fill(pc.Rect(22, 50, 56, 28), "water")
    bucket = world.spawn(cup(20, 12), (50, 70), material="metal")
    world.step(40)
    world.heat(world.window, -50)
    world.step(4)
    assert world.bodies == [bucket]
    assert cells_of(world, "ice")[50:78].sum() > 1400
    assert np.array_equal(bucket.mask, cup(20, 12))


def yard(**options):
    return grounded(70, 60, 4, materials=MATERIALS, **options)


def rough_handling(world, seed):
    rng = np.random.default_rng(seed)
    world.fill(pc.Rect(0, 44, 30, 12), "sand")
    world.fill(pc.Rect(30, 40, 40, 16), "water")
    box, _ = spawn_loaded(world, crate(24, 20, 1 + seed % 2), (20, 16), "salt", 0.2)
    spawn_loaded(world, crate(8, 8, 2), (20, 14), "argon")
    keg, _ = spawn_loaded(world, drum(7, 2), (50, 12), "oil", 1)
    world.spawn(cup(14, 12), (50, 30), material="metal", angle=0.3)
    world.fill(pc.Rect(47, 28, 6, 5), "water")
    for tick in range(60):
        if tick % 10 == 9:
            body = (box, keg)[rng.integers(2)]
            body.velocity, body.spin = rng.normal(0, 200, 2), rng.normal(0, 10)
        if tick % 25 == 24:
            keg.position, keg.angle = rng.uniform(5, 55, 2), rng.uniform(-3, 3)
        if tick == 20:
            world.heat(pc.Rect(36, 0, 34, 40), -50)
        world.step()
        yield world.checksum()


@pytest.mark.parity
@pytest.mark.parametrize("seed", range(2))
def test_the_twins_carry_alike(seed):
    native = list(rough_handling(validated(yard()), seed))
    assert native == list(rough_handling(yard(backend="reference"), seed))
