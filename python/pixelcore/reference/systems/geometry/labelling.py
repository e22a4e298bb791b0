"""Connected components, by joining each row's runs to those above."""

import numpy as np
from numpy.typing import NDArray

from .points import Mask, check_mask


def components(mask: Mask) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]:
    """Labels, boxes (x, y, width, height) and cell counts of the 4-connected parts."""
    check_mask(mask)
    solid = mask != 0
    begins = solid.copy()
    begins[:, 1:] &= ~solid[:, :-1]
    runs = np.cumsum(begins).reshape(mask.shape) * solid
    parents = list(range(np.count_nonzero(begins) + 1))

    def root(run: int) -> int:
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run

    # A run's parent is never a later run, so parts are numbered in the order of their first cells.
    touching = solid[:-1] & solid[1:] & (begins[:-1] | begins[1:])
    for above, below in zip(runs[:-1][touching].tolist(), runs[1:][touching].tolist(), strict=True):
        first, second = sorted((root(above), root(below)))
        parents[second] = first

    roots, numbers = np.unique([root(run) for run in range(len(parents))], return_inverse=True)
    labels = numbers[runs].astype(np.int32)
    owners, cells = labels[solid] - 1, np.argwhere(solid)[:, ::-1]
    low, high = np.full((len(roots) - 1, 2), max(mask.shape)), np.zeros((len(roots) - 1, 2), int)
    np.minimum.at(low, owners, cells)
    np.maximum.at(high, owners, cells + 1)
    boxes = np.hstack([low, high - low]).astype(np.int32)
    return labels, boxes, np.bincount(owners).astype(np.int32)
