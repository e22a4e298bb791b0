"""What a part has besides its state, for a keyframe between two checkpoints. It stays in memory."""

import sys
from typing import Any

import lz4.block
import numpy as np


class Held:
    """The attributes of some objects as they are now, and a `token` of their owner's.

    Arrays, and one level of each dict, list and set, are copied. All else is only referred to, so
    it must not be changed in place.
    """

    def __init__(self, token: Any, *owners: object) -> None:
        self.token = token
        self._values = [(owner, _copied(vars(owner))) for owner in owners]
        self._cells = [
            (value, lz4.block.compress(np.ascontiguousarray(value).data))
            for _, values in self._values
            for value in values.values()
            if isinstance(value, np.ndarray)
        ]
        copies = [value for _, values in self._values for value in values.values()]
        self.size = sys.getsizeof(token) + sum(len(data) for _, data in self._cells)
        self.size += sum(
            sys.getsizeof(value) for value in copies if isinstance(value, _COLLECTIONS)
        )

    def put_back(self) -> None:
        for owner, values in self._values:
            vars(owner).update(_copied(values))
        for array, data in self._cells:
            array[...] = np.ndarray(array.shape, array.dtype, lz4.block.decompress(data))


_COLLECTIONS = (dict, list, set)


def _copied(values: dict[str, Any]) -> dict[str, Any]:
    return {name: v.copy() if isinstance(v, _COLLECTIONS) else v for name, v in values.items()}
