"""Circuits and conveyors. The headers in cpp/machines say what each does."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from .bodies import BodyArrays
from .grid import Cells

class MachineTiles:
    def __init__(self, width: int, height: int) -> None: ...

class Network:
    def __init__(
        self, tiles: MachineTiles, roles: NDArray[np.uint8], signals: NDArray[np.uint8]
    ) -> None: ...
    def finds_battery(self, cells: Cells, arrays: BodyArrays) -> bool: ...
    def update(
        self, cells: Cells, arrays: BodyArrays, controls: Mapping[int, Sequence[int]]
    ) -> dict[int, list[int]]: ...
    def forget(self) -> None: ...

class Belts:
    def __init__(self, tiles: MachineTiles, speeds: Sequence[int]) -> None: ...
    def convey(self, cells: Cells, tick: int) -> NDArray[np.int32] | None: ...
