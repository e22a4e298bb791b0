"""Undo, rewinds, saves and recordings cover all that the tools make."""

import numpy as np
import pytest
from PIL import Image

import pixelcore as pc
from pixelcore.viewer import blank
from viewer.rig import app_on, click, drag, frames, hold, hold_key, point_at_button, tap, type_in


@pytest.fixture
def app():
    return app_on(blank.canvas((120, 80), None), name="blank")


def state_of(app):
    player = app.mode.tools.walk.player
    return app.mode.world.checksum(), app.mode.display.is_dark, player and player.id


def build(app):
    """Uses every kind of tool, and gives the state before each stroke."""
    strokes = [
        ("/brick\nbb", (0, 74), (119, 79)),
        ("/wood\n", (20, 20), (40, 26)),
        ("", (60, 20), (70, 30)),
        ("bbb", (90, 60), (90, 76)),
        ("/gold\nbb", (65, 25)),
        ("o", (30, 22)),
        ("jj", (30, 23)),
        ("o", (65, 25)),
        ("jj", (65, 25), (65, 5)),
        ("9", (100, 20), (100, 10)),
        ("c", (50, 60)),
    ]
    states = []
    for keys, *points in strokes:
        type_in(app, keys + " ")
        states.append(state_of(app))
        drag(app, *points)
        tap(app, "space")
        frames(app, 2)
    hold_key(app, "d", 10)
    states.append(state_of(app))
    tap(app, "l")
    frames(app, 5)
    world = app.mode.world
    assert (len(world.bodies), len(world.joints), len(world.characters)) == (2, 2, 1)
    return states


def test_each_stroke_is_undone_exactly(app):
    for state in reversed(build(app)):
        tap(app, "ctrl+z")
        assert state_of(app) == state
    tap(app, "ctrl+z")
    assert "nothing recent" in app.stage.notice


def test_holding_the_rewind_button_takes_it_all_back(app):
    frames(app, 1)
    build(app)
    point_at_button(app, "Rewind")
    app.press("left")
    frames(app, 30)
    app.release("left")
    assert state_of(app) == (blank.canvas((120, 80), None).checksum(), False, None)
    frames(app, 2)
    assert app.mode.world.tick == 2


def test_a_save_opens_as_dark_and_as_playable_as_it_was(app):
    build(app)
    tap(app, "ctrl+s")
    again = app_on(pc.World.open("blank.pxw"))
    assert state_of(again) == state_of(app)
    for each in (app, again):
        hold_key(each, "a", 10)
    assert state_of(again) == state_of(app)
    view = app.mode.world.window
    assert np.array_equal(again.mode.display.photograph(view), app.mode.display.photograph(view))


@pytest.mark.parametrize(("keys", "file"), [("gg", "blank.gif"), ("p", "blank.png")])
def test_pictures_are_dark_and_show_joints_and_characters(app, keys, file):
    build(app)
    world = app.mode.world
    tap(app, *keys)
    with Image.open(file) as image:
        picture = np.array(image.convert("RGB").resize((120, 80), Image.Resampling.NEAREST), int)

    def at(x, y):
        return picture[int(y), int(x)]

    motor, rope = world.joints
    assert picture[:, :10].mean() < world.render()[:, :10, :3].mean() / 2
    assert at(*motor.points[1]).min() > 100 < at(*rope.points[1]).min()
    x, y = np.mean(rope.points, axis=0).astype(int)
    assert picture[y, x - 1 : x + 2, 0].max() > 3 * picture[y, x - 1 : x + 2, 0].min()
    red, _, blue = at(*world.characters[0].position)
    assert red > blue + 60


def test_a_canvas_is_not_left_unsaved_without_a_question(app):
    hold(app, 50, 20)
    click(app, "New")
    click(app, "")
    type_in(app, "90 by 9\n")
    assert "written as 640x360" in app.stage.notice
    app.stage.field.clear()
    type_in(app, "90X33\n")
    assert app.mode.world.count("sand") > 0
    tap(app, "s")
    assert pc.World.open("blank.pxw").count("sand") > 0
    assert (app.mode.world.window, app.mode.world.census()) == (pc.Rect(0, 0, 90, 33), {})


def test_a_double_click_on_a_scene_does_not_answer_the_question(app):
    hold(app, 50, 20)
    click(app, "Scenes")
    places = [area for button, area in app.chrome.list.buttons()]
    click(app, "dam")
    for x, y, *_ in places:
        app.point(x + 4, y)
        app.press("left")
    assert app.pending and app.mode.name == "blank"


def test_undo_and_rewind_reach_past_moves_of_an_endless_worlds_window():
    world = pc.World.infinite(window=(256, 192), history=600)
    app, home = app_on(world), world.window
    app.resize(640, 400, 1)
    frames(app, 1)
    before = world.checksum()
    hold(app, 0, -20)
    hold_key(app, "d", 80)
    assert world.window.x > home.x + 128
    tap(app, "ctrl+z")
    assert (world.window, world.checksum()) == (home, before)
    hold_key(app, "d", 80)
    end = world.tick
    hold_key(app, "r", 45)
    tap(app, "space")
    assert (world.tick, world.window, world.history[-1]) == (0, home, end)


@pytest.mark.parametrize(("choice", "fallen"), [("Falls", 2), ("Stays put", 0)])
def test_a_new_canvas_can_keep_cut_terrain_in_place_until_it_is_loosened(app, choice, fallen):
    for label in ("New", choice, "176 × 112"):
        click(app, label)
    type_in(app, " /brick\n")
    drag(app, (20, 20), (80, 20))
    drag(app, (50, 10), (50, 30), button="right")
    assert len(app.mode.world.bodies) == fallen
    tap(app, "o")
    hold(app, 30, 20)
    assert len(app.mode.world.bodies) == max(fallen, 1)
