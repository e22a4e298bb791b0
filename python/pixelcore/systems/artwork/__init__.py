"""Terrain in the colours of the user's own images."""
