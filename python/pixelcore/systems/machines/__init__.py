"""Circuits and conveyors."""
