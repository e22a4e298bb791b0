import numpy as np
from numpy.typing import NDArray

from pixelcore._native.grid import Cells

_Records = NDArray[np.void]
_Spots = NDArray[np.int32]
_Owners = NDArray[np.uint32]

def find_uneven(
    cells: Cells, tiles: _Records, movers: _Records, owners: _Owners, grains: _Records
) -> tuple[_Spots, _Spots]: ...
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
