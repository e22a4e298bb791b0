"""The machines that the tests of joints share."""

import numpy as np

import pixelcore as pc
from body_rig import block

GRAVITY = 360


def disc(radius):
    y, x = np.mgrid[: 2 * radius, : 2 * radius] + 0.5 - radius
    return x * x + y * y <= radius * radius


def gap(joint):
    return float(np.hypot(*np.subtract(*joint.points)))


def broken(events):
    return [(event.joint, event.reason) for event in events if event.kind == "joint_broken"]


def cart(world, x, ground, *, speed=None, frame=None, material="wood", radius=7):
    """Gives its frame, its two wheels and their axles."""
    frame = block(40, 6) if frame is None else frame
    axle = ground - radius
    body = world.spawn(frame, (x, axle - len(frame) / 2), material=material)
    wheels = [world.spawn(disc(radius), (x + dx, axle), material="rubber") for dx in (-14, 14)]
    motor = None if speed is None else pc.Motor(speed)
    axles = [world.join(wheel, body, pc.Wheel(wheel.position, motor=motor)) for wheel in wheels]
    return body, wheels, axles


def bridge(world, left, y, count, length=8, **options):
    """Planks from the cell left of `left` on, hinged to the world at both ends."""
    planks = [world.spawn(block(length, 3), (left + length * (n + 0.5), y)) for n in range(count)]
    ends = [(planks[0], left - 0.5), (planks[-1], left + length * count + 0.5)]
    hinges = [world.join(plank, None, pc.Hinge((x, y)), **options) for plank, x in ends]
    for n in range(1, count):
        hinges.append(
            world.join(planks[n - 1], planks[n], pc.Hinge((left + length * n, y)), **options)
        )
    return planks, hinges


def gorge(**options):
    """Its banks are at y = 60, with 240 cells between them from x = 80."""
    world = pc.World(400, 340, threads=1, **options)
    for x in (0, 320):
        world.fill(pc.Rect(x, 60, 80, 280), "stone")
    return world
