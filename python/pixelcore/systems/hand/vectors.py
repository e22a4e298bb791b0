"""Points as vectors, with only those operations that every platform rounds alike."""

import math

from pixelcore.core.checks import Point

ZERO = (0.0, 0.0)


def plus(a: Point, b: Point) -> Point:
    return a[0] + b[0], a[1] + b[1]


def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1]


def scaled(a: Point, factor: float) -> Point:
    return a[0] * factor, a[1] * factor


def length(a: Point) -> float:
    return math.sqrt(a[0] * a[0] + a[1] * a[1])


def unit(a: Point) -> Point:
    """Zero stays zero."""
    largest = max(abs(a[0]), abs(a[1]))
    if not largest:
        return ZERO
    a = a[0] / largest, a[1] / largest
    return scaled(a, 1 / length(a))


def towards(start: Point, goal: Point, stride: float) -> Point:
    way = minus(goal, start)
    return goal if length(way) <= stride else plus(start, scaled(unit(way), stride))
