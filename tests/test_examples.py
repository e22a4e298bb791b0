"""The programs in examples/, as users run them. `make test-examples` installs what they need."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

pytestmark = pytest.mark.examples
EXAMPLES = Path(__file__).parents[1] / "examples"


def run(script, folder, *arguments, **environment):
    command = [sys.executable, EXAMPLES / script, *arguments]
    result = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_level_grows_its_own_material(tmp_path):
    assert ast.literal_eval(run("level/play.py", tmp_path))["crystal"] > 20
    with Image.open(tmp_path / "level.gif") as gif:
        assert gif.size == (480, 270)


def test_the_sweep_on_ray_matches_a_serial_run(tmp_path):
    # Without a cluster file, Ray asks cloud metadata services where it is, even with reports off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    lines = run("ray_sweep.py", tmp_path, HOME=str(tmp_path)).splitlines()
    assert lines[-1] == "the serial run gives the same checksums"
    assert len({line.split()[-1] for line in lines if line.startswith("viscosity")}) == 12


def test_a_short_training_beats_random_play(tmp_path):
    lines = run("train_push_sand.py", tmp_path, "--rounds", "3").splitlines()
    chance, *_, learnt = (float(line.split()[-1]) for line in lines)
    assert learnt > 2 * chance
    with Image.open(tmp_path / "push_sand.png") as plot:
        assert plot.size == (600, 320)
