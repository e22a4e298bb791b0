import copy
import pickle

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block
from character_rig import FLOOR, feet, front, level, standing, track
from pixelcore.systems.characters import characters

RED, BLUE = (
    np.full((14, 8, 4), colour, np.uint8) for colour in ((255, 0, 0, 255), (0, 0, 255, 255))
)


def busy(**options):
    """One stands on a see-saw, one swims, and one is about to be told of a blast."""
    world = level(**options)
    world.fill(pc.Rect(170, 80, 2, 30), "bedrock")
    world.fill(pc.Rect(172, 85, 68, 25), "water")
    plank = world.spawn(block(70, 3), (100, 95))
    world.join(plank, None, pc.Hinge(plank.position))
    world.add_character((120, 80), sprite=RED).walk(-10)
    world.add_character((200, 70)).walk(20)
    standing(world, 20, sprite=RED)
    world.step(20)
    world.explode(10, 105, 5)
    return world


def reopened(world, folder):
    world.save_copy(folder / "slot.pxw")
    return pc.World.open_copy(folder / "slot.pxw")


def restored(world, _):
    other = level()
    standing(other, 50, sprite=BLUE)
    other.restore(world.snapshot())
    return other


TWINS = {
    "save": reopened,
    "snapshot": restored,
    "copy": lambda world, _: copy.deepcopy(world),
    "pickle": lambda world, _: pickle.loads(pickle.dumps(world)),
}


@pytest.mark.parametrize("way", TWINS)
def test_a_twin_runs_on_alike_and_has_the_sprites(way, tmp_path):
    world = busy()
    twin = TWINS[way](world, tmp_path)
    assert (twin.render() == world.render()).all()
    assert twin.find(pc.Character, 2).sprite is None
    for each in (world, twin):
        blasted = [event.character for event in each.step(40) if event.kind == "blasted"]
        assert blasted == [each.find(pc.Character, 3)]
    assert twin.checksum() == world.checksum()


def test_a_rewind_undoes_inputs_and_leaves_sprites_as_last_set():
    world = busy(history=200)
    first, second, _ = world.characters
    world.step(10)
    then = world.checksum()
    world.step(5)
    first.jump(100)
    first.sprite = second.sprite = BLUE
    second.remove()
    late = standing(world, 50)
    world.step(15)
    end = world.checksum()
    world.rewind(20)
    assert world.checksum() == then and second.alive and not late.alive
    assert (first.sprite == BLUE).all() and (second.sprite == BLUE).all()
    first.sprite = RED
    world.seek(world.history[-1])
    assert world.checksum() == end and (first.sprite == RED).all()


@pytest.mark.parametrize(
    "change",
    [
        lambda hero: hero.walk(1),
        lambda hero: hero.jump(1),
        lambda hero: hero.remove(),
        lambda hero: setattr(hero, "position", (50.01, 103)),
        lambda hero: setattr(hero, "velocity", (0.01, 0)),
    ],
)
def test_all_but_the_sprite_is_checksummed(change):
    world = level()
    hero = standing(world, 50)
    before = world.checksum()
    hero.sprite = RED
    assert world.checksum() == before
    change(hero)
    assert world.checksum() != before


def flat(rect, materials, seed):
    y, _ = np.mgrid[rect.y : rect.y + rect.height, : rect.width]
    return np.where(y >= 20, materials["bedrock"].id, 0)


def test_outside_the_window_it_stands_still_and_can_be_moved(tmp_path):
    world = pc.World.infinite(flat, window=(256, 128))
    hero = world.add_character((0.5, -30))
    hero.walk(60)
    world.step(10)
    left_at = hero.position, hero.velocity
    world.focus(5000, 0)
    world.step(10)
    world.save_copy(tmp_path / "slot.pxw")
    world = pc.World.open_copy(tmp_path / "slot.pxw", generator=flat)
    (hero,) = world.characters
    assert not hero.loaded and (hero.position, hero.velocity) == left_at
    assert hero.touching == {} and not hero.jump(50)
    hero.position = 5000, 0
    world.step(30)
    assert hero.loaded and feet(hero) == 20 and hero.position[0] == 5030


def test_the_border_of_the_window_holds_it_until_the_window_moves():
    world = pc.World.infinite(flat, window=(256, 128))
    far = 2**29
    world.focus(far, 0)
    hero = standing(world, far, floor=20)
    hero.walk(300)
    world.step(60)
    assert hero.loaded and front(hero) == world.window.x + 256
    assert track(world, 120, lambda: (world.focus(*hero.position), hero.on_ground)[1]).all()
    assert hero.position[0] > far + 600


def test_a_rider_and_its_lift_leave_and_return_together():
    world = pc.World.infinite(flat, window=(256, 128))
    lift = world.spawn(block(20, 4), (0, 0), kinematic=True, velocity=(20, -10))
    hero = standing(world, 0, floor=-2)
    for x in (0, 64, 3000, 0):
        world.focus(x, 0)
        world.step(20)
    assert hero.on_ground and hero.position[0] == pytest.approx(lift.position[0], abs=1.5)


@pytest.mark.parametrize("backend", ["native", "reference"])
def test_a_rider_waits_for_a_deck_that_the_border_has_cut_off(backend):
    world = pc.World.infinite(flat, window=(256, 128), backend=backend)
    decks = [
        world.spawn(block(60, 2), (50, y), kinematic=True, persist=y == -30) for y in (-30, -5)
    ]
    waiter, jumper, faller = (standing(world, 40, floor=y) for y in (-31, -31, -6))
    world.step()
    world.focus(-64, 0)
    assert waiter.loaded and not decks[0].loaded and not decks[1].alive
    world = world.copy()
    waiter, jumper, faller = world.characters
    assert jumper.jump(10)
    world.step(40)
    assert (feet(waiter), feet(jumper), feet(faller)) == (-31, 20, 20)
    world.focus(0, 0)
    for each in world.characters:
        each.walk(60)
    world.step(10)
    assert feet(waiter) == -31 and all(each.position[0] > 45 for each in world.characters)


def test_a_removed_character_is_dead_and_a_reset_removes_all():
    world = level()
    first, second = standing(world, 50), standing(world, 70)
    first.remove()
    assert world.characters == [second] and not world.find(pc.Character, 1).alive
    with pytest.raises(pc.errors.DeadHandleError, match="character 1"):
        first.walk(1)
    with pytest.raises(KeyError):
        world.find(pc.Character, 3)
    world.reset()
    assert world.characters == [] and not second.alive


@pytest.mark.parametrize(
    "options",
    [
        {"at": (np.nan, 0)},
        {"size": 8},
        {"size": (0, 4)},
        {"size": (4.5, 4)},
        {"size": (8, 257)},
        {"size": (8, 200)},
        {"step_height": -1},
        {"acceleration": -1},
        {"mass": 0},
        {"sprite": 5},
        {"sprite": np.zeros((513, 2, 4), np.uint8)},
    ],
    ids=lambda options: next(iter(options)),
)
def test_bad_arguments_are_named_and_change_nothing(options):
    world = level()
    before = world.checksum()
    with pytest.raises(pc.PixelcoreError, match=next(iter(options))):
        world.add_character(**{"at": (50, 50)} | options)
    assert world.checksum() == before


def test_bad_speeds_and_too_many_characters_are_refused(monkeypatch):
    world = level()
    hero = standing(world, 50)
    for call, speed in (hero.walk, "fast"), (hero.walk, 2e6), (hero.jump, -1), (hero.jump, np.inf):
        with pytest.raises(pc.PixelcoreError, match="speed"):
            call(speed)
    monkeypatch.setattr(characters, "MAX_CHARACTERS", 1)
    with pytest.raises(ValueError, match="at most 1 characters"):
        standing(world, 50)


def test_the_sprite_is_drawn_centred_and_follows_every_change():
    world = level()
    empty = world.render()
    hero = world.add_character((50, 50), (4, 6))
    assert (world.render() == empty).all()
    image = RED.copy()
    hero.sprite = image
    image[:] = 0
    for sprite, x in (None, 50), (BLUE, 50), (BLUE, 130):
        if sprite is not None:
            hero.sprite, hero.position = sprite, (x, 50)
        expected = empty.copy()
        expected[43:57, x - 4 : x + 4] = RED if sprite is None else sprite
        assert (world.render() == expected).all()
    hero.remove()
    assert (world.render() == empty).all()


def test_the_sprite_is_lit():
    world = level()
    standing(world, 50, sprite=RED)
    dark, lit = (
        world.render(ambient=0.1, lights=lights)[FLOOR - 7, 50, 0]
        for lights in ([], [pc.Light(60, 95, 60)])
    )
    assert dark < 40 and lit > 150


@pytest.mark.parametrize(
    ("column", "value"), [("size", 0), ("mass", np.nan), ("velocity", 2**62), ("id", 7)]
)
def test_a_file_with_an_impossible_character_is_refused(column, value, tmp_path):
    world = level()
    standing(world, 50)
    with world._session as sim:
        sim.characters.rows[column] = value
    with pytest.raises(pc.PixelcoreError, match="characters has an impossible value"):
        reopened(world, tmp_path)
