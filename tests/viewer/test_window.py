"""Real mouse and key events, checked in the world and on the screen."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pixelcore as pc
from pixelcore import scenes
from pixelcore.diorama import Diorama
from pixelcore.viewer import blank
from pixelcore.viewer.app import App
from pixelcore.viewer.launch import open_window
from pixelcore.viewer.materials.watching import MaterialsFile
from viewer.desktop import User, wait_for, x_server, xdotool

pytestmark = pytest.mark.viewer
FLOOR = 200


@pytest.fixture(scope="module")
def display():
    with x_server() as name, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISPLAY", name)
        yield name


@pytest.fixture
def sit_at(display):
    windows = []

    def open_(subject, materials=None, *, small=False):
        windows.append(open_window(App(subject, "test", materials)))
        windows[-1].app.stage.notice_seconds = 0
        return User(display, windows[-1], (640, 400) if small else None)

    yield open_
    for window in windows:
        window.native.close()


@pytest.fixture
def world():
    world = pc.World(352, 224, history=2000)
    world.fill(pc.Rect(0, FLOOR, 352, 24), "stone")
    return world


def assert_screen_shows(user):
    """Every cell in view, exactly, as a square of whole pixels."""
    user.do("mousemove", 1390, 890)
    user.app.point(-1, -1)
    user.app.stage.notice_seconds = 0
    user.window.frame(0)
    camera, world = user.app.mode.camera, user.app.mode.world
    view = camera.visible(world.window)
    view = pc.Rect(view.x + 1, view.y + 1, view.width - 2, view.height - 2)
    expected = world.render(view, scale=camera.zoom)[..., :3]
    left, top = map(int, camera.on_screen(view.x, view.y))
    shown = user.screen()[top : top + expected.shape[0], left : left + expected.shape[1]]
    np.testing.assert_array_equal(shown, expected)


def is_warm(colour):
    return colour[0] > colour[2] + 20


def test_sand_is_painted_in_an_unbroken_stroke_and_falls(sit_at, world):
    user = sit_at(world)
    user.key("space")
    user.drag((40, 50), (300, 50))
    assert (world.read()[50, 40:300] == world.materials["sand"].id).all()
    assert is_warm(user.colour_at(170, 50))
    painted = world.count("sand")
    user.key("space")
    user.frames(150)
    assert world.count("sand") == painted
    assert not is_warm(user.colour_at(170, 50))
    assert is_warm(user.colour_at(170, FLOOR - 2))
    assert_screen_shows(user)


def test_the_palette_erasing_and_undo(sit_at, world):
    user = sit_at(world)
    user.choose("Solids")
    user.choose("brick")
    user.drag((100, 190), (100, 210))
    bricks = world.count("brick")
    user.drag((80, 192), (120, 192), button=3)
    assert 0 < world.count("brick") < bricks
    user.key("ctrl+z")
    assert world.count("brick") == bricks
    user.key("ctrl+z")
    assert world.count("brick") == 0
    assert_screen_shows(user)


def test_a_crate_is_grabbed_and_thrown_along_the_arc_shown(sit_at, world):
    crate = scenes.place(world, "crate", (60, FLOOR - 12))
    user = sit_at(world)
    user.key("8")
    user.click(60, FLOOR - 12)
    assert world.hands[0].held == crate
    user.point(60, 120)
    user.frames(30)
    assert is_warm(user.colour_at(60, 120))
    user.do("mousedown", 1)
    user.point(120, 80)
    user.frames(30)
    arc = world.hands[0].preview_arc((60, -40))
    on_screen = user.screen()[:, :1000]
    dots = np.argwhere((on_screen == (255, 184, 82)).all(axis=2))[:, ::-1]
    user.do("mouseup", 1)
    user.frames(20)
    assert world.hands[0].held is None
    assert crate.center_of_mass == pytest.approx(arc[20], abs=3)
    assert crate.position[0] > 120
    assert np.linalg.norm(dots - user.app.mode.camera.on_screen(*crate.position), axis=1).min() < 9
    assert is_warm(user.colour_at(*crate.position))


def test_bodies_are_primed_taken_back_and_released(sit_at, world):
    boxes = [scenes.place(world, "box", (x, FLOOR - 7)) for x in (30, 60, 90, 120)]
    user = sit_at(world)
    user.key("8")
    for box in boxes:
        x, y = box.position
        user.click(x, y)
        user.point(x, 100)
        user.frames(20)
        user.key("shift")
    hand = world.hands[0]
    user.point(250, 40)
    user.frames(60)
    assert hand.primed == boxes
    assert is_warm(user.colour_at(60, 100))

    user.click(60, 100, button=3)
    assert (hand.held, len(hand.primed)) == (boxes[1], 3)
    user.key("shift")
    user.point(90, 100)
    user.frames(5)
    user.click(250, 40)
    assert hand.primed == [boxes[0], boxes[3], boxes[1]]
    assert boxes[2].velocity[0] > 100
    user.key("n")
    assert hand.primed == [boxes[3], boxes[1]]
    user.key("m")
    assert hand.primed == []
    user.frames(20)
    assert not is_warm(user.colour_at(30, 100))


def test_holding_r_rewinds(sit_at, world):
    user = sit_at(world)
    user.frames(30)
    user.drag((100, 50), (200, 50))
    user.frames(30)
    user.hold("r", 100)
    assert (world.tick, world.count("sand")) == (0, 0)
    assert_screen_shows(user)


def test_the_picture_stays_exact_through_zooming_panning_and_resizing(sit_at):
    user = sit_at(scenes.load("campfire"))
    camera = user.app.mode.camera
    user.frames(100)
    user.point(150, 150)
    user.do("click", "--repeat", 2, "--delay", 0, 4)
    user.frames()
    assert camera.zoom == 5
    assert camera.pointed == pytest.approx((150, 150), abs=1)
    assert_screen_shows(user)
    before = camera.x
    user.drag((150, 150), (130, 150), button=2)
    assert camera.x == pytest.approx(before + 20, abs=1)
    assert_screen_shows(user)
    user.do("windowsize", user.id, 1000, 600)
    user.key("0")
    user.frames()
    assert camera.zoom == 2
    assert_screen_shows(user)


def test_panning_streams_an_endless_world(sit_at):
    world = scenes.load("caves")
    user = sit_at(world)
    user.hold("Right", 160)
    assert world.window.x > 0
    assert_screen_shows(user)


def test_a_dropped_picture_becomes_a_body(sit_at, world):
    user = sit_at(world)
    Image.new("RGB", (12, 12), "#ff00ff").save("pink.png")
    # xdotool cannot drag files, so this one event is handed to pyglet.
    user.window.native.dispatch_event("on_file_drop", 500, 400, ["pink.png"])
    user.do("mousemove", 5, 5)
    user.frames(90)
    assert tuple(user.colour_at(*world.bodies[0].position)) == (255, 0, 255)


def test_work_is_saved_reopened_and_never_dropped_silently(sit_at, world):
    user = sit_at(world)
    user.key("space")
    user.drag((100, 50), (200, 50))
    user.key("ctrl+s")
    user.window.native.close()

    reopened = pc.World.open("test.pxw")
    assert reopened.checksum() == world.checksum()
    user = sit_at(reopened)
    assert is_warm(user.colour_at(150, 51))
    user.type("/gold\n")
    user.drag((20, 198), (30, 198))
    user.key("ctrl+q")
    user.key("Escape")
    assert not user.app.closed
    user.key("ctrl+q")
    assert not user.app.closed
    user.key("s")
    assert user.app.closed
    assert pc.World.open("test.pxw").count("gold") == reopened.count("gold") > 0


def test_a_diorama_is_turned_carved_and_sliced(sit_at):
    diorama = Diorama((48, 32, 48))
    user = sit_at(diorama)
    orbit, first, faces = user.app.mode, user.screen(), diorama.mesh().faces
    user.do("mousemove", 500, 420, "mousedown", 1, "mousemove", 560, 420, "mouseup", 1)
    user.frames()
    assert (user.screen() != first).any(axis=2).mean() > 0.1
    user.key("3")
    user.do("click", "--delay", 0, 1)
    user.frames()
    assert len(diorama.mesh().faces) != len(faces)
    user.key("Return")
    assert user.app.mode.world.window == pc.Rect(0, 0, 48, 32)
    assert_screen_shows(user)
    user.key("Escape")
    assert user.app.mode is orbit


def test_a_search_is_typed_with_no_key_acting_as_a_command(sit_at):
    user = sit_at(blank.canvas((128, 96), None), small=True)
    mode = user.app.mode
    user.type("/Gold lamp 8.")
    user.do("key", "--delay", 0, "--repeat", 12, "BackSpace")
    user.type("copp")
    assert mode.tools.picker.field.text == "copp"
    assert not (mode.clock.paused or mode.display.is_dark or list(Path().iterdir()))
    user.key("Down")
    user.key("Return")
    user.click(60, 40)
    assert list(mode.world.census()) == ["copper_dust"]


def test_a_lamp_is_wired_with_lines_boxes_and_a_fill_and_shines_in_the_dark(sit_at):
    user = sit_at(blank.canvas((128, 96), None), small=True)
    world = user.app.mode.world
    user.type("/battery\n")
    user.choose("Box")
    user.drag((10, 40), (20, 50))
    user.drag((90, 40), (100, 50))
    user.type("/lamp\nb")
    user.click(95, 45)
    assert world.census() == {"battery": 121, "lamp": 121}
    user.type("l")
    user.point(60, 90)
    unlit = user.colour_at(104, 45).sum()
    user.type("/copper\n[[")
    user.choose("Line")
    user.drag((20, 45), (50, 20), (90, 45))
    user.point(60, 45)
    user.frames(3)
    assert user.app.mode.status()[0] == "copper   20 °C   no flow   charged   (60, 45)"
    assert user.colour_at(104, 45).sum() > unlit + 60


def test_a_painted_bar_is_loosened_and_given_a_motor_and_wind_blows(sit_at):
    user = sit_at(blank.canvas((128, 96), None), small=True)
    world = user.app.mode.world
    user.type("/rubber\nb ")
    user.drag((40, 40), (80, 40))
    user.choose("Loosen")
    user.click(50, 40)
    user.choose("Join")
    user.choose("Motor")
    user.click(60, 40)
    user.key("space")
    user.frames(30)
    assert world.bodies[0].angle == pytest.approx(1.5, abs=0.2)
    assert is_warm(user.colour_at(60, 56)) and not is_warm(user.colour_at(78, 40))
    user.key("9")
    user.drag((110, 85), (100, 85), (90, 85))
    assert world.flow(pc.Rect(90, 85, 1, 1))[0, 0, 0] < -15


def test_a_character_walks_and_a_file_reloads_round_it(sit_at):
    Path("my.toml").write_text("[materials.goo]\nlike = 'stone'\ncolor = '#0000ff'")
    file = MaterialsFile(Path("my.toml"))
    user = sit_at(blank.canvas((128, 96), file.materials), file, small=True)
    user.choose("goo")
    user.drag((0, 92), (127, 92))
    user.key("c")
    user.click(20, 70)
    Path("my.new").write_text("[materials.goo]\nlike = 'stone'\ncolor = '#ff0000'")
    Path("my.new").replace("my.toml")
    wait_for(lambda: is_warm(user.colour_at(100, 92)), lambda: user.window.frame(0.3))
    user.hold("d", 40)
    user.frames(15)
    (walker,) = user.app.mode.world.characters
    assert walker.position[0] > 55 and walker.on_ground
    assert is_warm(user.colour_at(*walker.position))


def test_the_command_runs_by_itself_until_it_is_quit(display, tmp_path):
    with subprocess.Popen([sys.executable, "-m", "pixelcore", "view"], cwd=tmp_path) as viewer:
        try:
            window = xdotool(display, "search", "--sync", "--onlyvisible", "--name", "^campfire")
            xdotool(display, "windowfocus", "--sync", window)

            def has_run_and_saved():
                xdotool(display, "key", "ctrl+s")
                saved = tmp_path / "campfire.pxw"
                return saved.exists() and pc.World.open(saved).tick > 10

            wait_for(has_run_and_saved)
            xdotool(display, "key", "ctrl+q")
            assert viewer.wait(30) == 0
        finally:
            viewer.kill()


def test_without_opengl_one_line_points_to_run():
    with x_server("-extension", "GLX") as display:
        command = [sys.executable, "-m", "pixelcore", "view"]
        environment = {**os.environ, "DISPLAY": display}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "pixelcore run" in line
