from typing import Any

import numpy as np

import pixelcore as pc
from pixelcore.scenes.land import SIZE, land
from pixelcore.scenes.placing import place

SUMMARY = "A cart crosses a bridge that then burns, over a lift, a see-saw and a wrecking ball"
ROAD, GROUND = 60, 206
BRIDGE, PLANKS, PLANK = 96, 12, 10
# Flush with a bank, the first plank could not swing down.
GAP = 2


def build(**options: Any) -> pc.World:
    world = pc.World(*SIZE, **options)
    land(world, [(0, GROUND), (352, GROUND)], sandstone=6)
    end = BRIDGE + PLANKS * PLANK
    world.fill(pc.Rect(0, ROAD, BRIDGE - GAP, 10), "brick")
    world.fill(pc.Rect(end + GAP, ROAD, 352, 10), "brick")
    bridge(world)
    cart(world, 62, ROAD, pc.Motor(5, max_force=4e5))
    wrecking_ball(world)
    see_saw(world, 156)
    lift(world, 28)
    return world


def block(width: int, height: int) -> Any:
    return np.ones((height, width), bool)


def bridge(world: pc.World) -> None:
    y, last = ROAD + 1.5, None
    for n in range(PLANKS):
        plank = world.spawn(block(PLANK, 3), (BRIDGE + PLANK * (n + 0.5), y))
        world.join(plank, last, pc.Hinge((BRIDGE + PLANK * n - (0 if last else GAP + 0.5), y)))
        last = plank
    world.join(plank, None, pc.Hinge((BRIDGE + PLANK * PLANKS + GAP + 0.5, y)))
    # The fuse is as long as the cart needs to get across.
    world.fill(pc.Rect(0, ROAD + 10, BRIDGE + 6, 2), "fuse")
    world.fill(pc.Rect(BRIDGE + 4, ROAD + 8, 12, 4), "fuse")
    world.ignite(pc.Circle(2, ROAD + 11, 2))


def cart(world: pc.World, x: int, road: int, motor: pc.Motor) -> None:
    tub = block(40, 12)
    tub[:-3, 3:-3] = False
    frame = world.spawn(tub, (x, road - 22))
    world.fill(pc.Rect(x - 17, road - 24, 34, 5), "snow")
    for side in (-13, 13):
        wheel = place(world, "wheel", (x + side, road - 10))
        world.join(wheel, frame, pc.Wheel(wheel.position, motor=motor))


def wrecking_ball(world: pc.World) -> None:
    ball = place(world, "cannonball", (338, 96))
    world.join(ball, None, pc.Rope(ball.position, (262, ROAD + 9.5), length=116))
    for storey in range(4):
        at = 236, GROUND - 7 - 14 * storey
        world.spawn(block(12, 14), at, material="glass", shatters_at=110)


def see_saw(world: pc.World, x: int) -> None:
    world.fill(pc.Rect(x - 1, GROUND - 9, 2, 9), "brick")
    plank = block(72, 6)
    plank[:3, 2:] = False  # A lip keeps the ball on.
    board = world.spawn(plank, (x, GROUND - 13), angle=-0.27)
    world.join(board, None, pc.Hinge((x, GROUND - 11)))
    place(world, "ball", (x - 27, GROUND - 13))
    place(world, "anvil", (x + 24, 110))


def lift(world: pc.World, x: int) -> None:
    world.fill(pc.Rect(0, ROAD + 12, 4, GROUND - ROAD - 12), "brick")
    car = block(44, 16)
    car[:-3, 3:-3] = False
    cage = world.spawn(car, (x, GROUND - 9), material="metal")
    world.fill(pc.Rect(x - 19, GROUND - 13, 38, 9), "water")
    world.join(cage, None, pc.Slider(cage.position, (0, -1), limits=(0, 90), motor=pc.Motor(12)))
