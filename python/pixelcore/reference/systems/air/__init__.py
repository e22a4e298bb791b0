"""Wind, and the pressure of sealed gas: the twin of cpp/air."""

from pixelcore.reference.systems.air.loads import measure_loads
from pixelcore.reference.systems.air.pockets import find_pockets
from pixelcore.reference.systems.air.pools import balance
from pixelcore.reference.systems.air.survey import find_changes, find_pieces
from pixelcore.reference.systems.air.wind import blow

__all__ = ["balance", "blow", "find_changes", "find_pieces", "find_pockets", "measure_loads"]
