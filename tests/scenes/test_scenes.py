import numpy as np
import pytest

import pixelcore as pc
from pixelcore import scenes
from pixelcore.rendering.canvas import Canvas
from validator import validated


def kinds(events):
    return [event.kind for event in events]


@pytest.mark.parametrize("name", scenes.NAMES)
def test_every_scene_is_alive_and_a_canvas_keeps_up_with_it(name):
    world = scenes.load(name, history=100)
    with world._session as sim:
        canvas = Canvas(sim.painter)
    first = world.render()
    for ticks in (1, 1, 30, 1, 60, 1, -20, 1):
        world.step(ticks) if ticks > 0 else world.rewind(-ticks)
        canvas.update((0, 0, world.window.width, world.window.height))
        np.testing.assert_array_equal(canvas.rgba, world.render())
    assert (canvas.rgba != first).any(axis=2).sum() > 200


@pytest.mark.parametrize("sprite", scenes.SPRITES)
def test_every_sprite_is_one_piece_and_shows_in_its_own_colours(sprite):
    world = pc.World(100, 100, physics=None)
    body = scenes.place(world, sprite, (50, 50))
    world.step(2)
    assert world.bodies == [body]
    np.testing.assert_array_equal(world.render()[world.cells.body], body.image()[body.mask])


def test_the_campfire_burns_through_the_tower_and_its_pieces_tumble_on():
    world = scenes.load("campfire")
    tower, wood = world.bodies[0], world.count("wood")
    events, fastest = [], 0
    for _ in range(90):
        events += world.step(10)
        pieces = [b for e in events if e.kind == "split" for b in e.bodies if b.alive]
        fastest = max([fastest, *(abs(piece.spin) for piece in pieces)])
    assert any(event.kind == "split" and tower in event.bodies for event in events)
    assert fastest > 0.5
    assert world.count("wood") < wood - 300


def test_the_dam_breaks_and_no_boat_sinks():
    world = scenes.load("dam")
    boats = upper, _, lower = world.bodies
    upper_start, lower_start = upper.position[1], lower.position[1]
    assert "explosion" in kinds(world.step(720))
    assert upper.position[1] > upper_start + 20
    assert lower.position[1] < lower_start - 10
    water = world.read() == world.materials["water"].id
    level = np.median(water.argmax(axis=0)[water.any(axis=0)])
    for boat in boats:
        # In the shallows a sunken boat's mast still shows, so the hull is what counts.
        hull_height = np.count_nonzero(boat.mask.mean(axis=1) > 0.5)
        assert 0 < boat.collider.bounds[3] - level < hull_height - 1
        assert abs(boat.angle) < 0.3


def test_the_volcano_reaches_the_trees_and_the_sea():
    world = scenes.load("volcano")
    leaves = world.count("grass")
    world.step(1200)
    assert world.count("grass") < leaves / 2
    assert world.count("steam") > 20


def test_the_building_stands_until_it_is_blown_up():
    world = scenes.load("demolition")
    roof = min(world.bodies, key=lambda body: body.position[1])
    height = roof.position[1]
    assert "explosion" not in kinds(world.step(45))
    assert roof.position[1] == pytest.approx(height, abs=2)
    assert "explosion" in kinds(world.step(500))
    assert not roof.alive or roof.position[1] > height + 50


def test_acid_eats_wood_sooner_than_metal_and_spares_the_glass():
    world = scenes.load("acid_lab")
    before = world.census()
    world.step(480)
    lost = {name: before[name] - world.count(name) for name in ("wood", "metal", "glass")}
    assert lost["wood"] > lost["metal"] > lost["glass"] == 0


def test_the_hourglass_loses_no_grain():
    world = scenes.load("hourglass")
    before = world.census()
    world.step(900)
    assert world.census() == before
    grains = world.read() == world.materials["sand"].id
    assert grains[112:].sum() == grains[112:204, 118:234].sum() > 300


def test_the_half_adder_adds_as_its_wheels_count():
    world = scenes.load("circuits")
    lamps = [pc.Rect(x, y, 1, 1) for x, y in ((38, 56), (294, 56), (186, 56), (186, 170))]
    world.step(30)
    for number in range(4):
        a, b, total, carry = (int(world.charged(lamp)[0, 0]) for lamp in lamps)
        assert (2 * b + a, 2 * carry + total) == (number, a + b)
        world.step(60)


def test_a_misspelt_scene_gets_a_suggestion():
    with pytest.raises(pc.PixelcoreError, match="did you mean 'volcano'"):
        scenes.load("vulcano")


@pytest.mark.parametrize(("name", "option"), [("dam", "sed"), ("dam", "path"), ("caves", "window")])
def test_a_wrong_option_is_named(name, option):
    with pytest.raises(TypeError, match=f"unknown option '{option}'") as caught:
        scenes.load(name, **{option: 1})
    assert isinstance(caught.value, pc.PixelcoreError)


def test_the_garden_grows_and_keeps_the_promises():
    world = validated(scenes.load("garden"), every=25)
    world.step(100)
    world = world.copy()
    world.step(600)
    census = world.census()
    assert census["leaf"] > 500 and census["flower"] > 40 and census["coral"] > 100
    assert census["fish"] >= 9 and census["moss"] > 10 and census["cloud"] < 300


def test_the_water_turns_the_mill_and_takes_the_box_over_the_fall():
    world = scenes.load("watermill")
    (wheel, _, box, _), water = world.bodies, world.count("water")
    spins = [(world.step(20), wheel.spin)[1] for _ in range(24)]
    assert max(spins[6:]) < -0.5
    assert box.position[0] > 232
    assert world.count("water") == water


def test_steam_turns_the_engine_and_nothing_else_does():
    def turns(lit):
        world = scenes.load("steam_engine")
        if not lit:
            world.emitters[0].remove()
        wheel = world.bodies[0]
        world.step(600 * lit)
        return abs(sum((world.step(10), wheel.spin / 6)[1] for _ in range(60))) / 6.28

    assert turns(lit=True) > 2
    assert turns(lit=False) < 0.5


def test_in_the_gorge_the_mill_turns_and_the_cart_ends_in_the_lake():
    world = scenes.load("gorge")
    wheel, cart = world.joints[0].bodies[0], world.joints[1].bodies[1]
    turned = sum((world.step(10), wheel.spin / 6)[1] for _ in range(24))
    assert turned < -1
    assert 109 < cart.position[0] < 228 and cart.position[1] > 120
    assert world.count("fire") > 0
