"""The twins of cpp/fluids. docs/fluids.md explains the method."""

from pixelcore.reference.systems.fluids.step import read_flow, step
from pixelcore.reference.systems.fluids.waking import find_uneven

__all__ = ["find_uneven", "read_flow", "step"]
