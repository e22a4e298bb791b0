"""Every way of getting a world back goes on exactly as the original does."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

import pixelcore as pc
from runtime.history.scenes import CRATE, commotion, flat, run_on, stir

ELSEWHERE = """
import pickle, sys
from runtime.history.scenes import run_on
pickle.dump(run_on(pickle.load(sys.stdin.buffer), 600), sys.stdout.buffer)
"""


@pytest.fixture(params=["box2d3", "box2d2", "streamed"])
def make(request):
    def made(**options):
        if request.param != "streamed":
            return commotion(pc.World(192, 128, seed=2, physics=request.param, **options))
        world = pc.World.infinite(flat, window=(192, 128), seed=2, **options)
        world.spawn(CRATE, (0, 0))
        world.focus(-5000, 0)
        return commotion(world)

    return made


def test_save_open_and_run_on(make, tmp_path):
    world = make()
    world.save(tmp_path / "a.pxw")
    (tmp_path / "b.pxw").write_bytes((tmp_path / "a.pxw").read_bytes())
    opened = pc.World.open(tmp_path / "b.pxw", generator=flat if world.window.x else None)
    checksum, events = run_on(world, 600)
    assert run_on(opened, 600) == (checksum, events)
    assert sum(kind == "impact" for kind, *_ in events) > 20


def test_a_pickle_in_another_process_and_a_restore(make):
    world = make()
    snapshot = world.snapshot()
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output(
        [sys.executable, "-c", ELSEWHERE], input=pickle.dumps(world), env=environment
    )
    assert run_on(world, 600) == pickle.loads(printed)
    world.restore(snapshot)
    assert run_on(world, 600) == pickle.loads(printed)


def recorded(world, ticks):
    sums = {}
    for _ in range(ticks):
        stir(world)
        if world.tick == 130:
            world.snapshot()
        sums[world.tick] = world.checksum()
        world.step()
    return sums | {world.tick: world.checksum()}


def test_a_rewind_to_any_tick_and_a_seek(make):
    world = make(history=700)
    sums = recorded(world, 600)
    assert recorded(make(), 320).items() <= sums.items()
    for tick in [*np.random.default_rng(0).integers(16, 616, 3).tolist(), 301, 300, 131, 16]:
        world.seek(tick)
        assert world.checksum() == sums[tick]
    world.seek(616)
    assert world.checksum() == sums[616]


def test_holding_rewind_shows_every_tick_and_the_world_runs_on_from_any():
    world = commotion(pc.World(192, 128, history=700))
    sums = recorded(world, 330)
    while world.tick > 100:
        world.rewind(1)
        assert world.checksum() == sums[world.tick]
    world.step(25)
    assert world.checksum() == sums[125]
    world.seek(346)
    assert world.checksum() == sums[346]


def test_an_edit_after_short_rewinds_is_as_if_the_future_had_never_been():
    world, direct = (commotion(pc.World(192, 128, history=history)) for history in (99, 0))
    world.step(30)
    for _ in range(5):
        world.rewind(2)
    direct.step(20)
    for each in (world, direct):
        each.explode(100, 60, 6)
    assert run_on(world, 100) == run_on(direct, 100)


def test_autosave_changes_nothing_and_goes_on_exactly(tmp_path):
    options = {"window": (192, 128), "seed": 1}
    world = commotion(pc.World.infinite(flat, path=tmp_path / "a.pxw", autosave=1, **options))
    expected = run_on(commotion(pc.World.infinite(flat, **options)), 400)
    assert run_on(world, 400) == expected
    del world
    opened = pc.World.open(tmp_path / "a.pxw", generator=flat)
    assert opened.tick == 300
    assert run_on(opened, 116)[0] == expected[0]


def test_a_flood_of_edits_among_moving_bodies_empties_history_until_the_next_checkpoint(
    monkeypatch,
):
    monkeypatch.setattr("pixelcore.runtime.history.record.LOG_BYTES", 5000)
    # On Box2D 3 the next keyframe could fall on any tick.
    world = commotion(pc.World(192, 128, history=600, physics="box2d2"))
    for _ in range(30):
        world.heat(pc.Circle(9, 9, 3), 50)
    assert world.history == range(16, 17)
    sums = recorded(world, 100)
    with pytest.raises(ValueError, match="older edits were dropped"):
        world.rewind(1)
    sums |= recorded(world, 50)
    world.seek(140)
    assert world.checksum() == sums[140]


def test_a_body_handle_across_rewinds():
    world = pc.World(64, 64, history=99)
    world.step(5)
    dropped = world.spawn(CRATE, (20, 20))
    world.step(5)
    world.seek(2)
    assert not dropped.alive
    world.seek(10)
    assert dropped.position[1] > 20
    world.seek(2)
    heir = world.spawn(CRATE, (40, 20))
    assert (heir.id, heir.alive, dropped.alive) == (dropped.id, True, False)


def test_a_world_that_walks_goes_on_as_a_fresh_copy_of_it_does():
    """A copy looks at every tile, so this fails if a move leaves one asleep that should not be."""
    world, rng = commotion(pc.World.infinite(window=(192, 128), seed=3)), np.random.default_rng(0)
    for _ in range(40):
        world.focus(*rng.uniform((-130, -70), (130, 130)))
        twin = world.copy()
        assert run_on(world, 12) == run_on(twin, 12)


@pytest.mark.parity
def test_both_backends_stream_alike():
    worlds = [pc.World.infinite(window=(128, 128), backend=b) for b in ("native", "reference")]
    for world in worlds:
        world.fill(pc.Circle(-10, 0, 5), "water")
        world.spawn(CRATE, (-2, 20))
        for x in (64, 0):
            world.step(2)
            world.focus(x, 0)
        world.step(2)
    assert worlds[0].checksum() == worlds[1].checksum()
