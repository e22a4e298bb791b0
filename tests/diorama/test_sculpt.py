import copy
import pickle
from itertools import product

import numpy as np
import pytest

from diorama.solids import as_trimesh, assert_closed, flat
from pixelcore import PixelcoreError
from pixelcore._native import diorama as kernels
from pixelcore.diorama import Diorama


@pytest.mark.parametrize("add", [True, False])
def test_a_ball_on_level_ground_moves_half_its_volume(add):
    diorama = Diorama((40, 32, 40), field=flat(16))
    before = diorama.mesh()
    diorama.sculpt((20, 16, 20), 13, add=add)
    change = as_trimesh(diorama.mesh()).volume - as_trimesh(before).volume
    assert change == pytest.approx((1 if add else -1) * 2 / 3 * np.pi * 13**3, rel=0.01)


def test_only_the_pillars_that_a_sculpt_touches_are_meshed_again(monkeypatch):
    diorama = Diorama((96, 16, 96), field=flat(8.5))
    diorama.mesh()
    meshed, mesh_pillars = [], kernels.mesh_pillars

    def spy(samples, levels, pillars):
        meshed.append(pillars)
        return mesh_pillars(samples, levels, pillars)

    monkeypatch.setattr(kernels, "mesh_pillars", spy)
    for center in [(40, 8, 24), (48, 8, 72), (40, 80, 40), (-9, 8, 8)]:
        diorama.sculpt(center, 4)
        diorama.mesh()
    assert meshed == [[(1, 2)], [(4, 2), (4, 3)]]


@pytest.mark.parametrize("seed", range(3))
def test_cached_pillars_match_fresh_ones_through_sculpts_and_moves(seed):
    rng = np.random.default_rng(seed)
    diorama = Diorama((119, 10, 91), field=flat(5.3))
    untouched = copy.deepcopy(diorama)
    for step in range(60):
        if step % 6 == 0:
            viewpoint = rng.uniform(-30, 120, 3) * (1, 0, 1)
        center = rng.integers(0, 8, 3) * (16, 0, 16) + rng.uniform(-4, 4, 3) + (0, 5, 0)
        radius, add = rng.uniform(0.5, 3), rng.random() < 0.5
        for each in (diorama, untouched):
            each.sculpt(center, radius, add=add)
        cached = diorama.mesh(viewpoint=viewpoint)
        fresh = copy.deepcopy(untouched).mesh(viewpoint=viewpoint)
        assert np.array_equal(cached.vertices, fresh.vertices)
        assert np.array_equal(cached.faces, fresh.faces)


def test_a_sculpt_beside_a_corner_that_steps_back_updates_all_who_share_it():
    diorama = Diorama((64, 16, 64), field=flat(7.7))
    viewpoint = (-55, 0, -55)
    assert set(diorama.mesh(viewpoint=viewpoint)._face_levels) == {2, 3}
    for x, z in product((19, 35, 51), repeat=2):
        diorama.sculpt((x, 8, z), 1.5)
        mesh = diorama.mesh(viewpoint=viewpoint)
        assert_closed(mesh.vertices, mesh.faces)


def test_carving_everything_leaves_the_floor():
    diorama = Diorama((20, 12, 10))
    diorama.sculpt((0, 0, 0), 1e6, add=False)
    assert as_trimesh(diorama.mesh()).volume == pytest.approx(200 * 0.75)


def test_a_mesh_cannot_be_changed_under_its_diorama():
    mesh = Diorama((4, 4, 4)).mesh()
    for array in (mesh.vertices, mesh.faces, mesh.parts):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_a_pickle_keeps_the_sculpting():
    diorama = Diorama((20, 12, 10), field=flat(5))
    diorama.sculpt((9, 5, 5), 4)
    assert np.array_equal(pickle.loads(pickle.dumps(diorama)).render(), diorama.render())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: d.sculpt((1, 2), 3), "center must be three numbers"),
        (lambda d: d.sculpt((1, np.nan, 2), 3), r"center\[1\] must be finite"),
        (lambda d: d.sculpt((1, 2, 3), -1), "radius must be from 0"),
        (lambda d: d.sculpt((1, 2, 3), 2, add="no"), "add must be True or False"),
        (lambda d: d.mesh(viewpoint=(0, 0, np.inf)), r"viewpoint\[2\] must be finite"),
        (lambda d: d.render((0, 10)), r"size\[0\] must be at least 1"),
        (lambda d: d.render(scale=100), "the picture is 40000×27200"),
        (lambda d: d.render(elevation=30), "elevation must be from -1.57"),
    ],
)
def test_bad_arguments_are_named_and_change_nothing(call, message):
    diorama = Diorama((8, 8, 8))
    before = diorama._volume.samples.copy()
    with pytest.raises(PixelcoreError, match=message):
        call(diorama)
    assert np.array_equal(diorama._volume.samples, before)
