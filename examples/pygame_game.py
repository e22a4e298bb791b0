"""Bowling with fire: click to lob burning barrels at the crates, and leave none standing.

Needs `pip install pygame-ce`. Right click digs, R starts again, and Escape quits.
"""

import argparse

import numpy as np
import pygame

import pixelcore as pc

WIDTH, HEIGHT, SCALE = 320, 180, 3
CANNON = np.array([30.0, 120.0])
GRAVITY = np.array([0.0, 360.0])
FLIGHT_SECONDS = 0.9


def new_level() -> tuple[pc.World, list[pc.Body]]:
    world = pc.World(WIDTH, HEIGHT)
    world.fill(pc.Rect(0, 164, WIDTH, 16), "stone")
    world.fill(pc.Rect(100, 164, 80, 12), "water")
    world.fill(pc.Rect(18, 130, 24, 34), "brick")
    places = [
        (230 + 13 * column + 6 * row, 158 - 12 * row)
        for row in range(4)
        for column in range(4 - row)
    ]
    return world, [world.spawn(np.ones((12, 12), bool), at) for at in places]


def lob(world: pc.World, target: np.ndarray) -> None:
    velocity = (target - CANNON) / FLIGHT_SECONDS - GRAVITY * FLIGHT_SECONDS / 2
    disc = np.hypot(*np.mgrid[-4:5, -4:5]) < 4.5
    world.spawn(disc, CANNON, material="wood", velocity=velocity, spin=6)
    world.ignite(pc.Circle(*CANNON, 5))


def play(frames: int | None = None) -> int:
    """Runs until the window closes, or for `frames` frames. Gives the crates that are left."""
    pygame.init()
    screen = pygame.display.set_mode((WIDTH * SCALE, HEIGHT * SCALE))
    clock = pygame.time.Clock()
    world, crates = new_level()
    left = len(crates)
    while frames is None or world.tick < frames:
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                return left
            if key == pygame.K_r:
                world, crates = new_level()
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                lob(world, np.array(event.pos) / SCALE)
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
                world.erase(pc.Circle(*np.array(event.pos) / SCALE, 6))
        world.step()
        left = sum(crate.alive for crate in crates)
        picture = pygame.image.frombuffer(world.render().tobytes(), (WIDTH, HEIGHT), "RGBX")
        screen.blit(pygame.transform.scale(picture, screen.get_size()), (0, 0))
        pygame.display.set_caption(f"{left} crates left" if left else "Cleared! R plays again")
        pygame.display.flip()
        clock.tick(60 if frames is None else 0)
    return left


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, help="stop after this many frames")
    print(f"{play(parser.parse_args().frames)} crates left")
