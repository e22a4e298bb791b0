"""The cave game of examples/, played with no screen."""

import itertools
import json
import subprocess
import sys

import numpy as np
import pytest

import pixelcore as pc
from cave_bot import SCRIPT, Bot, load_game

pytestmark = pytest.mark.examples


@pytest.fixture
def cave(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    return load_game()


@pytest.fixture
def game(cave, tmp_path):
    game = cave.Game(tmp_path / "slot.pxw")
    hold(game, cave.Controls(), 30)
    return game


def hold(game, controls, frames):
    for _ in range(frames):
        game.update(controls)


def test_recorded_input_plays_it_to_its_goal(cave, tmp_path):
    game, recording = cave.Game(tmp_path / "slot.pxw"), []
    bot = Bot(cave, game)
    for controls in itertools.islice(bot.controls(), 8000):
        game.update(controls)
        recording.append(controls)
    assert game.outcome == "You are rich!"
    assert bot.deeds >= {"swam", "rode"}

    (tmp_path / "won.json").write_text(json.dumps(recording))
    command = [sys.executable, SCRIPT, "--replay", "won.json"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    assert result.stdout.endswith(f"You are rich! Gold: {game.world.data['gold']}.\n")


@pytest.mark.parametrize(("material", "hurts"), [("fire", 1), ("acid", 1), ("water", 0)])
def test_fire_and_acid_hurt_and_a_rewind_heals(cave, game, material, hurts):
    game.world.fill(game.hero.rect, material, only="air")
    hold(game, cave.Controls(), 10)
    assert (game.world.data["health"] < 100) == hurts
    hold(game, cave.Controls(rewind=True), 6)
    assert game.world.data["health"] == 100


def test_a_crawler_chases_bites_and_falls_to_the_pick(cave, game):
    x, y = game.hero.position
    crawler = game.world.add_character((x - 40, y - 6), (10, 6))
    hold(game, cave.Controls(), 90)
    assert game.world.data["health"] < 100
    hold(game, cave.Controls(dig=True, aim=np.pi / 2), 6)
    assert not crawler.alive


def test_a_click_within_one_frame_swings_the_pick(cave, game):
    pygame = cave.pygame
    pygame.display.init()
    pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT))
    game.update(cave.Controls())
    ground = game.world.census(game.world.window)
    game.update(next(cave.player())._replace(aim=np.pi / 2))
    assert sum(ground.values()) - sum(game.world.census(game.world.window).values()) > 30


def test_a_bomb_makes_a_crater_and_quick_load_fills_it(cave, game):
    game.update(cave.Controls(save=True))
    ground = pc.Rect(200, 40, 56, 30)
    before = game.world.census(ground)
    game.update(cave.Controls(bomb=True, aim=np.pi / 2))
    hold(game, cave.Controls(), 90)
    assert game.world.data["health"] < 100
    assert game.world.census(ground) != before
    game.update(cave.Controls(load=True))
    assert (game.world.census(ground), game.world.data["health"]) == (before, 100)


def test_treasure_is_placed_once_and_the_torch_lights_it(cave, game):
    start, gallery = game.hero.position, pc.Rect(100, 0, 300, 128)
    assert game.world.dig(gallery)["gold"] > 10
    for at in ((start[0] + 2048, start[1]), start):
        game.hero.position = at
        game.update(cave.Controls())
    assert game.world.count("gold", gallery) == 0
    picture = game.picture(np.empty((cave.HEIGHT, cave.WIDTH, 4), np.uint8))[..., :3]
    assert picture[80:100, 150:170].mean() > 3 * picture[:20, :20].mean()
