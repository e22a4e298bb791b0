"""Deep Gold: go down an endless dark cave, and dig out the gold. Needs `pip install pygame-ce`.

A and D walk, and W jumps or swims. The left button swings the pick, the right sprays water, and E
throws a bomb. Hold R to rewind. F5 is quick-save, F9 quick-load, and Escape quits.
"""

import argparse
import json
import math
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pygame

import pixelcore as pc

WIDTH, HEIGHT, SCALE = 320, 180, 3
GOLD, DEPTH = 400, 500  # The goal, in cells.
# Galleries lie one under another, with a hollow in the floor of each bay.
STOREY, BAY, WATERLINE = 128, 256, 56
SHAFT_WIDTH, LIFT_SPEED = 32, 45
POOLS = ("water", "acid", "water", "air", "lava", "water", "oil")
ROCKS = ("dirt", "sandstone", "stone", "dirt", "clay", "stone")
OPTIONS = {"history": 600, "threads": 1}
PAINT = {"y": "#ffd84a", "s": "#f0b890", "k": "#202028", "b": "#4a80d8", "g": "#70c050", "r": "red"}


def drawn(rows: str) -> np.ndarray:
    colors = {letter: tuple(pygame.Color(color)) for letter, color in PAINT.items()}
    return np.array([[colors.get(c, (0,) * 4) for c in row] for row in rows.split()], np.uint8)


HEAD = "..yyyy.. .yyyyyyy .ssssk.. .sssss.. ..sss... .bbbbb.y bbbbbbss sbbbbb.. .bbbbb.. .kkkkk.. "
HERO = [drawn(HEAD + legs) for legs in (".bb.bb.. " * 3 + ".kk.kkk.", "bb...bb. " * 3 + "kk...kkk")]
CRAWLER = drawn("..gggg.... .gggggggg. ggggggrgrg gggggggggg .gggggkkk. g.g..g..g.")
BOMB = drawn("..y.. .rrr. rrrrr rrrrr .rrr.")


class Controls(NamedTuple):
    """All that the player does in a frame. `aim` is an angle."""

    walk: int = 0
    aim: float = 0.0
    jump: bool = False
    dig: bool = False
    spray: bool = False
    bomb: bool = False
    rewind: bool = False
    save: bool = False
    load: bool = False


def shaft_at(x: np.ndarray | int, storey: np.ndarray | int) -> np.ndarray | bool:
    """Each storey has one in every third bay, between two hollows."""
    return (x - storey * BAY - BAY) % (3 * BAY) < SHAFT_WIDTH


def cave(rect: pc.Rect, materials: pc.Materials, seed: int) -> np.ndarray:
    def ids(names: Iterable[str]) -> np.ndarray:
        return np.array([materials[name].id for name in names], np.uint8)

    storey, top = divmod(rect.y, STOREY)
    y, x = np.ogrid[top : top + rect.height, rect.x : rect.x + rect.width]
    phase = seed + 2.4 * storey
    bumps = 2 * np.sin(x / 11 + phase) + np.sin(x / 4.3)
    hollow = np.maximum(-np.cos((x - 16) * math.tau / BAY) - 0.45, 0) * 58
    roof, floor = 10 + 4 * np.sin(x / 29 + phase) + 2 * bumps, 50 + hollow + bumps
    strata = (y + rect.y - top + 7 * np.sin(x / 47 + seed) + bumps) // 19
    cells = ids(ROCKS)[strata.astype(int) % len(ROCKS)]
    pool = ids(POOLS)[(x // BAY + 2 * storey) % len(POOLS)]
    # Acid would eat plain rock.
    lining = (hollow > 0) & (y > WATERLINE - 3) & (y < floor + 3)
    cells[lining & (pool == materials["acid"].id)] = materials["glass"].id
    cells = np.where((y > roof) & (y < floor), pool * (y > WATERLINE), cells)
    return cells * ~(shaft_at(x, storey) & (y > 20) | shaft_at(x, storey - 1) & (y < 40))


class Game:
    """All that a save or a rewind must bring back is in the world, or in `world.data`."""

    def __init__(self, slot: Path, seed: int = 1) -> None:
        self.slot, self.flash = slot, 0.0
        self.world = pc.World.infinite(
            cave, window=(512, 384), seed=seed, fluids="dynamic", **OPTIONS
        )
        self.hero = self.world.add_character((236, 36), sprite=HERO[0])
        self.world.data = {"hero": self.hero.id, "seed": seed, "health": 100, "gold": 0}
        self.world.data |= {"lifts": [], "bombs": [], "next_swing": 0}

    @property
    def outcome(self) -> str | None:
        if self.world.data["gold"] >= GOLD and self.hero.position[1] >= DEPTH:
            return "You are rich!"
        return "You died. Hold R, or press F9." if self.world.data["health"] <= 0 else None

    def update(self, controls: Controls) -> None:
        world = self.world
        self.flash *= 0.85
        if controls.save:
            world.save_copy(self.slot)
        if controls.load and self.slot.exists():
            world.close()
            self.world = pc.World.open_copy(self.slot, generator=cave, **OPTIONS)
            self.hero = self.world.find(pc.Character, self.world.data["hero"])
        elif controls.rewind:
            world.seek(max(world.tick - 2, world.history[0]))
        elif not self.outcome:
            for chunk in world.focus(*self.hero.position):
                if chunk.new and chunk.rect.y % STOREY == 0:
                    self.furnish(chunk.rect)
            self.act(controls)
            self.run_machines()
            self.chase()
            self.suffer(world.step())

    def furnish(self, chunk: pc.Rect) -> None:
        """Puts treasure and trouble into a stretch of gallery that has never been seen."""
        world, storey = self.world, chunk.y // STOREY
        if shaft_at(chunk.x, storey):
            at = chunk.x + SHAFT_WIDTH / 2, chunk.y + 52
            deck = np.ones((4, SHAFT_WIDTH - 2), bool)
            lift = world.spawn(deck, at, material="metal", kinematic=True, velocity=(0, LIFT_SPEED))
            world.data["lifts"].append([lift.id, at[1]])
            return
        dice = np.random.default_rng([world.data["seed"], chunk.x % 2**32, storey % 2**32])
        x = chunk.x + dice.uniform(40, 54)
        ground = world.raycast((x, chunk.y + 32), (x, chunk.y + WATERLINE), liquids=False)
        if not ground:
            return
        y, thing = ground.point[1], dice.choice(["crawler", "crate", "fire", "nothing"])
        world.fill(pc.Circle(x - 22, y + 3, 5), "gold", only=ROCKS)
        if storey == 0:
            return  # The hero starts in peace.
        if thing == "crawler":
            world.add_character((x, y - 4), CRAWLER.shape[1::-1], sprite=CRAWLER)
        elif thing == "crate":
            world.spawn(np.ones((9, 9), bool), (x, y - 7))
        elif thing == "fire":
            world.fill(pc.Circle(x, y, 4), "coal")
            world.ignite(pc.Circle(x, y - 3, 4))

    def act(self, controls: Controls) -> None:
        world, hero = self.world, self.hero
        here, aim = np.array(hero.position), np.array([np.cos(controls.aim), np.sin(controls.aim)])
        hero.walk(70 * controls.walk)
        if controls.jump:
            hero.jump(70 if hero.submerged > 0.8 else 140)
        if controls.dig and world.tick >= world.data["next_swing"]:
            world.data["next_swing"] = world.tick + 6
            taken = world.dig(pc.Circle(*here + 5 * aim, 9), hardness=60)
            world.data["gold"] += taken.get("gold", 0)
            hit = world.raycast(here, here + 16 * aim, liquids=False)
            if hit and hit.character:
                hit.character.remove()
        if controls.spray:
            world.spray(here, "water", 2, velocity=220 * aim, spread=0.15)
        if controls.bomb:
            bomb = world.spawn(BOMB, here, material="rubber", velocity=200 * aim, spin=8)
            world.data["bombs"].append([bomb.id, world.tick + 80])
        stride = HERO[controls.walk and world.tick // 8 % 2]
        hero.sprite = stride if aim[0] >= 0 else stride[:, ::-1]

    def run_machines(self) -> None:
        world = self.world
        for lift_id, top in world.data["lifts"]:
            lift = world.find(pc.Body, lift_id)
            if lift.alive and lift.loaded and not top <= lift.position[1] <= top + STOREY - 6:
                lift.velocity = 0, math.copysign(LIFT_SPEED, top - lift.position[1])
        while world.data["bombs"] and world.data["bombs"][0][1] <= world.tick:
            bomb = world.find(pc.Body, world.data["bombs"].pop(0)[0])
            if bomb.alive and bomb.loaded:
                world.explode(*bomb.position, 16)

    def chase(self) -> None:
        """A crawler makes for the hero while it can see them."""
        world, (x, y) = self.world, self.hero.position
        for crawler in world.characters:
            if crawler == self.hero or not crawler.loaded:
                continue
            at = crawler.position
            seen = math.dist(at, (x, y)) < 130 and world.raycast(at, (x, y), liquids=False)
            heading = np.sign(x - at[0]) if seen and seen.character == self.hero else 0
            crawler.walk(40 * heading)
            if heading:
                crawler.sprite = CRAWLER[:, :: int(heading)]
                if abs(crawler.velocity[0]) < 5:
                    crawler.jump(100)
            if math.dist(at, (x, y)) < 9:
                world.data["health"] -= 0.3
            if burns(crawler) > 0.3:
                crawler.remove()

    def suffer(self, events: list[pc.Event]) -> None:
        harm = burns(self.hero)
        for event in events:
            if event.kind == "explosion":
                self.flash = 0.25
            elif event.character == self.hero:
                harm += max(event.speed - 100, 0) / 8
            elif event.kind == "blasted" and event.character.alive:
                event.character.remove()
        self.world.data["health"] -= harm

    def picture(self, out: np.ndarray) -> np.ndarray:
        x, y = self.hero.position
        view = pc.Rect(round(x) - WIDTH // 2, round(y) - HEIGHT // 2, WIDTH, HEIGHT)
        torch = pc.Light(x, y - 3, 150, color="#ffd9a0")
        return self.world.render(
            view, background="#544a44", ambient=0.22 + self.flash, lights=[torch], out=out
        )


def burns(character: pc.Character) -> float:
    """The harm of one tick from acid and heat."""
    return min(character.touching.get("acid", 0) / 60 + (character.temperature > 250) / 2, 1)


def player() -> Iterator[Controls]:
    """Reads the keyboard and the mouse once a frame, until the window is closed."""
    while True:
        events = pygame.event.get()
        hit = {event.key for event in events if event.type == pygame.KEYDOWN}
        if pygame.K_ESCAPE in hit or any(event.type == pygame.QUIT for event in events):
            return
        # A quick tap can be over within a frame, and then shows only as an event.
        clicked = {event.button for event in events if event.type == pygame.MOUSEBUTTONDOWN}
        held, (left, _, right) = pygame.key.get_pressed(), pygame.mouse.get_pressed()
        x, y = pygame.mouse.get_pos()
        yield Controls(
            walk=held[pygame.K_d] - held[pygame.K_a],
            aim=round(math.atan2(y - HEIGHT * SCALE / 2, x - WIDTH * SCALE / 2), 2),
            jump=any(held[key] or key in hit for key in (pygame.K_w, pygame.K_SPACE)),
            dig=left or pygame.BUTTON_LEFT in clicked,
            spray=right or pygame.BUTTON_RIGHT in clicked,
            bomb=pygame.K_e in hit,
            rewind=held[pygame.K_r],
            save=pygame.K_F5 in hit,
            load=pygame.K_F9 in hit,
        )


def play(game: Game, inputs: Iterable[Controls], fps: int = 60) -> list[tuple[Controls, float]]:
    """Gives the controls of each frame, and the seconds that it took to make."""
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Deep Gold")
    screen = pygame.display.set_mode((WIDTH * SCALE, HEIGHT * SCALE))
    clock, font = pygame.time.Clock(), pygame.font.Font(None, 30)
    pixels, frames = np.empty((HEIGHT, WIDTH, 4), np.uint8), []
    for controls in inputs:
        started = time.perf_counter()
        game.update(controls)
        picture = pygame.image.frombuffer(game.picture(pixels), (WIDTH, HEIGHT), "RGBX")
        pygame.transform.scale(picture.convert(), screen.get_size(), screen)
        data, depth = game.world.data, game.hero.position[1]
        status = f"Gold {data['gold']}/{GOLD}    Depth {depth:.0f}/{DEPTH}    {game.outcome or ''}"
        screen.fill("#401818", (12, 12, 200, 18))
        screen.fill("#e04040", (12, 12, 2 * max(data["health"], 0), 18))
        screen.blit(font.render(status, True, "#ffe8a0"), (226, 12))
        frames.append((controls, time.perf_counter() - started))
        pygame.display.flip()
        clock.tick(fps)
    return frames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", type=Path, help="write what you do to this file")
    parser.add_argument("--replay", type=Path, help="play such a file, as fast as it will go")
    options = parser.parse_args()
    game = Game(Path("deep-gold.pxw"))
    if options.replay:
        frames = play(game, (Controls(*row) for row in json.loads(options.replay.read_bytes())), 0)
    else:
        frames = play(game, player())
    if options.record:
        options.record.write_text(json.dumps([controls for controls, _ in frames]))
    print(f"{game.outcome or 'You left.'} Gold: {game.world.data['gold']}.")


if __name__ == "__main__":
    main()
