"""Moves through the values that a setting can have."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

Value = TypeVar("Value")


def stepped(values: Sequence[Value], present: Value, steps: int) -> Value:
    """It stops at either end."""
    return values[min(max(values.index(present) + steps, 0), len(values) - 1)]


def following(values: Iterable[Value], present: Value) -> Value:
    """After the last comes the first."""
    listed = list(values)
    return listed[(listed.index(present) + 1) % len(listed)]
