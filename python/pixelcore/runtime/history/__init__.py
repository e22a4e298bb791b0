"""A world as plain data, and its way back and forth in time."""
