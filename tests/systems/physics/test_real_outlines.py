"""The port on outlines as the geometry kernels make them, which are full of short edges."""

import numpy as np
import pytest
from scipy import ndimage

from physics_rig import Rig, Solid, motion, plain_surfaces
from pixelcore._native import geometry
from pixelcore.systems.physics.port import BodyKind

WIDTH, HEIGHT, TILE = 256, 192, 32


def ragged_solid(rng):
    mask = rng.random(rng.integers(1, 24, 2)) < rng.uniform(0.6, 1)
    mask[0, 0] = True
    labels, _ = ndimage.label(mask)
    mask = labels == np.bincount(labels[mask]).argmax()
    cells = np.argwhere(mask)[:, ::-1] + 0.5
    center = cells.mean(axis=0)
    inertia = ((cells - center) ** 2).sum() + len(cells) / 6
    return Solid(*geometry.convex_pieces(mask.view(np.uint8)), len(cells), tuple(center), inertia)


def rough_room(choice, rng):
    rig, margin = Rig(choice), geometry.TERRAIN_MARGIN
    ground = np.arange(HEIGHT)[:, None] > 150 + rng.integers(-1, 2, WIDTH).cumsum().clip(-20, 20)
    ground[:, :2] = ground[:, -2:] = ground[:2] = True
    solid = np.pad(ground, margin, constant_values=True).view(np.uint8)
    for y in range(0, HEIGHT, TILE):
        for x in range(0, WIDTH, TILE):
            part = solid[y : y + TILE + 2 * margin, x : x + TILE + 2 * margin].copy()
            vertices, starts = geometry.terrain_chains(part, margin)
            rig.tiles[y * WIDTH + x] = vertices, starts, (x, y), plain_surfaces(vertices)
    rig.rebuild()
    return rig


def drop_ragged_bodies(rig, rng):
    for body in range(14):
        row = motion(30 + body % 7 * 32, 35 + body // 7 * 45, *rng.uniform(-9, 9, 4))
        rig.add(body, ragged_solid(rng), row)


@pytest.mark.parametrize("choice", ["box2d3", "box2d2"])
def test_ragged_bodies_come_to_rest_on_rough_ground(choice):
    rng = np.random.default_rng(0)
    rig = rough_room(choice, rng)
    drop_ragged_bodies(rig, rng)
    rig.run(600)
    assert rig.asleep() and len(rig.port.query((0, 90, WIDTH, 175))) == 14


@pytest.mark.parametrize("choice", ["box2d3", "box2d2", None])
def test_random_calls_give_the_same_finite_history_twice(choice):
    def storm():
        rng = np.random.default_rng(1)
        rig, impacts = rough_room(choice, rng), []
        for _ in range(500):
            body, action = int(rng.integers(12)), rng.integers(30)
            row = motion(*rng.uniform(20, 160, 3), *rng.normal(0, rng.choice([1, 3000]), 3))
            if body not in rig.solids or action < 6:
                kind = BodyKind(rng.choice(3, p=[0.8, 0.1, 0.1]))
                rig.add(body, ragged_solid(rng), row, kind, awake=rng.random() < 0.6)
            elif action < 9:
                rig.remove(body)
            elif action < 14:
                rig.port.set_motion(body, row)
            elif action < 17:
                key = list(rig.tiles)[rng.integers(len(rig.tiles))]
                rig.port.set_terrain(key, *rig.tiles[key])
            elif action == 17:
                rig.rebuild()
            else:
                impacts += rig.run(3)
        return rig.state(), impacts

    (state, impacts), (again, impacts_again) = storm(), storm()
    assert np.isfinite(state).all() and (state == again).all() and impacts == impacts_again
    assert bool(impacts) == (choice is not None)
