import copy
import os
import pickle
import signal
import threading
import time

import numpy as np
import pytest

import pixelcore as pc
from batch_rig import COMMON, LIFE, MACHINES, Pair, checksum_of, lone
from signal_rig import stopped_by_ctrl_c

WHOLE = (0, 0, 40, 30)


def sandy(count=4, **options):
    batch = pc.WorldBatch(count, 40, 30, **options)
    batch.fill((10, 0, 10, 10), "sand")
    batch.step(3)
    return batch


def restless(count):
    """A tap and a drain, so that no world ever rests."""
    batch = pc.WorldBatch(count, 40, 30, materials=pc.Materials.extended(), threads=2)
    for rect, name in (
        ((0, 29, 40, 1), "drain"),
        ((9, 1, 20, 1), "cloner"),
        ((9, 0, 20, 1), "sand"),
    ):
        batch.fill(rect, name)
    return batch


def checksums(batch):
    return [checksum_of(state) for state in batch.snapshot()]


def ticks(batch):
    return [state.tick for state in batch.snapshot()]


@pytest.mark.parametrize(
    "where", [[False, True, False, True], [3, 1], np.array([1, -1], np.int8), range(1, 4, 2)]
)
def test_where_chooses_worlds(where):
    batch = sandy()
    batch.step(2, where=where)
    assert ticks(batch) == [3, 5, 3, 5]


@pytest.mark.parametrize("nobody", [[], np.zeros(4, bool)])
def test_choosing_no_world_does_nothing(nobody):
    batch = sandy()
    before = checksums(batch)
    batch.step(where=nobody)
    batch.reset(ids=np.zeros((0, 30, 40)), seeds=[], where=nobody)
    batch.fill([], [], where=nobody)
    batch.push(np.zeros((0, 4)), (1, 1), where=nobody)
    batch.restore(batch.snapshot(where=nobody), where=nobody)
    assert checksums(batch) == before


def test_rows_follow_the_order_of_where_and_a_world_can_be_filled_twice():
    batch = pc.WorldBatch(3, 40, 30)
    rects = [pc.Rect(0, 0, 4, 1), pc.Rect(0, 0, 2, 1), pc.Rect(0, 0, 1, 1)]
    batch.fill(rects, ["Stone", batch.materials["wood"], 6], where=[2, 0, 2])
    assert batch.count(["wood", "wood", "stone"]).tolist() == [2, 0, 3]
    assert batch.read()[2, 0, 0] == 6


def test_out_is_filled_and_nothing_else_is_ever_overwritten():
    batch = sandy()
    first, out, heat = batch.read(), np.ones((4, 30, 40), np.uint8), batch.temperature()
    kept = first.copy()
    batch.fill(WHOLE, "lava")
    assert batch.read(out=out) is out
    assert batch.temperature(out=heat) is heat
    assert np.array_equal(first, kept)
    assert (out == batch.materials["lava"].id).all()
    assert heat.min() > 500


def test_seeds_wrap_round_and_a_reset_keeps_them():
    batch = pc.WorldBatch(2, 40, 30, seed=2**64 - 1)
    assert batch.world(1).checksum() == lone(40, 30, seed=0).checksum()
    for seeds in ([-1, 2**63 + 1], np.array([-1, 5]), 2**70 + 3):
        batch.reset(seeds=seeds)
        batch.reset()
        expected = np.broadcast_to(np.array(seeds, object), 2)
        assert checksums(batch) == [lone(40, 30, seed=seed).checksum() for seed in expected]


def test_one_state_goes_into_many_worlds_with_its_own_seed_or_others():
    batch, other = sandy(), pc.WorldBatch(3, 40, 30, seed=99)
    state = batch.snapshot(where=2)
    other.restore(state)
    for each in (batch, other):
        each.step(40)
    assert checksums(other) == [checksums(batch)[2]] * 3
    other.restore(state[0], seeds=[2, 7, 8])
    other.step(40)
    assert checksums(other)[0] == checksums(batch)[2]
    assert len({ids.tobytes() for ids in other.read()}) == 3


@pytest.mark.parametrize("fluids", ["simple", "dynamic"])
def test_pickles_and_copies_run_on_alike(fluids):
    options = {"materials": pc.Materials.extended(), "fluids": fluids}
    pair = Pair(3, 64, 64, COMMON + LIFE + MACHINES, seed=2, **options)
    pair.play(10)
    batch, filled = pair.batch, pc.WorldBatch(3, 64, 64, **options)
    filled.restore(pickle.loads(pickle.dumps(batch.snapshot())))
    world = lone(64, 64, **options)
    world.restore(batch.snapshot()[1])
    twins = [pickle.loads(pickle.dumps(batch)), copy.copy(batch), copy.deepcopy(batch), filled]
    for each in (batch, world, *twins):
        each.step(30)
    assert [checksums(twin) for twin in twins] == [checksums(batch)] * 4
    assert world.checksum() == checksums(batch)[1]


def with_an_emitter():
    world = lone(40, 30)
    world.emit(pc.Rect(0, 0, 2, 2), "sand", rate=5)
    return world.snapshot()


def bad_ids(value):
    ids = np.zeros((4, 30, 40), type(value))
    ids[3, 2, 1] = value
    return ids


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda b: b.step(-1), ValueError, "ticks"),
        (lambda b: b.step(10**10), ValueError, "1,000,000,000"),
        (lambda b: b.step(where=[0, 4]), IndexError, "no world 4"),
        (lambda b: b.step(where=[-5]), ValueError, "no world -5"),
        (lambda b: b.step(where=[1, -3]), ValueError, "world 1 more than once"),
        (lambda b: b.step(where=[True]), ValueError, r"shape \(4,\)"),
        (lambda b: b.step(where=[[0]]), ValueError, "one dimension"),
        (lambda b: b.step(where=[0.5]), TypeError, "mask or indices"),
        (lambda b: b.reset(ids=np.zeros((4, 40, 30))), ValueError, r"\(4, 30, 40\)"),
        (lambda b: b.reset(ids=bad_ids(44)), ValueError, r"ids\[3\] holds 44 at x=1, y=2"),
        (lambda b: b.reset(ids=bad_ids(-1)), ValueError, "holds -1"),
        (lambda b: b.reset(ids=bad_ids(1.5)), ValueError, "holds 1.5"),
        (lambda b: b.reset(ids=bad_ids(np.nan)), ValueError, "holds nan"),
        (lambda b: b.reset(ids="sand"), TypeError, "material ids"),
        (lambda b: b.reset(seeds=[1, 2]), ValueError, "seeds must have the shape"),
        (lambda b: b.reset(seeds=[1, 2, 3, 0.5]), ValueError, "whole number"),
        (lambda b: b.fill((0, 0, 1), "sand"), ValueError, r"\(4, 4\)"),
        (lambda b: b.fill([WHOLE, (1, 2)], "sand"), ValueError, "rectangular"),
        (lambda b: b.fill(pc.Circle(1, 1, 1), "sand"), TypeError, "rects"),
        (lambda b: b.fill([WHOLE] * 3 + [(0, 0, -1, 1)], "sand"), ValueError, "-1 in row 3"),
        (lambda b: b.fill((np.nan, 0, 1, 1), "sand"), ValueError, "nan"),
        (lambda b: b.fill(WHOLE, ["sand"] * 3 + ["snad"]), KeyError, "did you mean 'sand'"),
        (lambda b: b.fill(WHOLE, np.array([1, 2, 3, 257])), ValueError, "id 257"),
        (lambda b: b.fill(WHOLE, None), TypeError, "material"),
        (lambda b: b.push(WHOLE, (0, np.inf)), ValueError, "velocities holds inf"),
        (lambda b: b.push(WHOLE, np.zeros((3, 2))), ValueError, r"\(4, 2\)"),
        (lambda b: b.read(out=np.zeros((4, 30, 40))), ValueError, "uint8"),
        (lambda b: b.read(out=np.zeros((4, 30, 80), np.uint8)[..., ::2]), ValueError, "contiguous"),
        (lambda b: b.temperature(out=[]), TypeError, "NumPy array"),
        (lambda b: b.count("sand", [WHOLE] * 2), ValueError, "rects"),
        (lambda b: b.restore(b.snapshot()[:2]), ValueError, "one for each of the 4"),
        (lambda b: b.restore([*b.snapshot()[1:], None]), TypeError, "snapshot"),
        (lambda b: b.restore(pc.WorldBatch(1, 41, 30).snapshot()), ValueError, "width"),
        (lambda b: b.restore(sandy(fluids="dynamic").snapshot()), ValueError, "fluids"),
        (lambda b: b.restore(b.snapshot()[1:] + restless(1).snapshot()), ValueError, "materials"),
        (lambda b: b.restore(with_an_emitter()), ValueError, "emitters"),
        (lambda b: b.world(4), IndexError, "no world 4"),
        (lambda b: b.world(2**80), IndexError, "no world"),
        (lambda b: pc.WorldBatch(0, 8, 8), ValueError, "count"),
        (lambda b: pc.WorldBatch(131_073, 64, 64), ValueError, "memory.* 131,072 worlds"),
        (lambda b: pc.WorldBatch(10**30, 1, 1), ValueError, "memory"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, error, words):
    batch = sandy()
    before = checksums(batch)
    with pytest.raises(error, match=words) as caught:
        call(batch)
    assert isinstance(caught.value, pc.PixelcoreError)
    assert checksums(batch) == before


@pytest.mark.parametrize(
    "options", [{}, {"fluids": "dynamic", "materials": pc.Materials.extended()}]
)
def test_worlds_at_rest_are_not_visited(options):
    batch = sandy(16, **options)
    batch.push(WHOLE, (50, 0))
    batch.step(10**9)
    assert ticks(batch) == [10**9 + 3] * 16
    assert (batch.count("sand", (0, 15, 40, 15)) == 100).all()


def test_ctrl_c_stops_all_worlds_at_one_tick():
    batch, unbroken = restless(32), restless(1)
    with stopped_by_ctrl_c():
        batch.step(10**9)
    (reached,) = set(ticks(batch))
    unbroken.step(reached)
    assert checksums(batch)[0] == checksums(unbroken)[0]


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_child_gets_a_whole_batch_even_while_a_thread_steps_it():
    batch, stop = restless(32), threading.Event()

    def keep_stepping():
        while not stop.is_set():
            batch.step(5)
            time.sleep(0)

    thread = threading.Thread(target=keep_stepping)
    thread.start()
    try:
        for _ in range(3):
            time.sleep(0.01)
            if not (child := os.fork()):
                is_whole = False
                try:
                    signal.alarm(30)
                    batch.step(2)
                    is_whole = len(set(ticks(batch))) == 1
                finally:
                    os._exit(not is_whole)
            assert os.waitpid(child, 0)[1] == 0
    finally:
        stop.set()
        thread.join()
