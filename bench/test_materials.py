"""What the extended set costs: to load, in a world that uses little of it, and as plants grow."""

import pytest
from workloads import orchard, sand_box, seconds_in_turns, time_ticks

import pixelcore as pc

GROUP = "tick: the extended set, 1024²"
SIDES = {
    "mix, default set": lambda: sand_box("mix"),
    "mix, extended set": lambda: sand_box("mix", materials=pc.Materials.extended()),
    "1,024 growing trees": orchard,
}


@pytest.mark.parametrize("side", SIDES)
def test_tick(benchmark, side):
    time_ticks(benchmark, GROUP, side, SIDES[side], rounds=1)
    if side != "mix, default set":
        default, own = seconds_in_turns(
            lambda: [sand_box("mix")], lambda: [SIDES[side]()], rounds=1
        )
        benchmark.extra_info["ratio_in_turns"] = own / default


def test_loading(benchmark):
    benchmark.group = "loading the extended set"
    benchmark.extra_info["side"] = "pixelcore"
    assert len(benchmark.pedantic(pc.Materials.extended.__wrapped__, rounds=9)) >= 100
