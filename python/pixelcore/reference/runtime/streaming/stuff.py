"""What the landscape is made of, numbered as in cpp/streaming/landscape.hpp."""

from enum import IntEnum, auto
from typing import Any

import numpy as np


class Stuff(IntEnum):
    AIR = 0
    STONE = auto()
    SANDSTONE = auto()
    CLAY = auto()
    DIRT = auto()
    GRASS = auto()
    SAND = auto()
    SNOW = auto()
    ICE = auto()
    WOOD = auto()
    VINE = auto()
    COAL = auto()
    GRAVEL = auto()
    METAL = auto()
    GOLD = auto()
    GLASS = auto()
    WATER = auto()
    OIL = auto()
    LAVA = auto()


def first_of(cases: list[tuple[Any, Any]], otherwise: Any) -> Any:
    """For each cell, the stuff of the first case whose condition holds there."""
    return np.select([when for when, _ in cases], [then for _, then in cases], otherwise)
