import numpy as np
import pytest

import pixelcore as pc
from body_rig import block


def cluttered(**options):
    world, rng = pc.World(80, 60, **options), np.random.default_rng(1)
    ids = [world.materials[name].id for name in ("stone", "sand", "water", "smoke")]
    world.write(np.where(rng.random((60, 80)) < 0.04, rng.choice(ids, (60, 80)), 0))
    world.erase(pc.Circle(30, 30, 14))
    return world, world.spawn(block(14, 9), (30, 30), angle=0.5)


def rays(count):
    """Many start or end outside the window, on lines between cells, or along an axis."""
    rng = np.random.default_rng(2)
    ends = rng.uniform(-10, 90, (2, count, 2))
    ends = np.where(rng.random(ends.shape) < 0.4, ends.round(), ends)
    return np.where(rng.random((count, 2)) < 0.1, ends[0], ends)


def test_many_rays_give_what_each_gives_alone():
    world, crate = cluttered()
    starts, ends = rays(400)
    hits = world.raycasts(starts, ends, liquids=False)
    for n, (start, end) in enumerate(zip(starts, ends, strict=True)):
        hit = world.raycast(start, end, liquids=False)
        row = hits.hit[n], tuple(hits.point[n]), tuple(hits.normal[n]), hits.material[n]
        if hit:
            assert row == (True, hit.point, hit.normal, world.materials[hit.material].id)
        else:
            assert row == (False, tuple(end), (0, 0), -1)
        assert hits.body[n] == (hit.body.id if hit and hit.body else -1)
    assert crate.id in hits.body and not hits.hit.all()


@pytest.mark.parity
@pytest.mark.parametrize("powders", [True, False])
def test_the_twin_meets_the_same(powders):
    results = []
    for backend in ("native", "reference"):
        world, crate = cluttered(backend=backend)
        hits = world.raycasts(*rays(500), powders=powders, ignore=[crate] * powders)
        results.append([vars(hits), repr(world.raycast((0, 30), (80, 31)))])
    np.testing.assert_equal(*results)


def test_a_ray_passes_what_it_is_told_to():
    world = pc.World(100, 20, physics=None)
    for x, name in ((10, "water"), (20, "sand"), (90, "stone")):
        world.fill(pc.Rect(x, 0, 2, 20), name)
    near, far, gone = (world.spawn(block(6, 6), (x, 10)) for x in (40, 60, 75))
    gone.remove()

    def first(**options):
        hit = world.raycast((0, 10), (100, 10), **options)
        return hit.body or hit.material

    assert first(powders=False) == "water"
    assert first(liquids=False) == "sand"
    assert first(liquids=False, powders=False) == near
    assert first(liquids=False, powders=False, ignore=[near, gone]) == far
    assert first(liquids=False, powders=False, ignore={near, far}) == "stone"


def test_one_start_serves_a_fan_of_rays_in_a_moved_window():
    world = pc.World.infinite(
        lambda rect, *_: np.zeros((rect.height, rect.width)), window=(128, 128)
    )
    world.focus(5000, -3000)
    world.fill(pc.Rect(4980, -2990, 40, 4), "stone")
    hits = world.raycasts((5000, -3000), [(5000, -2980), (5010, -2980), (5000, -3020)])
    np.testing.assert_array_equal(hits.point, [(5000, -2990), (5005, -2990), (5000, -3020)])
    assert hits.hit.tolist() == [True, True, False]
    assert world.raycasts([], []).point.shape == (0, 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"starts": np.zeros((3, 2))}, "3 starts and 2 ends"),
        ({"starts": np.zeros((2, 3))}, "shape"),
        ({"ends": [(0, 0), (1, np.nan)]}, r"ends\[1\]"),
        ({"ends": [(0, 0), (1,)]}, "rectangular"),
        ({"ends": "here"}, "ends"),
        ({"starts": np.broadcast_to(0.0, (2**23, 2))}, "limit"),
        ({"ignore": [3]}, "ignore"),
        ({"powders": 1}, "powders"),
    ],
)
def test_bad_rays_are_refused(arguments, cause):
    good = {"starts": np.zeros((2, 2)), "ends": np.ones((2, 2))}
    with pytest.raises(pc.PixelcoreError, match=cause):
        pc.World(8, 8).raycasts(**good | arguments)


def test_a_body_of_another_world_cannot_be_ignored():
    with pytest.raises(ValueError, match="another world"):
        pc.World(8, 8).raycast((0, 0), (5, 5), ignore=[cluttered()[1]])


@pytest.mark.parametrize("backend", ["native", "reference"])
def test_rays_find_characters_but_not_the_one_that_they_start_in(backend):
    world = pc.World(100, 40, backend=backend)
    world.fill(pc.Rect(70, 0, 2, 40), "stone")
    far, near, hero, hidden = (world.add_character((x, 20)) for x in (60, 40.5, 10, 90))
    assert world.raycast(hero.position, (99, 20)) == pc.Hit((36.5, 20), (-1, 0), None, None, near)
    assert world.raycast(hero.position, (99, 20), ignore=[near]).character == far
    assert world.raycast(hero.position, (99, 20), ignore=[near, far]).material == "stone"
    hits = world.raycasts([(90, 0), (10, 20), (10, 20)], [(90, 39), (30, 20), (99, 21)])
    assert hits.character.tolist() == [hidden.id, -1, near.id]
    assert (hits.hit.tolist(), hits.material.tolist()) == ([True, False, True], [-1] * 3)
    assert hits.normal[0].tolist() == [0, -1]
