"""Engines' worlds are scarce, and their libraries are easy to crash."""

import ctypes
import gc
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from physics_rig import Rig, block, motion
from pixelcore import PixelcoreError, _native
from pixelcore.systems.physics import create_physics


def run_python(code):
    command = [sys.executable, "-W", "error", "-c", code]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize("choice", ["box2d3", "box2d2"])
def test_worlds_are_made_and_dropped_in_any_thread(choice):
    def drop_a_block(_):
        rig = Rig(choice).floor(tiles=[3]).stack(1)
        rig.cycle = rig
        rig.run(3)
        return tuple(rig.motions[0])

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(drop_a_block, range(300)))) == 1


def test_too_many_worlds_is_a_clear_error_that_changes_nothing():
    gc.collect()
    waiting = [Rig("box2d3").floor(tiles=[3]) for _ in range(200)]
    with pytest.raises(PixelcoreError, match="allows 128 at once"):
        for rig in waiting:
            rig.port.claim()
    last = waiting[-1]
    waiting[0].rebuild()
    with pytest.raises(PixelcoreError, match="too many worlds"):
        last.add(0, block(), motion(100, 184))
    assert last.port.query((0, 0, 999, 999)) == []
    waiting[0].port.close()
    waiting[0].port.close()
    last.stack(1).run(60)
    assert last.asleep()
    for rig in waiting:
        rig.port.close()


def test_box2d_3_needs_no_package_at_run_time():
    result = run_python(
        "import sys; sys.modules['pyb2d3'] = None\n"
        "import numpy, pixelcore; world = pixelcore.World(64, 64)\n"
        "body = world.spawn(numpy.ones((4, 4), bool), (32, 10)); world.step(20)\n"
        "assert body.position[1] > 20"
    )
    assert result.returncode == 0, result.stderr


def test_box2d_3_is_hidden_from_other_libraries():
    extension = ctypes.CDLL(_native.__file__)
    assert hasattr(extension, "PyInit__native") and not hasattr(extension, "b2CreateWorld")


def test_box2d2_loads_with_warnings_as_errors():
    result = run_python("import pixelcore.systems.physics as p; p.create_physics('Box2D2').claim()")
    assert result.returncode == 0, result.stderr


def test_a_missing_box2d_module_names_the_extra():
    result = run_python(
        "import sys, pixelcore.systems.physics as p; sys.modules['Box2D'] = None\n"
        "p.create_physics('box2d2')"
    )
    assert "MissingPackageError" in result.stderr and "the box2d2 extra" in result.stderr


def test_an_unknown_choice_is_refused():
    with pytest.raises(ValueError, match="did you mean 'box2d3'"):
        create_physics("box2d-3")
    with pytest.raises(TypeError, match="or None"):
        create_physics(False)
