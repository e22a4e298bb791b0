from contextlib import closing

import pytest

import pixelcore as pc
from pixelcore.runtime.storage.database import Database
from pixelcore.runtime.storage.header import read_tree, write_tree


def test_a_save_does_not_undo_that_of_a_newer_release_with_the_same_format(tmp_path):
    world, path = pc.World(16, 16), tmp_path / "shared.pxw"
    world.save(path)
    with closing(Database.open(path)) as file, file.writing():
        write_tree(file, "world", read_tree(file, "world") | {"gravity": 2})
    newer = path.read_bytes()
    with pytest.raises(OSError, match="another world or program"):
        world.save()
    assert path.read_bytes() == newer
