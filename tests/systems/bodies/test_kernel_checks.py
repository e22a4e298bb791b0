"""The kernels refuse tables that would take them outside their arrays."""

from functools import partial

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block
from pixelcore._native import bodies


@pytest.mark.parametrize(
    ("field", "value"), [("offset", 2**30), ("offset", 0), ("width", 769), ("box", -(2**30))]
)
def test_a_damaged_row_is_refused(field, value):
    world = pc.World(40, 40, physics=None)
    world.spawn(block(4, 4), (20, 20))
    with world._session as sim:
        sim.bodies._table.rows[field] = value
        blit = partial(bodies.blit, reserve=sim.grains.reserve, flying=sim.grains.flying)
        for kernel in (blit, bodies.refresh, bodies.weigh):
            with pytest.raises(ValueError, match="a body's"):
                kernel(sim.grid.cells, sim.bodies._table.arrays, 0)
        with pytest.raises(ValueError, match="a body's"):
            bodies.read_back(sim.grid.cells, sim.bodies._table.arrays, np.zeros((0, 2), np.int32))
        with pytest.raises(ValueError, match="a body's"):
            bodies.collider(sim.bodies._table.arrays, 0)


@pytest.mark.parametrize("pose", [(np.nan,) * 4, (1e300, -1e300, 1, 0), (20, 20, 1e-3, 1e-3)])
def test_any_pose_is_safe(pose):
    world = pc.World(40, 40, physics=None)
    body = world.spawn(block(4, 4), (20, 20))
    with world._session as sim:
        sim.bodies._table.rows["motion"][0, :4] = pose
        sim.bodies._cycle.blit(0)
    body.remove()
    assert not world.read().any()
