"""The constants that tie ticks, cells and seconds together."""

TICKS_PER_SECOND = 60
