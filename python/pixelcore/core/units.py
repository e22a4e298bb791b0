"""The constants that tie ticks, cells and seconds together."""

TICKS_PER_SECOND = 60
TIME_STEP = 1 / TICKS_PER_SECOND
GRAVITY = 360.0  # In cells/s².
