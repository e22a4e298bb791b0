"""What physics is told of a body, and tells back: the twin of cpp/bodies/weights.cpp."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pixelcore.reference.core.cells import Cells
from pixelcore.reference.systems.bodies.body_arrays import BodyArrays

KINEMATIC = 1


class Weight(NamedTuple):
    mass: float
    center: tuple[float, float]
    inertia: float
    commonest: int


def weigh(cells: Cells, arrays: BodyArrays, row: int) -> Weight:
    """Sums over the pixels, where x and y count half cells from the centre of the body's grid."""
    body = arrays.rows[row]
    materials = arrays.pixels_of(body)["material"].reshape(body["height"], body["width"])
    rows, columns = np.nonzero(materials)
    if not len(rows):
        return Weight(0.0, (0.0, 0.0), 0.0, 0)
    across, down = 2 * columns + 1 - body["width"], 2 * rows + 1 - body["height"]
    density = cells.rules.materials["density"][materials[rows, columns]].astype(np.int64)
    total, x, y, squares = (
        float((density * factor).sum()) for factor in (1, across, down, across**2 + down**2)
    )
    # Each pixel is a square, which adds a sixth of its mass.
    inertia = (squares * total - x * x - y * y) / (4 * total) + total / 6
    commonest = int(np.bincount(materials[rows, columns]).argmax())
    return Weight(total / 1000, (x / total / 2, y / total / 2), inertia / 1000, commonest)


def reweigh(cells: Cells, arrays: BodyArrays, rows: list[int]) -> None:
    """Brings these rows up to date with their pixels, each of which keeps its velocity."""
    for row in rows:
        body, weight = arrays.rows[row], weigh(cells, arrays, row)
        (u, v), (_, _, cos, sin, _, _, spin) = weight.center - body["center"], body["motion"]
        if u or v:
            body["motion"][4] -= spin * (u * sin + v * cos)
            body["motion"][5] += spin * (u * cos - v * sin)
        for column, value in weight._asdict().items():
            body[column] = value
        body["wear"] = 0


def take_motions(
    arrays: BodyArrays,
    ids: NDArray[np.int64],
    motions: NDArray[np.float64],
    awake: NDArray[np.bool_],
) -> None:
    """Writes what a step of physics gave into the rows."""
    listed, known = np.isin(arrays.rows["id"], ids), np.isin(ids, arrays.rows["id"])
    arrays.rows["motion"][listed], arrays.rows["awake"][listed] = motions[known], awake[known]


def call_roll(
    cells: Cells,
    arrays: BodyArrays,
    rows: list[int],
    surfaces: NDArray[np.float64],
    reach: float,
    entries: NDArray[np.void],
) -> tuple[list[int], list[int], list[int]]:
    """Writes an entry for each row, but puts to sleep those over `reach` outside the window.

    Gives the ids of the entries, the rows that were too far, and which entries are of lids.
    """
    ids: list[int] = []
    far: list[int] = []
    lids: list[int] = []
    middle = np.array((cells.width, cells.height)) / 2
    for row in rows:
        body = arrays.rows[row]
        if (abs(body["motion"][:2] - middle) >= middle + reach).any():
            body["awake"] = False
            far.append(row)
            continue
        entry = entries[len(ids)]
        for column in ("id", "motion", "center", "mass", "inertia", "awake"):
            entry[column] = body[column]
        entry["kind"] = KINEMATIC if body["buried"] else body["kind"]
        entry["friction"], entry["restitution"] = surfaces[weigh(cells, arrays, row).commonest]
        lids += [len(ids)] * bool(body["lid"])
        ids.append(int(body["id"]))
    return ids, far, lids
