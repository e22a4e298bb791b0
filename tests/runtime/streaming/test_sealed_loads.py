import numpy as np
import pytest

import pixelcore as pc
from body_rig import block


def lake(rect, materials, seed):
    y, _ = np.mgrid[rect.y : rect.y + rect.height, rect.x : rect.x + rect.width]
    return np.select([y >= 50, y >= 10], [materials["bedrock"].id, materials["water"].id])


@pytest.mark.parametrize("material", ["wood", "metal"], ids=["floating", "sunk"])
def test_a_crammed_box_keeps_its_load_as_it_leaves_and_returns(material):
    """Its cells lag behind its pose, and what waits in the reserve must not end up in its wall."""
    world = pc.World.infinite(lake, window=(128, 128))
    box = world.spawn(~np.pad(block(10, 10), 3), (0, -2), material=material, angle=0.4, spin=2)
    for offset in np.ndindex(3, 3):
        world.spray(np.add(offset, -1) * 3 + (0, -2), "oil", 14, velocity=(0, 0))
    world.step(20)
    for _ in range(50):
        world.step(3)
        world.focus(256, 0)
        world.focus(0, 0)
        y, x = np.nonzero(world.read() == world.materials["oil"].id)
        places = x + world.window.x + 0.5 + 1j * (y + world.window.y + 0.5) - complex(*box.position)
        places *= np.exp(-1j * box.angle)
        assert np.maximum(abs(places.real), abs(places.imag)).max() < 8
