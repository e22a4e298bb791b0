"""What the frames of the cave game cost, over a whole recorded playthrough."""

import itertools
import sys

import numpy as np
from pages import ROOT
from tables import duration

sys.path.insert(0, str(ROOT / "tests"))

from cave_bot import Bot, load_game


def test_a_playthrough(table, tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    cave = load_game()
    game = cave.Game(tmp_path / "slot.pxw")
    frames = cave.play(game, itertools.islice(Bot(cave, game).controls(), 8000), fps=0)
    assert game.outcome == "You are rich!"
    seconds = np.array([taken for _, taken in frames])
    note = f"{len(frames):,} frames on one thread: rules, tick, history, light and pygame's drawing"
    table.add("A frame", "", seconds, note, **{"99%": duration(np.percentile(seconds, 99))})
