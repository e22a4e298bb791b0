"""Memory that drawing keeps from one picture to the next."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

# Enough for a picture of 4096×4096. What a larger one needs is given back at once.
MAX_KEPT_BYTES = 64 * 2**20


class Scratch:
    """The same shape gives the same array again, with what was left in it, if that was kept."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._values: NDArray[Any] = np.empty(0, dtype)

    def keeps(self, *shape: int) -> bool:
        return math.prod(shape) * self._values.itemsize <= MAX_KEPT_BYTES

    def array(self, *shape: int) -> NDArray[Any]:
        if not self.keeps(*shape):
            return np.empty(shape, self._values.dtype)
        size = math.prod(shape)
        if size > self._values.size:
            self._values = np.empty(size, self._values.dtype)
        return self._values[:size].reshape(shape)

    def zeros(self, *shape: int) -> NDArray[Any]:
        array = self.array(*shape)
        array.fill(0)
        return array
