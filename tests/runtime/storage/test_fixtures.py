import json
import shutil

import pytest

import pixelcore as pc
from pixelcore.core.state import VERSION
from runtime.storage.make_fixtures import FOLDER, tour


@pytest.mark.parametrize("kind", ["bounded", "streamed"])
@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_file_of_every_version_opens_and_runs(tmp_path, version, kind):
    original = FOLDER / f"v{version}-{kind}.pxw"
    path = shutil.copy(original, tmp_path)
    with pc.World.open(path) as world:
        assert tour(world, kind) == json.loads(original.with_suffix(".json").read_text())
        world.focus(0, 0)
        goo = world.count("goo")
        world.step(30)
        assert world.count("goo") == goo > 0
        world.save()
    assert pc.World.open(path).checksum() == world.checksum()
