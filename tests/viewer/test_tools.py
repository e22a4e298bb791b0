"""Each tool, by the gestures that a user makes."""

import math

import numpy as np
import pytest

import pixelcore as pc
from pixelcore.viewer.tools.patches import patch_at
from viewer.rig import (
    FLOOR,
    app_on,
    click,
    drag,
    floored,
    frames,
    hold,
    hold_key,
    point,
    tap,
    type_in,
)


@pytest.fixture
def world():
    return floored(materials=pc.Materials.extended(), fluids="dynamic", history=600)


@pytest.fixture
def app(world):
    app = app_on(world)
    tap(app, "space")
    return app


def where(world, material):
    return world.read() == world.materials[material].id


def block(world, at, width=10, height=10):
    return world.spawn(np.ones((height, width), bool), at)


def run(app, ticks):
    tap(app, "space")
    frames(app, ticks)
    tap(app, "space")


def test_a_line_is_laid_on_letting_go_and_shift_levels_it(app, world):
    type_in(app, "/brick\nb")
    app.mode.tools.brush.size = 1
    app.key_down("shift")
    drag(app, (10, 20), (30, 60), (50, 24))
    assert np.argwhere(where(world, "brick")).tolist() == [[20, x] for x in range(10, 51)]


def test_a_box_is_drawn_from_any_corner_and_escape_gives_it_up(app, world):
    type_in(app, "/brick\nbb")
    drag(app, (30, 20), (11, 29))
    assert where(world, "brick")[20:30, 11:31].all() and world.count("brick") == 200
    drag(app, (11, 20), (30, 21), button="right")
    assert world.count("brick") == 160
    app.press("left")
    point(app, 90, 60)
    tap(app, "escape")
    app.release("left")
    assert world.count("brick") == 160


def test_a_fill_stops_at_walls_and_goes_round_bodies(app, world):
    type_in(app, "/brick\nbb")
    app.key_down("shift")
    drag(app, (10, 10), (59, 49))
    body = block(world, (30, 30))
    type_in(app, "/water\nb")
    hold(app, 20, 20)
    assert (world.count("water"), body.mask.sum()) == (34 * 24 - 100, 100)
    hold(app, 30, 30)
    assert "body cannot be filled" in app.stage.notice
    tap(app, "ctrl+z")
    assert world.count("water") == 0 < world.count("brick")


def test_a_patch_is_followed_past_the_first_search_and_refused_past_its_limit():
    world = pc.World(1400, 5)
    world.fill(pc.Rect(100, 2, 1200, 1), "stone")

    def found(x, longest):
        cell = pc.Rect(x, 2, 1, 1)
        return patch_at(cell, lambda rect: world.read(rect) != 0, world.window, longest)

    for x in (100, 356, 1299):
        assert found(x, 1200).rect == pc.Rect(100, 2, 1200, 1)
        assert found(x, 1199) is None


def test_paint_can_spare_what_is_there(app, world):
    tap(app, "k")
    hold(app, 50, FLOOR)
    assert world.count("stone") == 1200 and world.count("sand") > 10


@pytest.mark.parametrize(("to", "axis", "word"), [((40, 30), 0, "left"), ((60, 12), 1, "up")])
def test_wind_blows_the_way_of_the_drag_and_the_pointer_reads_it(app, world, to, axis, word):
    tap(app, "9", "space")
    point(app, 60, 30)
    app.press("left")
    point(app, *to)
    frames(app, 10)
    assert world.flow(pc.Rect(*to, 1, 1))[0, 0, axis] < -30
    assert f" cells/s {word} " in app.mode.status()[0]


def test_the_pointer_reads_temperature_and_charge(app, world):
    world.fill(pc.Rect(10, 10, 4, 4), "battery")
    world.fill(pc.Rect(14, 10, 20, 4), "heater")
    run(app, 4)
    point(app, 20, 11)
    assert app.mode.status()[0] == "heater   600 °C   no flow   charged   (20, 11)"
    point(app, 100, 75)
    assert app.mode.status()[0] == "stone   20 °C   no flow   no charge   (100, 75)"


@pytest.mark.parametrize(("choice", "pixels"), [("All solids", 140), ("One material", 100)])
def test_a_painted_shape_becomes_a_body(app, world, choice, pixels):
    world.fill(pc.Rect(20, 20, 10, 10), "wood")
    world.fill(pc.Rect(30, 20, 4, 10), "gold")
    before = world.census()
    tap(app, "o")
    click(app, choice)
    hold(app, 22, 22)
    run(app, 60)
    (body,) = world.bodies
    assert (body.mask.sum(), world.census(), body.position[1] > 55) == (pixels, before, True)


def test_a_shape_on_the_ground_is_loosened_without_it_and_a_miss_is_no_step_of_undo(app, world):
    world.fill(pc.Rect(20, 60, 10, 10), "wood")
    tap(app, "o")
    hold(app, 22, 62)
    assert [body.mask.sum() for body in world.bodies] == [100]
    for at, said in (((22, 62), "a body already"), ((80, 20), "painted solid")):
        hold(app, *at)
        assert said in app.stage.notice
    tap(app, "ctrl+z")
    assert world.bodies == []


def test_a_click_hinges_a_body_to_the_world_and_a_right_click_frees_it(app, world):
    bar = block(world, (60, 20), 40, 4)
    tap(app, "j")
    hold(app, 42, 20)
    run(app, 20)
    (joint,) = world.joints
    assert joint.bodies == (bar, None) and bar.angle > 0.3
    assert joint.points[0] == pytest.approx((42.5, 20.5), abs=0.3)
    hold(app, 42, 20, button="right")
    assert (world.joints, bar.mask.sum()) == ([], 160)


@pytest.mark.parametrize("gesture", [[(51, 24)], [(51, 24), (70, 20)]])
def test_a_motor_joins_a_wheel_at_its_middle_to_a_cart_and_reverses(app, world, gesture):
    cart, wheel = block(world, (60, 20), 40, 10), block(world, (50, 25), 8, 8)
    tap(app, "j", "j")
    drag(app, *gesture)
    (joint,) = world.joints
    assert (joint.bodies, joint.motor.speed) == ((wheel, cart), 3)
    assert joint.points[0] == pytest.approx(wheel.center_of_mass)
    hold(app, 50, 25)
    assert [each.motor.speed for each in world.joints] == [-3]


@pytest.mark.parametrize("way", [1, -1])
def test_a_rope_is_dragged_either_way_and_the_eraser_cuts_it(app, world, way):
    weight = block(world, (60, 30))
    tap(app, "j")
    click(app, "Rope")
    drag(app, *[(60, 30), (40, 10)][::way])
    run(app, 30)
    assert math.dist(weight.position, (40.5, 10.5)) == pytest.approx(27.6, abs=1)
    tap(app, "2")
    hold(app, *np.mean(world.joints[0].points, axis=0))
    assert (world.joints, weight.mask.sum()) == ([], 100)


def test_a_rope_starts_where_its_body_has_fallen_to(app, world):
    weight = block(world, (60, 10))
    tap(app, "j", "j", "j", "space")
    drag(app, (60, 10), *[(20, 10)] * 15)
    assert world.joints[0].points[0] == pytest.approx(weight.position) and weight.position[1] > 18


@pytest.mark.parametrize("kind", ["Hinge", "Motor", "Rope", "Spring", "Weld"])
def test_a_joint_with_no_body_is_refused_in_words(app, world, kind):
    tap(app, "j")
    click(app, kind)
    drag(app, (20, 20), (40, 20))
    assert world.joints == [] and "a body" in app.stage.notice


def test_a_character_walks_and_jumps_with_any_tool_until_it_is_let_go(app, world):
    tap(app, "c", "space")
    hold(app, 20, 55, 30)
    (walker,) = world.characters
    tap(app, "1")
    hold_key(app, "d", 30)
    frames(app, 15)
    assert walker.position[0] > 45 and walker.velocity == (0, 0)
    tap(app, "arrow_up")
    frames(app, 15)
    assert walker.position[1] < FLOOR - 25
    tap(app, "escape")
    x = walker.position[0]
    hold_key(app, "a", 10)
    assert walker.position[0] == x


def test_a_character_is_taken_over_and_removed_and_keeps_a_programs_sprite(app, world):
    sprite = np.full((14, 8, 4), 255, np.uint8)
    walker = world.add_character((30, FLOOR - 7), sprite=sprite)
    tap(app, "c", "space")
    hold(app, 30, FLOOR - 7)
    hold_key(app, "arrow_left", 10)
    assert world.characters == [walker] and walker.position[0] < 25
    assert np.array_equal(walker.sprite, sprite)
    hold(app, *walker.position, button="right")
    assert (world.characters, world.count("stone")) == ([], 1200)


def test_panning_away_from_a_primed_body_while_paused_breaks_nothing():
    world = pc.World.infinite(window=(192, 192))
    body, app = block(world, (-30, -40)), app_on(world)
    tap(app, "8")
    hold(app, -30, -40, 2)
    tap(app, "shift", "period")
    hold_key(app, "d", 120)
    assert world.hands[0].primed == [body] and not body.loaded
    tap(app, "tab", "n", "m")
