"""The twin of cpp/machines. It looks at the whole window in every tick."""

from pixelcore.reference.systems.machines.belts import Belts
from pixelcore.reference.systems.machines.network import Network

__all__ = ["Belts", "MachineTiles", "Network"]


class MachineTiles:
    """The twins never sleep, so they need not know what has changed."""

    def __init__(self, width: int, height: int) -> None:
        pass
