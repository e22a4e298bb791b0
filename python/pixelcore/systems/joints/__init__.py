"""Joints: what holds bodies together, drives them, and breaks with their matter."""
