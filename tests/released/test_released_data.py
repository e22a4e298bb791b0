"""What users stored with a release opens whole."""

import json
import lzma
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import pixelcore as pc
from released import make_data, make_data_0_2

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/facts.json"))
GENERATORS = {"bounded": None, "endless": None, "plain": make_data.flat}


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def facts(release, name):
    return json.loads((release / "facts.json").read_text())[name]


def unpickled(release, name):
    return pickle.loads(lzma.decompress((release / f"{name}.pickle.xz").read_bytes()))


def opened(release, name, folder):
    return pc.World.open(shutil.copy(release / f"{name}.pxw", folder), generator=GENERATORS[name])


@pytest.mark.parametrize("name", GENERATORS)
def test_a_save_holds_all_that_it_held(release, name, tmp_path):
    with opened(release, name, tmp_path) as world:
        assert make_data.tour(world) == facts(release, name)


@pytest.mark.parametrize("name", GENERATORS)
def test_a_save_that_is_saved_again_loses_nothing(release, name, tmp_path):
    with opened(release, name, tmp_path) as world:
        world.save()
    with pc.World.open(world.path, generator=GENERATORS[name]) as again:
        assert again.checksum() == world.checksum()
        assert make_data.tour(again) == facts(release, name)


@pytest.mark.parametrize("name", ["bounded", "endless"])
def test_a_pickled_world_holds_what_its_save_does(release, name, tmp_path):
    world = unpickled(release, f"{name}-world")
    with opened(release, name, tmp_path) as saved:
        assert world.checksum() == saved.checksum()
    assert make_data.tour(world) == facts(release, name)


@pytest.mark.parametrize("name", GENERATORS)
def test_a_pickled_snapshot_is_restored_into_its_world(release, name, tmp_path):
    with opened(release, name, tmp_path) as world:
        before = world.checksum()
        world.step(20)
        world.restore(unpickled(release, f"{name}-snapshot"))
        assert world.checksum() == before
        assert make_data.tour(world) == facts(release, name)


def test_pickled_values_equal_new_ones(release):
    old, new = unpickled(release, "values"), make_data.values()
    assert pickle.loads(pickle.dumps(old["moment"])) == old["moment"]
    assert old.pop("moment").tick == new.pop("moment").tick
    stats = old.pop("stats")
    assert (type(stats), list(stats.stages)) == (type(new["stats"]), list(new.pop("stats").stages))
    assert old == new


def test_a_pickled_diorama_can_be_sculpted_and_drawn(release):
    (old, old_mesh), new = unpickled(release, "diorama"), make_data.diorama()
    assert np.array_equal(old_mesh.vertices, new.mesh().vertices)
    for land in (old, new):
        land.sculpt((4, 10, 4), 3)
    assert np.array_equal(old.mesh().faces, new.mesh().faces)
    assert np.array_equal(old.render((40, 30)), new.render((40, 30)))
    assert np.array_equal(old.slice(9).read(), new.slice(9).read())


def test_a_pickled_environment_goes_on(release):
    env = unpickled(release, "environment")
    seen = json.loads(json.dumps(make_data.world_facts(env.world)))
    assert seen == facts(release, "environment")
    sand = env.world.count("sand")
    observation, *_ = env.step(np.array([2, 1, 2]))
    assert observation in env.observation_space
    assert env.world.count("sand") == sand


# What came with 0.2.
since_0_2 = pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name)
WORKSHOPS = "workshop", "endless_workshop"


@since_0_2
@pytest.mark.parametrize("name", WORKSHOPS)
def test_a_workshop_comes_back_from_its_save_its_pickle_and_its_snapshot(release, name, tmp_path):
    saved, pickled = (
        pc.World.open_copy(release / f"{name}.pxw"),
        unpickled(release, f"{name}-world"),
    )
    restored = saved.copy()
    restored.step(5)
    restored.restore(unpickled(release, f"{name}-snapshot"))
    saved.save_copy(tmp_path / "again.pxw")
    worlds = saved, pickled, restored, pc.World.open_copy(tmp_path / "again.pxw")
    assert len({world.checksum() for world in worlds}) == 1
    for world in worlds:
        assert make_data_0_2.tour(world) == facts(release, name)
        world.focus(0, 0)
        world.step(5)
    assert len({world.checksum() for world in worlds}) == 1


@since_0_2
def test_a_pickled_batch_and_its_states_go_on_alike(release):
    old, new = unpickled(release, "batch"), pc.WorldBatch(2, 128, 64, **make_data_0_2.options())
    new.restore(unpickled(release, "batch-states"))
    for batch in (old, new):
        assert [make_data_0_2.cell_facts(batch.world(n)) for n in (0, 1)] == facts(release, "batch")
        batch.step(5)
    assert old.world(1).checksum() == new.world(1).checksum()


@since_0_2
@pytest.mark.parametrize("task", make_data_0_2.TASKS)
def test_a_pickled_state_of_a_task_goes_on(release, task):
    env = make_data_0_2.environment(task)
    env.reset(seed=6)
    env.set_state(unpickled(release, f"{task}-state"))
    assert make_data_0_2.cell_facts(env.world) == facts(release, task)
    observation, *_ = env.step(env.action_space.sample())
    assert observation in env.observation_space


@since_0_2
def test_pickled_joints_lights_and_arrivals_equal_new_ones(release):
    assert unpickled(release, "more-values") == make_data_0_2.values()
