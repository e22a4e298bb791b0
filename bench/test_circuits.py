"""What circuits cost a world that has none, and what a change to one costs."""

import pytest
from workloads import TICKS, sand_box, seconds_in_turns

import pixelcore as pc

MATERIALS = (
    pc.Materials.default()
    .add("battery", like="bedrock", battery=True)
    .add("wire", like="bedrock", conducts_charge=True)
    .add("gate", like="wire")
    .add("inverter", like="wire", opened_by="gate")
    .add("belt", like="bedrock", conveys=30)
)


@pytest.fixture(scope="module")
def mix_seconds():
    return seconds_in_turns(
        lambda: [sand_box("mix")], lambda: [sand_box("mix", materials=MATERIALS)], rounds=1
    )


@pytest.mark.parametrize("side", [0, 1])
def test_looking_for_machines(benchmark, mix_seconds, side):
    benchmark.group = "tick: mix, 1024², with no machine in it"
    name = ("the default set", "a set with a battery and a belt")[side]
    benchmark.extra_info.update(side=name, seconds=mix_seconds[side], calls=TICKS)
    benchmark.pedantic(lambda: None, rounds=1)


def clock_and_steady_wires(size):
    """A clock drives 100 cells of wire. The lower half of the world is another, steady circuit."""
    world = pc.World(size, size, materials=MATERIALS, threads=1)
    for x, y, width, material in (
        (8, 8, 1, "battery"),
        (9, 8, 1, "inverter"),
        (10, 8, 100, "wire"),
        (9, 9, 2, "gate"),
        (0, size - 1, 1, "battery"),
    ):
        world.fill(pc.Rect(x, y, width, 1), material)
    world.fill(pc.Rect(0, size // 2, size, size // 2 - 1), "wire")
    world.step(4)
    return world


@pytest.mark.parametrize("size", [256, 1024, 4096])
def test_a_clock_beside_a_steady_circuit(benchmark, size):
    benchmark.group = "tick: a small clock, in a world that is half charged wire"
    benchmark.extra_info.update(side=f"{size}²", calls=TICKS)
    benchmark.pedantic(clock_and_steady_wires(size).step, (TICKS,), rounds=3)
