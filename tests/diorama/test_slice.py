import numpy as np
import pytest

import pixelcore as pc
from diorama.solids import as_trimesh, flat
from pixelcore.diorama import Diorama
from pixelcore.diorama.camera import Camera
from pixelcore.diorama.deposits import MATERIALS, RAMPS
from pixelcore.diorama.shot import Shot


@pytest.fixture(scope="module")
def landscape():
    diorama = Diorama((96, 64, 80), seed=4, overhang=1)
    diorama.sculpt((30, 14, 40), 7, add=False)
    return diorama


@pytest.mark.parametrize("z", [0, 3.25, 12])
def test_a_slice_is_the_ground_with_y_running_down(z):
    def field(x, y, z):
        return y - 3.1 - x / 3 - z / 2

    world = Diorama((30, 24, 12), field=field).slice(z)
    assert isinstance(world, pc.World)
    row, column = np.indices((24, 30))
    assert np.array_equal(world.read() != 0, field(column + 0.5, 23.5 - row, z) < 0)


def test_slices_add_up_to_the_mesh(landscape):
    cells = sum(np.count_nonzero(landscape.slice(z + 0.5).read()) for z in range(80))
    assert cells == pytest.approx(as_trimesh(landscape.mesh()).volume, rel=0.005)
    assert landscape.slice(40).read()[64 - 14, 30] == 0


def test_level_ground_has_turf_over_soil_over_rock():
    world = Diorama((8, 64, 8), field=flat(40)).slice(4)
    names = {world.materials[name].id: name for name in [*MATERIALS, "air"]}
    layers = list(dict.fromkeys(names[cell] for cell in world.read()[:, 3]))
    assert layers[:3] == ["air", "grass", "dirt"]
    assert set(layers[3:-1]) == {"sandstone", "clay", "stone", "coal"}
    assert layers[-1] == "bedrock"


def test_the_slice_at_a_wall_has_the_strata_that_the_wall_shows(landscape):
    world = landscape.slice(80)
    cells = world.read()
    face_on = Camera(landscape.size, 0, 0, 96, 64, pixels_per_cell=1)
    rgba = Shot(landscape.mesh(), face_on).rgba()
    matches = np.zeros(cells.shape, bool)
    for name, ramp in zip(MATERIALS, RAMPS, strict=True):
        matches |= (cells == world.materials[name].id) & (rgba[:, :, None] == ramp).all(3).any(2)
    assert matches[cells != 0].mean() > 0.99


def test_bad_arguments_are_named(landscape):
    with pytest.raises(pc.PixelcoreError, match="z must be from 0 to 80, not 81"):
        landscape.slice(81)
    with pytest.raises(pc.PixelcoreError, match="backend"):
        landscape.slice(0, backend="quick")


def test_a_slice_keeps_its_shape_and_holds_water(landscape):
    world = landscape.slice(40, seed=3)
    before, census = world.read(), world.census()
    world.step(120)
    assert (world.read() != before).sum() < 0.02 * np.count_nonzero(before)
    world.fill(pc.Rect(2, 0, 6, 4), "water")
    world.step(120)
    assert world.census() == {**census, "water": 24}
    assert not world.read()[:4, 2:8].any()
