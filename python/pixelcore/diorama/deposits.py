"""What ground can be made of, with a ramp of colours for each: cool in shadow, warm in the sun."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray


class Deposit(IntEnum):
    """The first five are known to the `classify` kernel by number; the rest are only strata."""

    GRASS = 0
    MEADOW = 1
    SAND = 2
    SNOW = 3
    DIRT = 4
    STONE = 5
    SLATE = 6
    SANDSTONE = 7
    OCHRE = 8
    CLAY = 9
    COAL = 10
    BEDROCK = 11


# The material of a slice, then the outline and five bands of light.
_APPEARANCE = {
    Deposit.GRASS: ("grass", "14303a 1d4a4c 27684f 3c8c4c 62ad4a 9bcf5a"),
    Deposit.MEADOW: ("grass", "14303a 235450 35764f 5a9e4a 88bf4e c2df6a"),
    Deposit.SAND: ("sand", "4a3547 84666a ad8a76 d6b483 edd397 fbeebb"),
    Deposit.SNOW: ("snow", "3d4470 7583b8 97a9d6 c3d3ee e9f1fb ffffff"),
    Deposit.DIRT: ("dirt", "26182b 402738 5a3640 7a4b43 98644b b5835a"),
    Deposit.STONE: ("stone", "24213d 413f63 59597b 7c7b93 a29da8 cbc3be"),
    Deposit.SLATE: ("stone", "1d1b35 353456 48496b 636582 838398 a9a4ad"),
    Deposit.SANDSTONE: ("sandstone", "3a2539 6e4c58 a07470 d4a67e e6bf90 f4d9a8"),
    Deposit.OCHRE: ("sandstone", "351f35 613c4d 905a5c c48860 d9a16c ebbe84"),
    Deposit.CLAY: ("clay", "2e1830 532c46 7c3e50 ae5a50 c67256 de9468"),
    Deposit.COAL: ("coal", "131222 1e1c33 282640 35334d 46445c 605d72"),
    Deposit.BEDROCK: ("bedrock", "131222 211f3a 2c2a48 3b3959 4d4b6a 686580"),
}

MATERIALS = [_APPEARANCE[deposit][0] for deposit in Deposit]


def _ramps(rows: list[str]) -> NDArray[np.uint8]:
    return np.array(
        [[[*bytes.fromhex(word), 255] for word in row.split()] for row in rows], np.uint8
    )


RAMPS = _ramps([_APPEARANCE[deposit][1] for deposit in Deposit])
DAYLIGHT = RAMPS[:, 4]

# For the overlay: levels of detail 0 to 3, then transition cells.
LEVEL_RAMPS = _ramps(
    [
        "16302c 23523f 2f7049 44934f 6ab85c a2dc7a",
        "172645 24427a 2e5a9e 3f7cc4 62a2e0 9ccbf5",
        "2b1c45 4a2f7a 64409e 875cc4 ab84e0 d0b3f5",
        "3d1a2c 6e2840 97344a c24d55 e0756a f5a58c",
        "4a3318 9c7020 c4942a e6b935 f7d854 fff09a",
    ]
)
