"""Connected groups of equal values: the twin of cpp/fluids/runs.cpp."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def groups_of(values: NDArray[Any]) -> NDArray[np.int64]:
    """Numbers the groups of equal nonzero values whose sides touch, from 0 and in reading order.

    A cell that is zero gets -1.
    """
    starts = np.diff(values.astype(np.int64), axis=1, prepend=-1) != 0
    runs = starts.cumsum().reshape(values.shape) - 1
    firsts = list(range(int(starts.sum())))

    def first_of(run: int) -> int:
        while firsts[run] != run:
            firsts[run] = firsts[firsts[run]]
            run = firsts[run]
        return run

    touching = (values[1:] == values[:-1]) & (starts[1:] | starts[:-1])
    for upper, lower in zip(runs[:-1][touching].tolist(), runs[1:][touching].tolist(), strict=True):
        earlier, later = sorted((first_of(upper), first_of(lower)))
        firsts[later] = earlier
    roots = np.array([first_of(run) for run in range(len(firsts))])[runs]
    groups = np.full(values.shape, -1)
    groups[values != 0] = np.unique(roots[values != 0], return_inverse=True)[1]
    return groups
