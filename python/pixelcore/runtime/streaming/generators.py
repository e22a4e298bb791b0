"""Where the cells of a chunk come from, the first time that it is loaded."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pixelcore.core import checks
from pixelcore.core.grid.blocks import checked_ids
from pixelcore.core.grid.grid import Grid
from pixelcore.core.grid.moves import CHUNK, Corner
from pixelcore.core.materials import Materials
from pixelcore.core.regions import Rect
from pixelcore.errors import BadTypeError, BadValueError

Generator = Callable[[Rect, Materials, int], ArrayLike]
ChunkSource = Callable[[Corner], NDArray[np.uint8]]

# Saves record it. Another landscape needs another version, and this one must stay for old files.
BUILT_IN_VERSION = 1
# In the order of cpp/streaming/landscape.hpp.
LANDSCAPE_MATERIALS = (
    *("air", "stone", "sandstone", "clay", "dirt", "grass", "sand", "snow", "ice", "wood", "vine"),
    *("coal", "gravel", "metal", "gold", "glass", "water", "oil", "lava"),
)


class GeneratorError(BadValueError, RuntimeError):
    """The user's generator raised an error, which is this one's cause."""


def checked_generator(value: Any) -> Generator | None:
    if value is not None and not callable(value):
        raise BadTypeError(
            f"generator must be a function of (rect, materials, seed), not {checks.shown(value)}"
        )
    generator: Generator | None = value
    return generator


def chunk_source(generator: Generator | None, grid: Grid, seed: int) -> ChunkSource:
    if generator is not None:
        return lambda corner: _ask(generator, Rect(*corner, CHUNK, CHUNK), grid.materials, seed)
    ids = np.array([grid.materials[name].id for name in LANDSCAPE_MATERIALS], np.uint8)
    return lambda corner: ids.take(grid.kernels.streaming.landscape(seed, *corner, CHUNK, CHUNK))


def _ask(generator: Generator, rect: Rect, materials: Materials, seed: int) -> NDArray[np.uint8]:
    try:
        result = generator(rect, materials, seed)
    except Exception as error:
        raise GeneratorError(
            f"the generator raised {type(error).__name__} for {rect}: {error}"
        ) from error
    ids = checked_ids(f"the generator's result for {rect}", result, materials)
    if ids.shape != (CHUNK, CHUNK):
        raise BadValueError(
            f"the generator's result for {rect} has the shape {ids.shape};"
            f" it must be (rect.height, rect.width), which is {(CHUNK, CHUNK)}"
        )
    return ids
