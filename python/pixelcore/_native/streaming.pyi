import numpy as np
from numpy.typing import NDArray

def landscape(seed: int, left: int, top: int, width: int, height: int) -> NDArray[np.uint8]: ...
