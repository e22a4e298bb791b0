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
def find_pockets(
    cells: Cells,
    traits: _Records,
    masks: _Words,
    changed: _Spots,
    pockets: _Records,
    runs: _Records,
    edited: bool,
    endless: bool,
) -> tuple[_Records, _Records] | None: ...
def balance(
    cells: Cells, masks: _Words, pockets: _Records, runs: _Records, moving: bool
) -> tuple[_Spots, _Spots, bool]: ...
def measure_loads(
    cells: Cells,
    traits: _Records,
    layers: NDArray[np.float32],
    pieces: NDArray[np.uint16],
    timers: NDArray[np.uint8],
    pockets: _Records,
    runs: _Records,
    movers: _Records,
    owners: _Words,
) -> _Records: ...
