"""Hands, and the stores and payloads that they move resources between.

All places here are world coordinates. Only `items` and `siphon` know where the window is.
"""
