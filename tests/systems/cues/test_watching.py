from collections import Counter

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block

KINDS = "splash", "ignited", "loosened"


def pond(liquid="water", **options):
    world = pc.World(128, 96, **options)
    world.fill(pc.Rect(0, 90, 128, 6), "stone")
    world.fill(pc.Rect(0, 60, 128, 30), liquid)
    return world


def of_kind(kind, events):
    return [event for event in events if event.kind == kind]


def eventful(world, ticks=50):
    world.fill(pc.Rect(20, 10, 4, 80), "stone")
    world.fill(pc.Rect(100, 40, 28, 4), "wood")
    world.spawn(block(8, 8), (60, 40), velocity=(0, 100), angle=0.3)
    world.spray((80, 40), "sand", 9, velocity=(0, 100), spread=1)
    world.erase(pc.Rect(18, 30, 8, 3))
    world.ignite(pc.Circle(104, 42, 4))
    checksum = world.checksum()
    return checksum, world.step(ticks), world.checksum()


def test_watching_adds_events_and_changes_nothing_else():
    plain, watched = pond(), pond()
    watched.watch(*KINDS)
    (*before, events, after), (*same_before, more, same_after) = eventful(plain), eventful(watched)
    assert (before, after) == (same_before, same_after)
    assert not {event.kind for event in events} & set(KINDS)
    assert {event.kind for event in more} >= set(KINDS)
    assert [e.point for e in more if e.kind not in KINDS] == [e.point for e in events]


@pytest.mark.parity
def test_the_twins_give_the_same_events():
    results = []
    for backend in ("native", "reference"):
        world = pond(backend=backend)
        world.watch(*KINDS)
        world.spawn(block(6, 6), (21, 3), velocity=(0, 90))
        world.spawn(block(6, 6), (40, 20), velocity=(-200, 0), material="metal", angle=1)
        results.append([repr(event) for event in eventful(world, 12)[1]])
    assert results[0] == results[1]
    assert all(any(kind in event for event in results[0]) for kind in (*KINDS, "impact"))


def test_each_call_replaces_the_kinds_and_no_copy_inherits_them():
    world = pond(history=60)
    world.watch(*KINDS)
    world.step(5)
    world.rewind(2)
    world.watch("Loosened")
    assert world.history[-1] == 5
    copy = world.copy()
    assert {event.kind for event in eventful(world)[1]} & set(KINDS) == {"loosened"}
    assert not {event.kind for event in eventful(copy)[1]} & set(KINDS)
    world.rewind(49)
    assert not of_kind("loosened", world.step())
    with pytest.raises(pc.PixelcoreError, match="splash"):
        world.watch("splosh")


@pytest.mark.parametrize("fluids", ["simple", "dynamic"])
@pytest.mark.parametrize("liquid", ["water", "oil"])
def test_a_body_splashes_once_as_it_enters(liquid, fluids):
    world = pond(liquid, fluids=fluids)
    world.watch("splash")
    stone = world.spawn(block(8, 8), (50, 20), material="stone")
    (splash,) = [event for event in of_kind("splash", world.step(120)) if event.bodies]
    assert (splash.bodies, splash.material) == ((stone,), liquid)
    assert splash.point == pytest.approx((50, 60), abs=7)
    assert splash.speed == pytest.approx((2 * 360 * 36) ** 0.5, rel=0.15)


def test_particles_splash_in_a_pool_and_not_on_stone():
    world = pond()
    world.fill(pc.Rect(64, 50, 64, 40), "stone")
    world.watch("splash")
    world.spray((100, 20), "sand", 30, velocity=(0, 50), spread=0.3)
    assert world.step(40) == []
    world.spray((30, 20), "sand", 30, velocity=(0, 50), spread=0.3)
    splash, *_ = world.step(40)
    assert (splash.kind, splash.material, splash.bodies) == ("splash", "water", None)
    assert splash.point == pytest.approx((30, 60), abs=6)


def test_fire_is_heard_where_it_starts_and_where_it_spreads():
    world = pond("stone")
    world.watch("ignited")
    crate = world.spawn(block(10, 10), (70, 55))
    world.fill(pc.Rect(30, 59, 35, 1), "fuse")
    assert not of_kind("ignited", world.step(10))
    world.ignite(pc.Circle(30, 59, 2))
    (lit,) = of_kind("ignited", world.step())
    assert (lit.material, lit.bodies) == ("fuse", None)
    assert lit.point == pytest.approx((31, 59.5), abs=2)
    world.fill(pc.Rect(76, 56, 8, 4), "lava")
    later = of_kind("ignited", world.step(200))
    assert any(event.material == "wood" and event.bodies == (crate,) for event in later)


def test_a_tick_has_few_events_and_they_name_every_body():
    world = pc.World(1024, 256)
    world.fill(pc.Rect(0, 250, 1024, 6), "bedrock")
    for x in range(10, 1010, 20):
        world.fill(pc.Rect(x, 200, 6, 50), "wood" if x % 40 == 10 else "wax")
    world.watch(*KINDS)
    world.erase(pc.Rect(0, 220, 1024, 3))
    posts = world.bodies
    world.ignite(world.window)
    events = world.step(10)
    counts = Counter((event.tick, event.kind) for event in events if event.kind in KINDS)
    assert max(counts.values()) <= 8
    named = [body for event in of_kind("loosened", events) for body in event.bodies]
    assert len(posts) == 50 and set(posts) <= set(named)


@pytest.mark.parametrize("floor", ["stone", "ice", "sand", None])
def test_an_impact_names_the_ground_that_was_struck(floor):
    world = pc.World(64, 64)
    if floor:
        world.fill(pc.Rect(0, 50, 64, 14), floor)
    world.step(5)
    world.spawn(block(8, 8), (32, 10), angle=0.3)
    assert of_kind("impact", world.step(40))[0].material == floor


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_bodies_the_slower_is_struck_at_its_own_pixel(order):
    world, target = pc.World(96, 64), np.full((10, 10, 4), 255, np.uint8)
    target[:, :5, :3] = 0
    spawns = [
        lambda: world.spawn(target, (60, 59), legend={"#000000": "glass"}, angle=np.pi),
        lambda: world.spawn(block(4, 4), (85, 57), material="metal", velocity=(-300, 0)),
    ]
    for spawn in spawns[::order]:
        spawn()
    impact = next(event for event in of_kind("impact", world.step(10)) if len(event.bodies) == 2)
    assert impact.material == "glass"


def test_an_explosion_gives_its_radius_also_after_a_save(tmp_path):
    world = pond()
    world.explode(30, 30, 7.5)
    world.save(tmp_path / "blast.pxw")
    (event,) = pc.World.open(tmp_path / "blast.pxw").step()
    assert (event.kind, event.radius, event.material) == ("explosion", 7.5, None)


def test_a_character_splashes_as_it_dives_and_not_as_it_swims():
    world = pond()
    world.watch("splash")
    diver = world.add_character((30, 20))
    (splash,) = world.step(150)
    assert (splash.character, splash.material, splash.bodies) == (diver, "water", None)
    assert splash.point == pytest.approx((30, 60), abs=3)
    diver.walk(60)
    assert world.step(60) == []
