"""Physics, the blit and the readback share their work out, and no result shows it."""

import multiprocessing

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block, cup, grounded
from thread_rig import threads_for_any_size


def crowd(threads, **options):
    """Many small piles, so that islands part and fall asleep, with bullets, a chain and a fire."""
    rng = np.random.default_rng(0)
    world = grounded(1280, 160, threads=threads, **options)
    for column, row in np.ndindex(64, 5):
        shape = cup(12, 12, 3) if row == 4 else block(12, 12)
        world.spawn(shape, (10 + 20 * column, 142 - 15 * row), angle=rng.normal(0, 0.05))
    for n in range(20):
        world.spawn(block(3, 3), (20 + 9 * n, 20), material="metal", velocity=(100, 500))
    above = None
    for n in range(6):
        link = world.spawn(block(10, 3), (605 + 10 * n, 10))
        world.join(link, above, pc.Hinge((600 + 10 * n, 10)))
        above = link
    world.ignite(pc.Rect(1180, 0, 100, 160))
    return world


def history_of(world, ticks=120):
    marks = []
    for _ in range(ticks // 10):
        events = [(event.kind, event.point, event.speed) for event in world.step(10)]
        marks.append((world.checksum(), world.stats.awake_bodies, events))
    return marks


@pytest.fixture(scope="module")
def alone():
    marks = history_of(crowd(1))
    assert marks[0][1] > 300 > marks[-1][1] > 0
    return marks


def test_a_crowd_runs_alike_when_it_chooses_threads_by_itself(alone):
    assert history_of(crowd(2)) == alone


@pytest.mark.parametrize("threads", [2, 5])
def test_a_crowd_runs_alike_with_threads_in_every_step(alone, threads):
    with threads_for_any_size():
        assert history_of(crowd(threads)) == alone


def test_a_rewind_restores_what_other_threads_allocated(alone):
    with threads_for_any_size():
        world = crowd(2, history=60)
        world.step(40)
        world.rewind(20)
        assert history_of(world, 30) == alone[2:5]


def test_a_forked_child_goes_on_with_threads_of_its_own(alone):
    forking = multiprocessing.get_context("fork")
    results = forking.SimpleQueue()
    with threads_for_any_size():
        world = crowd(2)
        world.step(10)
        child = forking.Process(target=lambda: results.put(history_of(world, 10)[0][0]))
        child.start()
        child.join(60)
    child.kill()
    assert child.exitcode == 0
    assert results.get() == alone[1][0]


def order_of_falling_asleep(threads):
    """Each pile loses a contact and regains it. Box2D must then split it before it may sleep."""
    world = grounded(2048, 60, threads=threads)
    for column in range(200):
        world.spawn(block(6, 6), (8 + 10 * column, 47))
        world.spawn(block(6, 6), (8 + 10 * column, 41), velocity=(0, -60))
    awake = []
    for _ in range(14):
        world.step(10)
        awake.append([body.id for body in world.bodies if body.awake])
    return awake


def test_like_piles_fall_asleep_in_the_same_order_on_any_threads():
    expected = order_of_falling_asleep(1)
    assert any(0 < len(awake) < 400 for awake in expected)
    with threads_for_any_size():
        assert order_of_falling_asleep(3) == expected
