"""Falling, flowing, heat and chemistry: the rules that cells follow."""
