"""Hands, and the stores and payloads that they move resources between.

All places here are world coordinates. They are converted only to reach cells and bodies.
"""
