"""Seeded masks for the geometry tests and benchmarks."""

from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage


def burnt_blob(rng, size):
    """A lumpy disc with a ragged rim and about a tenth of it burnt out in patches."""
    y, x = np.mgrid[-1 : 1 : size * 1j, -1 : 1 : size * 1j]

    def noise(blur):
        field = ndimage.gaussian_filter(rng.standard_normal((size, size)), blur)
        return field / field.std()

    disc = np.hypot(x, y) + 0.06 * noise(size / 16) + noise(1) / size < 0.85
    return (disc & (noise(2 + size / 128) < 1.28)).astype(np.uint8)


def _holes(rng, height, width):
    mask = np.ones((height, width), bool)
    for _ in range(rng.integers(1, 8)):
        x, y = rng.integers(width), rng.integers(height)
        mask[y : y + rng.integers(1, 7), x : x + rng.integers(1, 7)] = False
    return mask


def _walls(rng, height, width):
    image = Image.new("1", (width, height))
    points = rng.integers((width, height), size=(rng.integers(2, 7), 2))
    ImageDraw.Draw(image).line(points.ravel().tolist(), 1, int(rng.integers(1, 3)))
    ImageDraw.Draw(image).rectangle((0, 0, width - 1, height - 1), outline=int(rng.integers(2)))
    return np.array(image)


def _checkerboard(rng, height, width):
    y, x = np.indices((height, width)) // rng.integers(1, 4)
    return ((x + y) % 2 == 0) ^ (rng.random((height, width)) < rng.choice([0, 0.1]))


def _burnt(rng, height, width):
    return rng.random((height, width)) > 0.1


def _noise(rng, height, width):
    return rng.random((height, width)) < rng.uniform(0.3, 0.85)


def _blob(rng, height, width):
    return burnt_blob(rng, max(height, width, 4))[:height, :width]


def random_masks(seed, count, largest):
    rng = np.random.default_rng(seed)
    kinds = (_holes, _walls, _checkerboard, _burnt, _noise, _blob)
    for i in range(count):
        height, width = rng.integers(1, largest + 1, 2).tolist()
        solid = kinds[i % len(kinds)](rng, height, width) != 0
        yield solid * rng.integers(1, 256, solid.shape, np.uint8)


def plank_with_a_sliver():
    """A rare mask that leaves one face too thin for Box2D after merging."""
    mask = np.ones((7, 143), np.uint8)
    mask[4:6, 112:118] = mask[6:, 48:55] = mask[4:, 86:100] = 0
    mask[3:, 19] = mask[5:, 50:55] = mask[4:, 132:136] = 0
    return mask


def split(paths):
    vertices, starts = paths
    return [vertices[a:b].astype(float) for a, b in pairwise(starts)]
