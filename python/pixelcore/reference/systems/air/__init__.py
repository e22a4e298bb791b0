"""Wind, and the pressure of sealed gas: the twin of cpp/air."""

from pixelcore.reference.systems.air.gusts import push, swell
from pixelcore.reference.systems.air.loads import measure_loads
from pixelcore.reference.systems.air.sealed import Sealed
from pixelcore.reference.systems.air.survey import find_changes, find_pieces
from pixelcore.reference.systems.air.wind import blow

__all__ = ["Sealed", "blow", "find_changes", "find_pieces", "measure_loads", "push", "swell"]
