"""Plays the cave game as a keen beginner would.

A fixed recording would lose its way with any change to the engine's paths, so tests make their own.
"""

import math
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np

import pixelcore as pc

SCRIPT = Path(__file__).parents[1] / "examples/cave_game.py"
DOWN = math.pi / 2


def load_game():
    return SimpleNamespace(**runpy.run_path(str(SCRIPT)))


class Bot:
    def __init__(self, cave, game):
        self.cave, self.game, self.press = cave, game, cave.Controls
        self.deeds = set()

    def controls(self):
        """It tries every key and has a swim, takes the lift down, and then mines until it ends."""
        press = self.press
        yield press()
        yield press(save=True)
        yield press(bomb=True, aim=-2.0)
        yield from [press(spray=True, aim=-2.6)] * 100
        yield from [press(rewind=True)] * 20
        yield press(load=True)
        for x in (144, 246):
            yield from self.walk_to(x)
            yield from [press()] * 40
        yield from self.ride_the_lift()
        while not self.game.outcome:
            yield from self.clear_the_gallery()
            yield from self.dig_down()

    @property
    def at(self):
        return self.game.hero.position

    def walk_to(self, x):
        for _ in range(200):
            if abs(x - self.at[0]) < 3 or self.game.outcome:
                return
            hero, heading = self.game.hero, int(np.sign(x - self.at[0]))
            if hero.submerged > 0.5:
                self.deeds.add("swam")
            stuck = abs(hero.velocity[0]) < 5 or hero.submerged > 0
            yield self.on_guard(walk=heading, jump=stuck, dig=stuck, aim=(heading < 0) * math.pi)

    def ride_the_lift(self):
        def deck():
            return self.game.world.raycast((272, 30), (272, 300)).point[1]

        while not 50 < deck() < 54 and not self.game.outcome:
            yield self.press()
        yield from self.walk_to(272)
        while self.at[1] < 160:
            if self.game.hero.on_ground and self.game.hero.velocity[1] > 40:
                self.deeds.add("rode")
            yield self.on_guard()

    def clear_the_gallery(self):
        """It keeps to the dry stretch between two hollows."""
        middle = round((self.at[0] - 16) / self.cave.BAY) * self.cave.BAY + 16
        top = self.at[1] // self.cave.STOREY * self.cave.STOREY
        for _ in range(12):
            world, floor = self.game.world, pc.Rect(middle - 72, top + 40, 144, 24)
            y, x = np.nonzero(world.read(floor) == world.materials["gold"].id)
            if not len(x):
                break
            nearest = abs(x + floor.x - self.at[0]).argmin()
            gold = x[nearest] + floor.x, y[nearest] + floor.y
            yield from self.walk_to(gold[0])
            for _ in range(6):
                yield self.on_guard(dig=True, aim=self.aim_at(gold))
        yield from self.walk_to(middle + 24)

    def dig_down(self):
        below = (self.at[1] // self.cave.STOREY + 1) * self.cave.STOREY + 30
        while self.at[1] < below and not self.game.outcome:
            yield self.on_guard(dig=True, aim=DOWN)

    def on_guard(self, **controls):
        world, near = (
            self.game.world,
            pc.Rect(round(self.at[0]) - 20, round(self.at[1]) - 8, 40, 24),
        )
        coal = world.read(near) == world.materials["coal"].id
        y, x = np.nonzero(coal & (world.temperature(near) > 300))
        if len(x):
            self.deeds.add("doused")
            controls = {"spray": True, "aim": self.aim_at((near.x + x[0], near.y + y[0]))}
        for other in world.characters:
            if other != self.game.hero and math.dist(other.position, self.at) < 18:
                self.deeds.add("fought")
                controls |= {"dig": True, "aim": self.aim_at(other.position)}
        return self.press(**controls)

    def aim_at(self, point):
        return round(math.atan2(point[1] - self.at[1], point[0] - self.at[0]), 2)
