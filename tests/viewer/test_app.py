"""The viewer's behaviour, which needs no window."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import pixelcore as pc
from pixelcore import scenes
from pixelcore.diorama import Diorama
from pixelcore.viewer.time import Clock
from viewer.rig import app_on, click, floored, frames, hold, labels, tap


def test_importing_the_package_never_loads_pyglet():
    code = "import sys, pixelcore, pixelcore.cli; sys.exit('pyglet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_without_a_display_one_line_points_to_run():
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [sys.executable, "-m", "pixelcore", "view"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "needs a display" in line
    assert "pixelcore run" in line


def test_view_names_what_it_takes():
    with pytest.raises(TypeError, match="a World or a Diorama, not 'campfire'"):
        pc.view("campfire")


@pytest.mark.parametrize("rate", [24, 60, 144])
@pytest.mark.parametrize("faster", [-1, 0, 1])
def test_the_tick_is_fixed_whatever_the_frame_rate(rate, faster):
    world = floored()
    clock = Clock(world.step, now=lambda: 0)
    clock.change_speed(faster)
    for _ in range(rate):
        clock.run(1 / rate)
    assert world.tick == 60 * 2**faster


def test_under_load_time_slows_and_no_debt_builds_up():
    world, cost = floored(), 0.05
    clock = Clock(world.step, now=lambda: world.tick * cost)
    for _ in range(50):
        clock.run(cost)
    assert (world.tick, clock.pace < 0.5) == (50, True)
    cost = 0
    clock.run(1 / 60)
    assert world.tick == 51


def test_heating_cooling_lighting_blasting_and_placing():
    world = floored()
    world.fill(pc.Rect(90, 60, 10, 10), "wood")
    app = app_on(world)
    tap(app, "3")
    hold(app, 10, 75, 20)
    tap(app, "4")
    hold(app, 30, 75, 20)
    assert world.cells.temperature[75, 10] > 400
    assert world.cells.temperature[75, 30] < -100
    assert app.mode.status()[0].startswith("stone   -1")
    tap(app, "5")
    hold(app, 95, 61, 20)
    assert world.count("fire") > 0
    tap(app, "7")
    hold(app, 20, 20)
    assert world.bodies[0].position == pytest.approx((20, 20), abs=1)
    tap(app, "6")
    hold(app, 60, 70)
    assert world.read()[70, 60] != world.materials["stone"].id


def test_the_hand_siphons_shows_and_pours_what_it_carries():
    world = floored()
    world.fill(pc.Rect(10, 66, 10, 4), "sand")
    app = app_on(world)
    tap(app, "8")
    app.point(*app.mode.camera.on_screen(15, 62))
    app.key_down("f")
    frames(app, 30)
    app.key_up("f")
    assert "40 sand" in labels(app)
    app.point(*app.mode.camera.on_screen(90, 40))
    app.key_down("v")
    frames(app, 90)
    assert (world.read()[:, 60:] == world.materials["sand"].id).sum() == 40


def test_a_users_materials_lead_the_palette_and_a_long_one_scrolls():
    materials = pc.Materials.default()
    for number in range(12):
        materials = materials.add(f"sablé_{number}", like="sand")
    app = app_on(floored(materials=materials))
    swatches = [button.label for button, _ in app.chrome.buttons() if button.icon]
    assert (swatches[0], len(swatches)) == ("sablé 0", len(materials) - 1)
    app.point(1200, 400)
    app.scroll(-50)
    last = app.chrome.buttons()[-1][1]
    assert 690 < last.y + last.height <= 698


@pytest.mark.parametrize("subject", ["throwing_range", "caves", "machines", "diorama"])
def test_a_fidgeting_user_breaks_nothing(subject):
    app = app_on(
        Diorama((24, 16, 24)) if subject == "diorama" else scenes.load(subject, history=99)
    )
    random = np.random.default_rng(1)
    for _ in range(120):
        keys = [key for group in app.controls().values() for c in group for key in c.actions]
        keys = sorted(
            {*keys, "r", "arrow_left"} - {"ctrl+q", "ctrl+s", "ctrl+n", "g", "p", "equal"}
        )
        key, button = random.choice(keys), random.choice(["left", "left", "right", "middle"])
        app.point(*random.integers((0, 26), (1280, 720)).tolist())
        app.key_down(key)
        app.release(button) if button in app.stage.held else app.press(button)
        shapes = app.frame(1 / 60)
        app.key_up(key)
        if app.stage.field:
            app.type(random.choice(list("sw_ é")))
            tap(app, "enter")
        assert np.isfinite(np.frombuffer(b"".join(s.corners for s in shapes), np.float32)).all()


def test_each_overlay_adds_to_the_frame_and_changes_nothing():
    world = scenes.load("campfire")
    world.step(30)
    app, before = app_on(world), world.checksum()

    def drawn():
        return sum(len(shape.corners) for shape in app.frame(0))

    for key in ("f2", "f3", "f4", "f5", "f6", "f7", "h"):
        without = drawn()
        tap(app, key)
        assert drawn() > without
    assert world.checksum() == before


def test_only_what_changed_is_uploaded():
    world = pc.World(1024, 640)
    app = app_on(world)
    picture = app.frame(0)[0].picture
    picture.changed.clear()
    assert app.frame(0) == app.frame(0)
    assert picture.changed == []
    world.fill(pc.Circle(112, 112, 3), "stone")
    app.frame(0)
    assert picture.changed == [(64, top, 160, top + 32) for top in (64, 96, 128)]


def test_a_dense_screen_doubles_the_cells_and_the_panel():
    app = app_on(scenes.load("hourglass"))
    zoom, place = app.mode.camera.zoom, app.chrome.buttons()[0][1]
    app.resize(2560, 1440, 2)
    app.frame(0)
    assert app.mode.camera.zoom == 2 * zoom
    assert app.chrome.buttons()[0][1] == pytest.approx([2 * length for length in place], abs=1)


def test_screenshots_recordings_and_saves_replace_no_file(tmp_path):
    for name in ("test.png", "test.gif", "test.pxw"):
        (tmp_path / name).write_text("mine")
    app = app_on(scenes.load("hourglass"))
    for key in ("p", "ctrl+s", "g"):
        tap(app, key)
    frames(app, 10)
    app.close()
    assert app.closed
    assert all(path.read_text() == "mine" for path in tmp_path.glob("test.*"))
    assert pc.World.open("test-2.pxw").tick == 0
    with Image.open("test-2.png") as still, Image.open("test-2.gif") as film:
        assert (still.size, film.n_frames) == ((1056, 672), 6)


def test_a_failed_save_does_not_let_work_go(tmp_path):
    (tmp_path / "folder").mkdir()
    world = floored()
    world.save("folder/w.pxw")
    app = app_on(world)
    hold(app, 50, 20)
    (tmp_path / "folder").rename("elsewhere")
    app.close()
    tap(app, "s")
    assert not app.closed
    assert "w.pxw" in app.stage.notice


def test_refusals_are_shown_and_play_goes_on(tmp_path):
    world = floored()
    app = app_on(world)
    (tmp_path / "notes.png").write_text("not a picture")
    app.drop(tmp_path / "notes.png")
    assert "notes.png" in app.stage.notice
    tap(app, "ctrl+z")
    assert "history=" in app.stage.notice
    frames(app, 3)
    assert (world.tick, world.bodies) == (3, [])


@pytest.mark.parametrize("size", [(640, 400), (1280, 720)])
def test_every_button_of_every_tool_and_page_can_be_brought_into_sight(size):
    app = app_on(floored(materials=pc.Materials.extended()))
    app.resize(*size, 1)
    app.frame(0)
    for opener in [*labels(app)[10:22], "New", "Scenes", "Overlays"]:
        click(app, opener)
        assert app.chrome.list.area.height > 120
        app.scroll(-100)
        for _, (x, y, width, height) in app.chrome.buttons():
            assert x + width <= size[0] and y + height <= size[1] - 22


def test_the_scroll_bar_can_be_dragged():
    app = app_on(floored(materials=pc.Materials.extended()))
    app.point(1277, 400)
    app.press("left")
    app.point(1100, 719)
    app.release("left")
    app.point(1100, 690)
    assert app.chrome.hovered()[0].label == "conveyor"


def test_the_help_keeps_its_size_in_a_small_window_and_scrolls_to_its_end():
    app = app_on(floored())
    app.resize(640, 400, 1)
    tap(app, "h")
    app.scroll(-100)
    card = app.frame(0)[-2]
    corners = np.frombuffer(card.corners, np.float32).reshape(-1, 4)[:, :2]
    assert np.ptp(corners, axis=0).tolist() == [card.picture.width, card.picture.height]
    assert corners[:, 0].min() >= 0 and corners[:, 1].max() == 400


def test_no_key_has_two_meanings():
    groups = app_on(floored()).controls().values()
    keys = [key for group in groups for control in group for key in control.actions]
    assert len(keys) == len(set(keys))
