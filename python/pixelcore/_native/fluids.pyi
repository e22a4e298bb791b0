import numpy as np
from numpy.typing import NDArray

from pixelcore._native.grid import Cells

_Records = NDArray[np.void]
_Spots = NDArray[np.int32]
_Owners = NDArray[np.uint32]

class Walls:
    def __init__(self, cells: Cells, spots: _Spots) -> None: ...
    def remove(self) -> None: ...

def wake_uneven(
    cells: Cells, tiles: _Records, movers: _Records, owners: _Owners, grains: _Records
) -> _Records: ...
def review(cells: Cells, tiles: _Records) -> None: ...
def renew_marks(cells: Cells) -> None: ...
def age(cells: Cells, tiles: _Records, activity: _Records) -> _Records: ...
def push(
    cells: Cells,
    x: int,
    y: int,
    mask: NDArray[np.bool_],
    by: tuple[float, float],
    grains: _Records,
    tiles: _Records,
    dynamic: bool,
) -> tuple[_Records, _Records]: ...
def read_own_flow(cells: Cells, x: int, y: int, width: int, height: int) -> NDArray[np.float32]: ...
def read_flow(
    cells: Cells, tiles: _Records, x: int, y: int, width: int, height: int
) -> NDArray[np.int32]: ...
def step(
    cells: Cells,
    tick: int,
    tiles: _Records,
    fractions: _Records,
    movers: _Records,
    owners: _Owners,
    grains: _Records,
) -> tuple[_Records, _Records, _Records, _Spots, _Records]: ...
