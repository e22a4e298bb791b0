import numpy as np
import pytest

from diorama.solids import as_trimesh, assert_pedestal, flat, from_samples
from pixelcore.diorama import FLOOR, TOP, WALL, Diorama
from pixelcore.diorama.mesh import TRANSITION


def check(diorama, viewpoint=None):
    mesh = diorama.mesh(viewpoint=viewpoint)
    assert_pedestal(mesh.vertices, mesh.faces, mesh.parts, diorama.size)
    return mesh


def random_diorama(case, rng):
    size = rng.integers((20, 2, 8), (60, 18, 36))[:: rng.choice([1, -1]) if case % 3 else 1]
    slope, height = rng.integers(-2, 3, 2) / 2, rng.integers(-1, size[1] + 2)
    waves = rng.uniform(0.1, 0.8, 3)
    sources = [
        {"seed": case, "roughness": rng.random(), "overhang": rng.random()},
        {"field": flat(height)},
        {"field": lambda x, y, z: y - height - slope[0] * (x - 20) - slope[1] * (z - 10)},
        {
            "field": lambda x, y, z: (
                np.sin(x * waves[0]) + np.sin(y * waves[1]) + np.sin(z * waves[2])
            )
        },
        {"heightmap": rng.integers(0, size[1] + 3, rng.integers(1, 20, 2))},
        {"field": from_samples(rng.choice([-1, 0, 1], size + 1, p=[0.04, 0.48, 0.48]))},
        {"seed": case, "height": 1.5 * size[1], "overhang": 1},
    ]
    return Diorama(size, **sources[case % len(sources)])


def test_random_fields_sizes_viewpoints_and_sculpts_give_closed_pedestals():
    with_transitions = 0
    for case in range(200):
        rng = np.random.default_rng(case)
        diorama = random_diorama(case, rng)
        viewpoint = None if case % 10 == 0 else rng.uniform((-45, 0, -45), (12, 30, 12))
        for _ in range(rng.integers(4)):
            diorama.mesh(viewpoint=viewpoint)
            diorama.sculpt(
                rng.integers(0, diorama.size), rng.integers(1, 9), add=rng.random() < 0.5
            )
        with_transitions += TRANSITION in check(diorama, viewpoint)._roles
    assert with_transitions >= 100


@pytest.mark.parametrize("size", [(1, 1, 1), (1, 9, 2), (23, 2, 24), (121, 11, 105), (1024, 3, 1)])
def test_pure_static_is_closed_at_any_size(size):
    values = np.random.default_rng(1).integers(-1, 2, np.add(size, 1))
    diorama = Diorama(size, field=from_samples(values))
    for viewpoint in [(-20, 0, -20), (size[0] + 40, 5, size[2] + 40)]:
        check(diorama, viewpoint)


@pytest.mark.parametrize("size", [(1, 1, 1), (2, 40, 3), (60, 1, 9)])
def test_the_built_in_field_fills_odd_boxes(size):
    check(Diorama(size))


def test_a_near_viewpoint_shows_four_levels_and_a_far_one_saves_faces():
    diorama = Diorama((128, 32, 128), seed=3)
    full = diorama.mesh()
    near, far = check(diorama, (0, 32, 0)), check(diorama, (900, 300, 900))
    assert set(near._face_levels) == {0, 1, 2, 3}
    assert len(far.faces) <= len(full.faces) / 4
    assert len(far.faces) < len(near.faces) < len(full.faces)
    assert as_trimesh(near).volume == pytest.approx(as_trimesh(full).volume, rel=0.02)


@pytest.mark.parametrize("viewpoint", [None, (0, 0, 0), (40, 50, 40), (500, 0, 0)])
def test_a_sloping_plane_stays_a_plane_across_levels(viewpoint):
    diorama = Diorama((101, 50, 75), field=lambda x, y, z: y - 5 - 0.25 * x - 0.2 * z)
    mesh = check(diorama, viewpoint)
    x, y, z = mesh.vertices[mesh.faces[(mesh._roles == TOP)]].T
    assert np.abs(y - 5 - 0.25 * x - 0.2 * z).max() < 0.01
    assert as_trimesh(mesh).volume == pytest.approx(101 * 75 * (5 + 12.625 + 7.5), rel=1e-3)


@pytest.mark.parametrize("height", [1, 8, 8.5, 16])
def test_a_flat_field_has_its_true_volume(height):
    mesh = check(Diorama((20, 16, 31), field=flat(height)))
    assert as_trimesh(mesh).volume == pytest.approx(20 * 31 * height, rel=0.01)


def test_a_hemisphere_on_a_slab_has_its_true_volume():
    def field(x, y, z):
        ball = np.sqrt((x - 24) ** 2 + (y - 4) ** 2 + (z - 24) ** 2) - 18
        return np.minimum(y - 4, ball)

    volume = as_trimesh(check(Diorama((48, 26, 48), field=field))).volume
    assert volume - 48 * 48 * 4 == pytest.approx(2 / 3 * np.pi * 18**3, rel=0.01)


@pytest.mark.parametrize(("value", "thickness"), [(-1e300, 10), (-1, 10), (1, 0.75), (1e300, 0.75)])
def test_ground_is_clamped_at_the_ceiling_and_the_floor(value, thickness):
    mesh = check(Diorama((9, 10, 7), field=lambda x, y, z: np.full_like(x, value)))
    assert as_trimesh(mesh).volume == pytest.approx(63 * thickness, rel=0.01)


def test_the_field_is_never_read_outside_the_box():
    def field(x, y, z):
        return np.where((x < 0) | (x > 12) | (z < 0) | (z > 9) | (y < 0), np.nan, y - 4.5)

    mesh = check(Diorama((12, 8, 9), field=field))
    assert (mesh.vertices[mesh.faces[mesh.parts == TOP], 1] == 4.5).all()


def test_walls_end_on_the_tops_own_boundary_where_a_tunnel_meets_them():
    def field(x, y, z):
        return np.maximum(y - 17.3, 4.2 - np.hypot(y - 8, z - 33))

    mesh = check(Diorama((70, 20, 50), field=field), viewpoint=(0, 0, 0))
    solid = as_trimesh(mesh)
    assert solid.euler_number == 0
    pairs = {frozenset(pair) for pair in mesh.parts[solid.face_adjacency].tolist()}
    assert {TOP, WALL} in pairs
    assert {TOP, FLOOR} not in pairs
