"""Engines' worlds are scarce, and their libraries are easy to crash."""

import gc
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from physics_rig import Rig, block, motion
from pixelcore import PixelcoreError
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


def test_worlds_made_by_other_code_count_too():
    result = run_python(
        "import pyb2d3; from pixelcore.systems.physics import create_physics\n"
        "theirs = [pyb2d3.World() for _ in range(128)]\n"
        "create_physics('box2d3').claim()"
    )
    assert result.returncode == 1 and "too many worlds" in result.stderr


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
