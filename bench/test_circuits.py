"""What circuits cost a world that has none, and what a change to one costs."""

from workloads import sand_box

import pixelcore as pc

MATERIALS = (
    pc.Materials.default()
    .add("battery", like="bedrock", battery=True)
    .add("wire", like="bedrock", conducts_charge=True)
    .add("gate", like="wire")
    .add("inverter", like="wire", opened_by="gate")
    .add("belt", like="bedrock", conveys=30)
)


def test_looking_for_machines(table):
    sides = {
        "the built-in set": lambda: sand_box("mix", 512).step,
        "a set with a battery and a belt": lambda: sand_box("mix", 512, materials=MATERIALS).step,
    }
    table.time("A tick of sand and water, 512², with no machine in it", sides)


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


def test_a_clock_beside_a_steady_circuit(table):
    sides = {f"{n}²": lambda n=n: clock_and_steady_wires(n).step for n in (256, 2048)}
    table.time("A tick of a small clock, in a world that is half charged wire", sides)
