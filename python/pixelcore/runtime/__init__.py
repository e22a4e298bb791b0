"""Runs the systems of one world: its ticks, inputs, history, streaming and files."""
