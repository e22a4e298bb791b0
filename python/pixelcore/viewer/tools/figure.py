"""The pictures of the character that the viewer drops in."""

from functools import cache

import numpy as np

from pixelcore.media.frames import Frame

_COLOURS = {
    ".": (0, 0, 0, 0),
    "h": (255, 196, 54, 255),  # helmet
    "l": (255, 252, 220, 255),  # its lamp
    "s": (240, 188, 148, 255),  # skin
    "e": (40, 34, 48, 255),  # eye
    "c": (222, 74, 62, 255),  # coat
    "d": (168, 48, 48, 255),  # sleeve
    "t": (72, 108, 196, 255),  # trousers
    "b": (104, 72, 48, 255),  # boots
}
_TOP = "..hhhh.. .hhhhhl. .hhhhhhh ..ssses. ..sssss. ..cccc.. .cdccccc .cdcccc. .csccccs ..tttt.."
_LEGS = (
    "..tttt.. ..t..t.. ..t..t.. ..bb.bb.",
    "..tttt.. .tt..tt. .t....t. bb....bb",
    "..tttt.. ...tt... ..btt... ...bbb..",
)
STANDING, STRIDING, PASSING = range(len(_LEGS))


@cache
def pose(legs: int, facing: int) -> Frame:
    """`facing` is 1 for right and -1 for left."""
    rows = f"{_TOP} {_LEGS[legs]}".split()
    return np.array([[_COLOURS[letter] for letter in row[::facing]] for row in rows], np.uint8)


def is_a_pose(sprite: Frame) -> bool:
    poses = (pose(legs, facing) for legs in range(len(_LEGS)) for facing in (1, -1))
    return any(np.array_equal(sprite, each) for each in poses)
