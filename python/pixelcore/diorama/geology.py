"""What the ground is made of at any point. Pictures, exports and slices all ask here."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from pixelcore._native import diorama as kernels
from pixelcore.diorama.deposits import Deposit
from pixelcore.diorama.landscape import noise
from pixelcore.diorama.volume import Floats, Footprint, Volume

CUT = np.array([0, 0, 1], np.float32)

_SURFACE, _LEVELNESS = 0, 1  # Places in a column's four values.
_NOWHERE = 1e6
# Each bed with its thickness, in 64ths of the diorama's height, from the bottom up.
_BEDS = [
    (Deposit.SLATE, 3), (Deposit.STONE, 3), (Deposit.COAL, 1), (Deposit.STONE, 2),
    (Deposit.CLAY, 3), (Deposit.OCHRE, 2), (Deposit.SANDSTONE, 3), (Deposit.CLAY, 1),
    (Deposit.SANDSTONE, 2), (Deposit.OCHRE, 3), (Deposit.CLAY, 2), (Deposit.SANDSTONE, 3),
    (Deposit.OCHRE, 2), (Deposit.SANDSTONE, 2), (Deposit.CLAY, 2), (Deposit.SANDSTONE, 2),
]  # fmt: skip
_SUMMIT_BEDS = [(Deposit.STONE, 4), (Deposit.SLATE, 2)]


@dataclass(frozen=True)
class Geology:
    # For each column: the highest that its ground has been, how level that surface is, how far
    # the strata are folded there, and a noise that frays the borders between deposits.
    columns: Floats
    strata: NDArray[np.uint8]  # The deposit in each cell of height, before folding.
    # Sand lies below the first, grass thins out above the second, and snow lies above the third.
    lines: tuple[float, float, float]
    seed: int

    @classmethod
    def of(cls, volume: Volume, seed: int) -> "Geology":
        width, height, depth = volume.size
        heights = volume.heights(np.s_[:, :])
        z, x = np.ogrid[: depth + 1, : width + 1]
        scale = max(height, 16)
        fold = noise(x / scale, 0.5, z / scale, seed + 100, 3, 0.4) * (scale / 12)
        fray = noise(x / 17, 0.5, z / 17, seed + 110, 4, 0.55)
        low, high = float(heights.min()), float(heights.max())
        sand, rock, snow = (low + share * (high - low) for share in (0.06, 0.5, 0.68))
        # Nearly flat land gets no sand and no snow, which would follow its smallest bumps.
        hilly = high - low > height / 5
        return cls(
            np.stack([heights, _levelness(heights), fold, fray], axis=-1),
            _strata(height, seed),
            (sand, rock, snow) if hilly else (-_NOWHERE, _NOWHERE, _NOWHERE),
            seed % 2**32,
        )

    @property
    def surface(self) -> Floats:
        return self.columns[..., _SURFACE]

    def raised(self, volume: Volume, footprint: Footprint) -> "Geology":
        """Added ground grows its own soil. Carved ground does not, so a pit shows the strata."""
        columns = self.columns.copy()
        heights = columns[..., _SURFACE]
        heights[footprint] = np.maximum(heights[footprint], volume.heights(footprint))
        columns[..., _LEVELNESS] = _levelness(heights)
        return replace(self, columns=columns)

    def classify(
        self, points: Floats, normals: Floats
    ) -> tuple[NDArray[np.uint8], NDArray[np.int8]]:
        """The `Deposit` at each point, and how many bands lighter it is drawn.

        A normal with no y, such as `CUT`, shows the layers below the surface, as a wall does.
        """
        return kernels.classify(points, normals, self.columns, self.strata, self.lines, self.seed)


def _levelness(heights: Floats) -> Floats:
    """The y of the surface's normal."""
    along_z, along_x = np.gradient(heights)
    return np.asarray(1 / np.sqrt(1 + along_x**2 + along_z**2), np.float32)


def _strata(height: int, seed: int) -> NDArray[np.uint8]:
    unit = max(height / 64, 0.5)
    deposits = [Deposit.BEDROCK] * max(1, round(3 * unit))
    for bed in count():
        if len(deposits) > height:
            break
        deposit, thickness = _BEDS[bed] if bed < len(_BEDS) else _SUMMIT_BEDS[bed % 2]
        stretch = 1 + 0.6 * float(noise([bed + 0.5], 0.5, 0.5, seed + 120)[0])
        deposits += [deposit] * max(1, round(thickness * unit * stretch))
    return np.array(deposits, np.uint8)
