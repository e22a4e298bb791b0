"""A materials file is edited while the viewer runs."""

import os
from pathlib import Path

import numpy as np
import pytest

import pixelcore as pc
from pixelcore.viewer.materials.watching import MaterialsFile
from viewer.rig import app_on, drag, floored, frames, hold, hold_key, labels, tap, type_in

FILE = Path("my.toml")
GOO = '[materials.goo]\nlike = "stone"\ncolor = "#00ff00"\n'
RED = GOO.replace("00ff00", "ff0000")


@pytest.fixture
def file():
    FILE.write_text(GOO)
    return MaterialsFile(FILE)


@pytest.fixture
def app(file):
    app = app_on(floored(materials=file.materials, fluids="dynamic", history=600), file)
    type_in(app, " /goo\n")
    return app


def wait(app):
    for _ in range(2):
        app.frame(1)


def save(app, text):
    FILE.write_text(text)
    wait(app)


def colour(app):
    return app.mode.world.materials["goo"].color


def by_renaming(text):
    FILE.with_suffix(".new").write_text(text)
    FILE.with_suffix(".new").replace(FILE)


def on_windows(text):
    FILE.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))


def within_the_same_second(text):
    before = FILE.stat()
    FILE.write_text(text)
    os.utime(FILE, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("write", [by_renaming, on_windows, within_the_same_second])
def test_any_way_of_saving_reloads(app, write):
    hold(app, 50, 20)
    write(RED)
    wait(app)
    assert (colour(app), app.mode.problem) == ("#ff0000", "")
    red, green, *_ = app.frame(0)[0].picture.rgba[20, 50]
    assert red > green


def test_a_file_that_is_being_written_or_replaced_is_waited_for(app):
    world = app.mode.world
    for step in (FILE.unlink, FILE.touch, lambda: FILE.write_text(RED[:20])):
        step()
        app.frame(1)
        assert (app.mode.world, app.mode.problem) == (world, "")
    save(app, RED)
    assert colour(app) == "#ff0000"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (RED[:20], "not valid TOML"),
        (RED + "densty = 3", "did you mean 'density'"),
        (RED.replace("stone", "ston"), "lost: materials.goo: like: unknown material 'ston'"),
        ("", "still holds goo"),
        (RED + 'state = "liquid"', "must stay a solid"),
        (None, "does not exist"),
    ],
)
def test_a_mistake_shows_until_it_is_mended_and_loses_nothing(app, text, cause):
    world = app.mode.world
    world.spawn(np.ones((5, 5), bool), (50, 20), material="goo")
    before, quiet = world.census(), len(app.frame(1))
    FILE.unlink() if text is None else FILE.write_text(text)
    wait(app)
    app.stage.notice_seconds = 0
    assert cause in app.mode.problem and len(app.mode.problem) < 200
    assert len(app.frame(0)) == quiet
    assert (app.mode.world, world.census()) == (world, before)
    save(app, RED)
    assert (colour(app), app.mode.problem, app.mode.world.census()) == ("#ff0000", "", before)


def test_a_removed_material_goes_once_it_is_erased_and_undo_brings_it_back(app):
    hold(app, 50, 20)
    save(app, "")
    hold(app, 50, 20, button="right")
    wait(app)
    assert (app.mode.problem, "goo" in labels(app)) == ("", False)
    tap(app, "ctrl+z")
    assert app.mode.world.count("goo") > 0 and "still holds goo" in app.mode.problem
    assert app.mode.tools.chosen.note().startswith("goo: ")


def test_a_material_that_only_an_emitter_has_cannot_be_removed(app):
    world = app.mode.world
    world.emit(pc.Rect(10, 10, 2, 2), "goo", rate=1)
    save(app, "")
    assert app.mode.world is world and "an emitter or a far part" in app.mode.problem


def test_everything_survives_a_reload_that_adds_a_material_above(app):
    old = app.mode.world
    weight = old.spawn(np.ones((6, 6), bool), (50, 20), material="goo")
    old.join(weight, None, pc.Rope((50, 20), (30, 10)))
    old.emit(pc.Rect(100, 5, 4, 1), "water", rate=60)
    tap(app, "c", "l", "space")
    hold(app, 20, 60, 20)
    tap(app, "space")
    before = old.census(), old.tick, weight.position, weight.velocity, old.characters[0].position
    save(app, '[materials.first]\nlike = "sand"\n' + RED)
    new = app.mode.world
    (weight,), (walker,) = new.bodies, new.characters
    assert (new.census(), new.tick, weight.position, weight.velocity, walker.position) == before
    assert (new.materials["goo"].id, "first" in new.materials) == (old.materials["goo"].id, True)
    assert (len(new.joints), len(new.emitters), app.mode.display.is_dark) == (1, 1, True)
    tap(app, "space")
    hold_key(app, "d", 15)
    assert walker.position[0] > 30


def test_undo_and_rewind_pass_a_reload_and_keep_the_new_materials(app):
    tap(app, "period", "period")
    drag(app, (20, 20), (30, 20))
    first = app.mode.world.count("goo")
    tap(app, "period")
    drag(app, (60, 20), (70, 20))
    save(app, RED)
    tap(app, "ctrl+z")
    assert (app.mode.world.count("goo"), colour(app)) == (first, "#ff0000")
    tap(app, "period", "period", "period")
    hold_key(app, "r", 10)
    frames(app, 1)
    assert (app.mode.world.tick, app.mode.world.count("goo"), colour(app)) == (0, 0, "#ff0000")


@pytest.mark.parametrize("endless", [False, True])
def test_a_saved_world_takes_the_file_and_goes_on_saving_to_its_own(file, endless):
    with pc.World.infinite(window=(128, 128)) if endless else floored() as world:
        world.save("old.pxw")
    app = app_on(pc.World.open("old.pxw", history=600), file)
    type_in(app, " /goo\n")
    hold(app, 10, 10)
    save(app, RED)
    tap(app, "ctrl+s")
    assert sorted(path.name for path in Path().glob("*.pxw")) == ["old.pxw"]
    app.mode.world.close()
    with pc.World.open("old.pxw") as saved:
        assert saved.materials["goo"].color == "#ff0000" and saved.count("goo") > 0


@pytest.mark.parametrize("reloaded", [False, True])
def test_work_goes_to_a_new_file_when_another_program_has_saved_to_the_old_one(file, reloaded):
    floored(materials=file.materials).save("old.pxw")
    os.utime("old.pxw", (0, 0))
    app = app_on(pc.World.open("old.pxw", history=600), file)
    type_in(app, " /goo\n")
    hold(app, 10, 10)
    if reloaded:
        save(app, RED)
    theirs = pc.World(8, 8)
    theirs.save("old.pxw")
    tap(app, "ctrl+s")
    assert "program has saved to it" in app.stage.notice and app.mode.unsaved_work
    tap(app, "ctrl+s")
    assert pc.World.open("old.pxw").checksum() == theirs.checksum()
    assert pc.World.open("test.pxw").count("goo") > 0
