import math
from typing import Any

import numpy as np

import pixelcore as pc
from pixelcore.scenes.land import SIZE

SUMMARY = "Two turning wheels count in binary, and a half adder of relays adds their bits"

_LETTERS = {
    "A": "##### #...# ##### #...# #...#",
    "B": "####. #..#. ##### #...# #####",
    "S": "##### #.... ##### ....# #####",
    "C": "##### #.... #.... #.... #####",
}


def build(**options: Any) -> pc.World:
    options["materials"] = options.get("materials") or pc.Materials.extended()
    world = pc.World(*SIZE, **options)
    world.fill(pc.Rect(0, 212, 352, 12), "bedrock")

    # The gates of the input A run down the left, and those of B down the right.
    for name, x, gate, seconds in (("A", 48, 100, 2), ("B", 304, 248, 4)):
        world.fill(pc.Rect(gate, 16, 4, 196), "gate")
        world.fill(pc.Rect(min(x, gate), 76, abs(x - gate), 3), "copper")
        world.fill(pc.Rect(x - 1, 76, 3, 44), "copper")
        _lamp(world, name, x - 10, 56)
        world.fill(pc.Rect(x - 10, 76, 20, 3), "copper")
        _wheel(world, (x + 0.5, 140), seconds)

    # The sum is A without B, or B without A. The carry is A with B.
    _row(world, 24, "relay", "inverter", lamp_at=56)
    _row(world, 108, "inverter", "relay", lamp_at=84)
    _lamp(world, "S", 186, 56, size=6)
    _row(world, 144, "relay", "relay", lamp_at=170)
    _lamp(world, "C", 186, 170, size=6)
    return world


def _row(world: pc.World, y: int, for_a: str, for_b: str, lamp_at: int) -> None:
    """A battery feeds a lamp through one relay of each input."""
    way = 1 if lamp_at > y else -1
    back = y + 12 * way
    world.fill(pc.Rect(110, y - 1, 132, 3), "copper")
    world.fill(pc.Rect(110, back - 1, 18, 3), "copper")
    world.fill(pc.Rect(200, back - 1, 42, 3), "copper")
    world.fill(pc.Rect(200, min(back, lamp_at), 3, abs(back - lamp_at) + 1), "copper")
    world.fill(pc.Rect(128, back - 6, 24, 12), "battery")
    for x, relay in ((104, for_a), (236, for_b)):
        world.fill(pc.Rect(x, min(y, back) - 3, 12, 19), relay)


def _lamp(world: pc.World, letter: str, left: int, top: int, size: int = 4) -> None:
    for row, line in enumerate(_LETTERS[letter].split()):
        for column in (n for n, mark in enumerate(line) if mark == "#"):
            world.fill(pc.Rect(left + column * size, top + row * size, size, size), "lamp")


def _wheel(world: pc.World, at: tuple[float, float], seconds: float) -> None:
    """Two opposite quarters are copper, so it is balanced. A battery at the hub charges them."""
    y, x = np.mgrid[-24:25, -24:25]
    radius = np.hypot(x, y)
    image = np.zeros((49, 49, 4), np.uint8)
    legend = {"#3b3f4d": "rubber", "#e08a52": "copper", "#58d66b": "battery"}
    parts = radius < 24.5, (radius < 24.5) & (x * y < 0), radius < 6
    for color, part in zip(legend, parts, strict=True):
        image[part] = *bytes.fromhex(color[1:]), 255
    world.spawn(image, at, legend=legend, spin=math.pi / seconds, kinematic=True, pickable=False)
