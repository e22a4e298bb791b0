import numpy as np
from numpy.typing import NDArray

from pixelcore._native.grid import Cells

_Records = NDArray[np.void]
_Spots = NDArray[np.int32]
_Words = NDArray[np.uint32]

def find_changes(cells: Cells, counts: _Words, seen: _Words) -> _Spots: ...
def find_pieces(
    cells: Cells, traits: _Records, column: int, row: int, columns: int, rows: int
) -> NDArray[np.uint16]: ...
def blow(
    cells: Cells,
    tick: int,
    traits: _Records,
    layers: NDArray[np.float32],
    pieces: NDArray[np.uint16],
    timers: NDArray[np.uint8],
    changed: _Spots,
    movers: _Records,
    owners: _Words,
    grains: _Records,
) -> tuple[bool, _Records]: ...
def push(
    cells: Cells,
    traits: _Records,
    layers: NDArray[np.float32],
    pieces: NDArray[np.uint16],
    timers: NDArray[np.uint8],
    x: int,
    y: int,
    mask: NDArray[np.bool_],
    by: tuple[float, float],
) -> bool: ...
def swell(
    cells: Cells,
    layers: NDArray[np.float32],
    pieces: NDArray[np.uint16],
    timers: NDArray[np.uint8],
    x: float,
    y: float,
    radius: float,
) -> bool: ...

class Sealed:
    def __init__(self, cells: Cells, traits: _Records, counts: _Words, endless: bool) -> None: ...
    def __len__(self) -> int: ...
    @property
    def pockets(self) -> _Records: ...
    @property
    def runs(self) -> _Records: ...
    @property
    def film(self) -> _Spots: ...
    def load(self, cells: Cells, pockets: _Records, runs: _Records) -> None: ...
    def follow(self, cells: Cells, edited: bool) -> bool: ...
    def blast(self, cells: Cells, x: float, y: float, radius: float) -> None: ...
    def balance(self, cells: Cells) -> bool: ...

def measure_loads(
    cells: Cells,
    traits: _Records,
    layers: NDArray[np.float32],
    pieces: NDArray[np.uint16],
    timers: NDArray[np.uint8],
    sealed: Sealed,
    movers: _Records,
    owners: _Words,
) -> _Records: ...
