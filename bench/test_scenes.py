"""The first 20 seconds of each built-in scene, tick by tick."""

import numpy as np
import pytest
from tables import duration
from timing import in_turns

from pixelcore import scenes


@pytest.mark.parametrize("name", scenes.NAMES)
def test_a_scene(table, name):
    makers = [lambda: scenes.load(name, threads=1).step]
    (seconds,) = in_turns(makers, calls=1200, rounds=table.rounds(3), turn=1200)
    table.add(f"A tick of `{name}`", "", seconds, **{"99%": duration(np.quantile(seconds, 0.99))})
