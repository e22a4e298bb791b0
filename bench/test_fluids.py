"""Dynamic fluids beside simple ones."""

import pytest

import pixelcore as pc
from fluid_rig import dynamic


def dam_break(fluids):
    world = dynamic(960, 540, fluids=fluids)
    world.fill(pc.Rect(0, 100, 320, 440), "water")
    return world


def lake(fluids, drips=0):
    world = dynamic(2048, 512, fluids=fluids)
    world.fill(pc.Rect(0, 200, 2048, 312), "water")
    if drips:
        world.emit(pc.Rect(300, 100, 2, 1), "water", rate=drips)
    world.step(100)
    return world


WORKS = {
    "A tick of a dam break, 960×540": dam_break,
    "A tick of a lake at rest, 2048×512": lake,
    "The same, with a tap dripping into it": lambda fluids: lake(fluids, drips=30),
}


@pytest.mark.parametrize("work", WORKS)
def test_tick(table, work):
    sides = {kind: lambda kind=kind: WORKS[work](kind).step for kind in ("simple", "dynamic")}
    table.time(work, sides)
