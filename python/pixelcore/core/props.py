"""Things that are only drawn, such as piles and storehouses. They stand behind all matter."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Prop(NamedTuple):
    """A picture with its corner at a cell of the world. A later prop covers an earlier one.

    `rgba` is never changed in place. Giving the same array as last time saves a redraw.
    """

    x: int
    y: int
    rgba: NDArray[np.uint8]
