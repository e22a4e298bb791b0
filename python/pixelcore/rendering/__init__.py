"""Turns worlds into pictures and animations."""
