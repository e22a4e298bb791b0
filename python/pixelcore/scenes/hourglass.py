from typing import Any

import numpy as np

import pixelcore as pc
from pixelcore.scenes.land import SIZE

SUMMARY = "Layers of sand, salt and rust run through a glass"


def build(**options: Any) -> pc.World:
    world = pc.World(*SIZE, **options)
    y, x = np.indices(SIZE[::-1])
    from_neck = abs(y - 110)
    width = np.interp(from_neck, (2, 14, 40, 58, 76, 94), (2, 12, 40, 52, 56, 52))
    outside = abs(x - 175.5) - width
    ids = world.read()
    ids[(outside < 4) & (outside >= 0) & (from_neck < 94)] = world.materials["glass"].id
    for band, powder in enumerate(("sand", "rust", "sand", "salt") * 2):
        ids[(outside < 0) & ((100 - y) // 8 == band)] = world.materials[powder].id
    world.write(ids)

    for frame in ((104, 10, 144, 7), (104, 204, 144, 8), (108, 17, 5, 187), (239, 17, 5, 187)):
        world.fill(pc.Rect(*frame), "wood")
    world.fill(pc.Rect(0, 212, 352, 12), "stone")
    return world
