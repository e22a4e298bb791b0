"""Numbers in 16.16 fixed point, on which every machine agrees."""

import math

FRACTION_BITS = 16
ONE = 1 << FRACTION_BITS
HALF = ONE // 2


def fixed(value: float) -> int:
    """The nearest number in fixed point."""
    return math.floor(value * ONE + 0.5)
