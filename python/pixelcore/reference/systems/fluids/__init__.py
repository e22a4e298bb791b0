"""The twins of cpp/fluids. docs/fluids.md explains the method."""

from pixelcore.reference.systems.fluids.push import push, read_own_flow
from pixelcore.reference.systems.fluids.step import read_flow, step
from pixelcore.reference.systems.fluids.tiles import age, renew_marks, review, wake_uneven
from pixelcore.reference.systems.fluids.walls import Walls

__all__ = [
    "Walls",
    "age",
    "push",
    "read_flow",
    "read_own_flow",
    "renew_marks",
    "review",
    "step",
    "wake_uneven",
]
