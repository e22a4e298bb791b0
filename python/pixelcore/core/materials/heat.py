"""How cells store a temperature."""

from pixelcore.core.materials.material import MAX_TEMPERATURE, MIN_TEMPERATURE, ROOM_TEMPERATURE

HEAT_PER_DEGREE = 8
MIN_HEAT = round((MIN_TEMPERATURE - ROOM_TEMPERATURE) * HEAT_PER_DEGREE)
MAX_HEAT = round((MAX_TEMPERATURE - ROOM_TEMPERATURE) * HEAT_PER_DEGREE)


def heat_of(celsius: float) -> int:
    """A temperature as a cell with no bias stores it."""
    return min(max(round((celsius - ROOM_TEMPERATURE) * HEAT_PER_DEGREE), MIN_HEAT), MAX_HEAT)
