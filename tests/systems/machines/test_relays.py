"""Relays make logic, and the state that a circuit holds is never lost."""

import pickle
from itertools import product

import numpy as np
import pytest

import pixelcore as pc
from systems.machines.boards import MATERIALS, board, drawn, is_charged, put
from validator import validated

CLOCK = "BO-L .g-."
# The first gate sets it, and the second resets it.
LATCH = ".g..g.. BCC-O-L ..g..-. ..----."


def is_lit(world):
    return bool(world.charged()[world.read() == MATERIALS["bulb"].id].all())


def feed(world, inputs, columns):
    for is_on, column in zip(inputs, columns, strict=True):
        put(world, 28 + column, 28, "cell" if is_on else "air")


@pytest.mark.parametrize(
    ("drawing", "truth"),
    [
        (".g... BO-.. ..--L", lambda a, b: not a),
        (".g.g. BC-CL", lambda a, b: a and b),
        (".g.g. BCCCL", lambda a, b: a or b),
        (".g.g. BOOOL", lambda a, b: not (a or b)),
    ],
    ids=["not", "and", "or", "nor"],
)
def test_gates_follow_their_truth_tables(drawing, truth):
    world = validated(board(drawing))
    for a, b in [*product((False, True), repeat=2)] * 2:
        feed(world, (a, b), (1, 3))
        world.step(2)
        assert is_lit(world) == truth(a, b)


def test_a_relay_takes_a_tick_and_passes_no_charge_to_its_control():
    world = board("." * 50 + "g. B" + "C" * 50 + "L")
    put(world, 78, 28, "cell")
    world.step()
    assert not is_lit(world)
    world.step()
    assert is_lit(world)
    put(world, 78, 28, "air")
    world.step()
    assert is_lit(world) and not is_charged(world, 78, 29)
    world.step()
    assert not is_lit(world)


def test_a_relay_with_both_keys_conducts_while_closed_and_not_opened():
    materials = MATERIALS.add("closer", opened_by="coil")
    world = pc.World(96, 64, materials=materials)
    world.write(drawn(".g.H. BCCCL"), (28, 29))
    for inputs in product((False, True), repeat=2):
        feed(world, inputs, (1, 3))
        world.step(2)
        assert is_lit(world) == (inputs == (True, False))


def test_a_clock_ticks_and_a_rewind_keeps_its_phase():
    world = board(CLOCK, history=20)
    beats = [world.step() or is_lit(world) for _ in range(7)]
    assert beats == [True, False] * 3 + [True]
    world.rewind(3)
    assert [world.step() or is_lit(world) for _ in range(3)] == beats[4:]


def pulse(world, column):
    for is_on in (True, False):
        feed(world, [is_on], [column])
        world.step(3)


def test_a_latch_remembers_in_a_copy_a_pickle_and_a_save(tmp_path):
    world = board(LATCH)
    world.step(3)
    assert not is_lit(world)
    pulse(world, 1)
    world.save_copy(tmp_path / "w.pxw")
    twins = world.copy(), pickle.loads(pickle.dumps(world)), pc.World.open_copy(tmp_path / "w.pxw")
    for each in (world, *twins):
        each.step(20)
        assert is_lit(each) and each.stats.awake_tiles == 0
        assert each.checksum() == world.checksum()
    pulse(world, 4)
    assert not is_lit(world)


def latch_on_a_body(world):
    """It is set, by a battery that is gone again."""
    ids = np.pad(drawn(LATCH), ((0, 1), (1, 1)))
    ids[ids == 0] = MATERIALS["glass"].id
    image = np.dstack((ids, 0 * ids, 0 * ids, 0 * ids + 255))
    legend = {f"#{id_:02x}0000": MATERIALS[int(id_)].name for id_ in np.unique(ids)}
    body = world.spawn(image, (31.5, 31.5), legend=legend, kinematic=True)
    world.step(3)
    assert not is_lit(world)
    pulse(world, 1)
    return body


def test_a_latch_on_a_body_remembers_while_it_flies_and_turns():
    world = validated(pc.World(96, 64, materials=MATERIALS), every=4)
    body = latch_on_a_body(world)
    body.velocity, body.spin = (70, 0), 5
    world.step(20)
    for each in (world, world.copy()):
        each.step(20)
        each.bodies[0].spin = each.bodies[0].angle = 0
        each.step()
        assert each.bodies[0].position[0] > 70 and is_lit(each)


@pytest.mark.parametrize("on_a_body", [False, True])
def test_a_latch_remembers_outside_the_window(on_a_body):
    def empty(rect, materials, seed):
        return np.zeros((rect.height, rect.width), np.uint8)

    world = pc.World.infinite(empty, window=(128, 128), materials=MATERIALS)
    if on_a_body:
        latch_on_a_body(world)
    else:
        world.write(drawn(LATCH), (28, 29))
        pulse(world, 1)
    for x in (900, 0):
        world.focus(x, 0)
        world.step(3)
    assert is_charged(world, 34, 30)
