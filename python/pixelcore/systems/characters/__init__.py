"""Upright boxes that move by the cells, and are not matter."""
