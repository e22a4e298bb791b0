"""Box2D 3 goes on from a snapshot exactly as it did, whatever has happened to it since."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from physics_rig import Rig, block, motion
from pixelcore import PixelcoreError


def busy_rig():
    """A stack that is about to be hit, and a hinged pair with a motor."""
    rig = Rig("box2d3")
    rig.port.wants_snapshots = True
    rig.floor().stack(5)
    rig.add(5, block(), motion(10, 150, vx=200, spin=4))
    rig.add(6, block(), motion(300, 184))
    rig.add(7, block(), motion(318, 184))
    rig.join("hinge", 6, 7, (309, 184), motor=(2, 1e9), breakable=True)
    rig.run(15)
    return rig


def steps(port, count):
    return [(step.motions.tobytes(), step.impacts) for step in (port.step() for _ in range(count))]


def test_it_outlasts_changes_and_rebuilds_and_serves_again_and_again():
    port, neighbour = (rig := busy_rig()).port, busy_rig()
    snapshot, expected = port.snapshot(), steps(neighbour.port, 40)
    assert steps(port, 40) == expected
    later, expected_later = port.snapshot(), steps(port, 20)
    rig.unjoin(0)
    rig.remove(2)
    for body in range(10, 90):
        rig.add(body, block(), motion(4 * body, -20 * body))
    rig.run(5)
    # A rebuild must not take the place in Box2D's table that this frees.
    neighbour.port.close()
    for _ in range(2):
        rig.rebuild()
        rig.run(3)
        port.restore(later)
        assert steps(port, 20) == expected_later
        port.restore(snapshot)
        assert steps(port, 40) == expected


def test_worlds_on_other_threads_keep_to_their_own_memory():
    def twice(_):
        port = busy_rig().port
        snapshot, first = port.snapshot(), steps(port, 30)
        port.restore(snapshot)
        return first == steps(port, 30)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(twice, range(12)))


def test_one_of_another_world_is_refused_and_changes_nothing():
    rig, twin, other = busy_rig(), busy_rig(), busy_rig()
    snapshot = other.port.snapshot()
    other.port.close()
    with pytest.raises(PixelcoreError, match="another world"):
        rig.port.restore(snapshot)
    assert steps(rig.port, 10) == steps(twin.port, 10)


def test_snapshots_share_what_did_not_change_and_give_their_memory_back():
    port = busy_rig().port
    sizes, kept = [port.snapshot_bytes()], []
    for _ in range(2):
        kept.append(port.snapshot())
        sizes.append(port.snapshot_bytes())
    first, second = np.diff(sizes)
    assert second < first / 4
    kept.clear()
    assert port.snapshot_bytes() == sizes[0]


def test_a_port_that_did_not_ask_has_none():
    assert not Rig("box2d3").floor().stack(1).port.has_snapshots()
