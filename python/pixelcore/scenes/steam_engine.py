from typing import Any

import numpy as np

import pixelcore as pc
from pixelcore.scenes.land import SIZE, land, pine

SUMMARY = "A fire boils water, and the steam drives a piston that turns a flywheel"

_PARTS: dict[str, Any] = {"group": 1, "pickable": False}
_BORE = 16
_AXLE, _RADIUS, _CRANK = (262, 118), 38, 10
_PISTON, _PISTON_LENGTH = (176, 118), 20  # Where it starts, with the crank at the top.


def _flywheel() -> Any:
    """It has no spokes, since the rod would squeeze the air between them."""
    y, x = np.indices((2 * _RADIUS, 2 * _RADIUS)) - _RADIUS + 0.5
    holes = np.hypot(np.maximum(abs(x), abs(y)) - 29, np.minimum(abs(x), abs(y))) < 2.2
    return (np.hypot(x, y) < _RADIUS) & ~holes


def _boiler(world: pc.World) -> None:
    """It has a floor of metal over the fire, and opens into the cylinder at its upper right."""
    for wall in (44, 104, 106, 6), (44, 104, 6, 62), (144, 126, 6, 64):
        world.fill(pc.Rect(*wall), "brick")
    world.fill(pc.Rect(50, 160, 94, 2), "metal")
    world.fill(water := pc.Rect(50, 134, 94, 26), "water")
    world.heat(water, 79)
    world.fill(pc.Rect(56, 182, 82, 4), "coal")
    world.emit(pc.Rect(54, 163, 86, 16), "fire", rate=2400)


def _cylinder(world: pc.World) -> None:
    """The piston uncovers the exhaust at the end of its stroke, so no valve is needed."""
    roof, floor = _PISTON[1] - _BORE // 2, _PISTON[1] + _BORE // 2
    for x, y, length in (150, roof - 6, 23), (181, roof - 6, 25), (150, floor, 56):
        world.fill(pc.Rect(x, y, length, 6), "metal")
    for x in (169, 181):
        world.fill(pc.Rect(x, 70, 4, roof - 76), "brick")
    world.fill(pc.Rect(186, floor + 6, 10, 60), "brick")


def build(**options: Any) -> pc.World:
    world = pc.World(*SIZE, **{"fluids": "dynamic", **options})
    land(world, [(0, 186), (352, 186)], dirt=6)
    pine(world, 326, 60)
    _boiler(world)
    _cylinder(world)
    world.fill(pc.Rect(_AXLE[0] - 12, _AXLE[1] + _RADIUS + 4, 24, 28), "brick")

    pin, wrist = (_AXLE[0], _AXLE[1] - _CRANK), (_PISTON[0] + 6, _PISTON[1])
    reach = complex(*pin) - complex(*wrist)
    middle = (pin[0] + wrist[0]) / 2, (pin[1] + wrist[1]) / 2
    wheel = world.spawn(_flywheel(), _AXLE, material="sandstone", **_PARTS)
    piston = world.spawn(
        np.ones((_BORE, _PISTON_LENGTH), bool), _PISTON, material="stone", **_PARTS
    )
    rod = np.ones((3, round(abs(reach)) + 4), bool)
    link = world.spawn(rod, middle, angle=float(np.angle(reach)), material="wood", **_PARTS)
    world.join(piston, None, pc.Slider(_PISTON, (1, 0)))
    world.join(link, piston, pc.Hinge(wrist))
    world.join(link, wheel, pc.Hinge(pin))
    world.join(wheel, None, pc.Hinge(_AXLE))
    return world
