"""The twin of cpp/streaming/: the built-in landscape, over whole arrays."""

from enum import IntEnum, auto
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pixelcore.reference.core.dice import mix

# Whole numbers, or arrays of int64 that broadcast against each other.
Values: TypeAlias = Any

_WORD = 2**64 - 1
ONE = 4096
SEA_LEVEL, SHORE, SNOW_LINE = 96, 90, -80
DRY = 600
CAVERN_WIDTH, CAVERN_HEIGHT = 320, 224
TREE_SPACING, CLEARING = 48, 96

(AIR, STONE, SANDSTONE, CLAY, DIRT, GRASS, SAND, SNOW, ICE, WOOD, VINE) = range(11)
(COAL, GRAVEL, METAL, GOLD, GLASS, WATER, OIL, LAVA) = range(11, 19)


class Salt(IntEnum):
    RANGES = auto()
    HILLS = auto()
    KNOLLS = auto()
    BUMPS = auto()
    CLIMATE = auto()
    FOLDS = auto()
    DRIPS = auto()
    TUNNELS = auto()
    SHAFTS = auto()
    WIDTH = auto()
    BENDS = auto()
    ROUGH = auto()
    LUMPS = auto()
    STRATA = auto()
    CAVERNS = auto()
    TREES = auto()


def landscape(seed: int, left: int, top: int, width: int, height: int) -> NDArray[np.uint8]:
    x = np.arange(left, left + width, dtype=np.int64)[None, :]
    y = np.arange(top, top + height, dtype=np.int64)[:, None]
    land = _Land(seed)
    ground = land.ground(x)
    result = np.where(y < ground, land.sky(x, y), land.earth(x, y, ground))
    return np.array(result, np.uint8)


def _first(cases: list[tuple[Any, Any]], otherwise: Any) -> Values:
    return np.select([when for when, _ in cases], [then for _, then in cases], otherwise)


def _smooth(t: Values) -> Values:
    return t * t * (3 * ONE - 2 * t) >> 24


def _blend(a: Values, b: Values, t: Values) -> Values:
    return a + ((b - a) * t >> 12)


class _Land:
    def __init__(self, seed: int) -> None:
        self._seed = seed

    def draw(self, salt: Salt, column: Any, row: Any) -> Values:
        """63 random bits for each place on a lattice."""
        key = np.uint64(mix((mix(self._seed) + salt) & _WORD))
        place = np.atleast_2d(row * 2**32 + column).astype(np.uint64)
        bits: Values = (mix(place + key) >> 1).astype(np.int64)
        return bits

    def noise(self, salt: Salt, x: Values, y: Any, across: int, down: int) -> Values:
        """Gradient noise within ±ONE, on a lattice of 2**across by 2**down cells."""
        u, v = x % (1 << across) * ONE >> across, y % (1 << down) * ONE >> down

        def edge(right: int) -> Values:
            upper, lower = (self.draw(salt, (x >> across) + right, (y >> down) + n) for n in (0, 1))
            heights = [
                (bits >> 26 & 2047) - 1024 + (((bits >> 13 & 8191) - ONE) * offset >> 12)
                for bits, offset in ((upper, v), (lower, v - ONE))
            ]
            slope = _blend((upper & 8191) - ONE, (lower & 8191) - ONE, _smooth(v))
            return _blend(heights[0], heights[1], _smooth(v)) + (slope * (u - right * ONE) >> 12)

        return _blend(edge(0), edge(1), _smooth(u))

    def wave(self, salt: Salt, x: Values, across: int) -> Values:
        return self.noise(salt, x, 0, across, 0)

    def ground(self, x: Values) -> Values:
        """The first row of earth. Near the origin it lies just below (0, 0), and above the sea."""
        ranges = self.wave(Salt.RANGES, x, 10)
        rugged = 1024 + np.maximum(-ranges, 0) * 2
        hills = self.wave(Salt.HILLS, x, 8) * 3 + self.wave(Salt.KNOLLS, x, 6) * rugged // 2048
        bumps = self.wave(Salt.BUMPS, x, 4) * rugged // 8192
        away = _smooth(np.minimum(abs(x) * 8, ONE))
        return 48 + (((ranges * 12 + hills) * away >> 12) + hills // 4 + bumps >> 7)

    def climate(self, x: Values) -> Values:
        return self.wave(Salt.CLIMATE, x, 11)

    def is_meadow(self, x: Values, ground: Values) -> Values:
        return (ground < SHORE) & (ground >= SNOW_LINE) & (self.climate(x) <= DRY)

    def sky(self, x: Values, y: Values) -> Values:
        slot = x // TREE_SPACING
        bits = self.draw(Salt.TREES, slot, 0)
        trunk = slot * TREE_SPACING + 18 + bits % 12
        root = self.ground(trunk)
        grows = ((bits >> 8) % 8 < 5) & self.is_meadow(trunk, root) & (abs(trunk) > CLEARING)
        tall, radius = 22 + (bits >> 16) % 20, 10 + (bits >> 24) % 6
        dx, dy = x - trunk, y - (root - tall)
        rough = self.noise(Salt.ROUGH, x, y, 3, 3)
        spread = (dx * dx + 2 * dy * dy) * 1024 // (radius * radius) + rough // 5
        leaves = grows & (spread < 1024) & (abs(dx) < 18)
        wood = grows & (dy > 0) & (abs(dx) <= 1 + (y > root - 3))
        return _first(
            [
                (y >= SEA_LEVEL, WATER),
                (leaves, np.where(2 * dy + dx + rough // 128 > 3, VINE, GRASS)),
                (wood, WOOD),
            ],
            AIR,
        )

    def earth(self, x: Values, y: Values, ground: Values) -> Values:
        depth = y - ground
        rough = self.noise(Salt.ROUGH, x, y, 3, 3)
        lumps = self.noise(Salt.LUMPS, x, y, 5, 5)
        bends = self.noise(Salt.BENDS, x, y, 6, 6)
        tunnels = self.noise(Salt.TUNNELS, x, y, 8, 7) + bends // 4
        shafts = self.noise(Salt.SHAFTS, x, y, 8, 8) - bends // 4
        girth = self.noise(Salt.WIDTH, x, y, 8, 8)
        # Caves close towards the surface, and stay well under anything that could pour in.
        sealed = (ground > SEA_LEVEL - 40) | ~self.is_meadow(x, ground)
        cover = np.maximum(90 - depth, 0) * np.clip(ground - 10, 2, 16)
        wall = np.minimum(abs(tunnels) - 130 - girth // 7, abs(shafts) - 10 + girth // 9)
        wall += cover + lumps // 20 + rough // 48
        hollow = (wall < 0) & ~(sealed & (depth < 40))

        cavern, liquid, level = self.cavern(x, y, bends // 3 + lumps // 6 + rough // 14)
        pooled = (y >= level) & (liquid != AIR)
        drips = np.maximum(self.wave(Salt.DRIPS, x, 2), 0) // 5
        basin = (cavern < 1700) & (y >= level - 2) & (liquid != AIR)
        buried = (wall > 90) & (cavern > 2400) & (depth > 50)
        return _first(
            [
                (pooled & (cavern < 1024), liquid),
                (~pooled & (cavern + drips * (y < level - 12) < 1024), AIR),
                (basin, np.where(liquid == WATER, CLAY, STONE)),
                (hollow, AIR),
                (
                    depth < 26 + lumps // 200 + rough // 600,
                    self.soil(x, ground, depth, rough + lumps // 2),
                ),
                (buried & (lumps + rough // 6 > 1650), np.where(girth > 0, COAL, GRAVEL)),
                (buried & (abs(bends) < rough // 16 - girth // 12 - 40), _ore(y, lumps)),
                ((wall < 40) & (lumps + rough // 2 < -1300) & (y > 300), GLASS),
            ],
            self.rock(x, y + rough // 900 + bends // 200),
        )

    def soil(self, x: Values, ground: Values, depth: Values, mottle: Values) -> Values:
        level = abs(self.ground(x + 2) - self.ground(x - 2)) < 3
        climate = self.climate(x)
        sandy = (climate > DRY) | (ground >= SHORE)
        return _first(
            [
                (depth < np.minimum((SNOW_LINE - ground) // 2, 7), np.where(level, SNOW, ICE)),
                (sandy & (depth < 5), np.where(level, SAND, SANDSTONE)),
                (depth < 3 + mottle // 1000, GRASS),
                ((climate + mottle // 24 > DRY) | (ground + mottle // 200 >= SHORE), SANDSTONE),
            ],
            DIRT,
        )

    def rock(self, x: Values, y: Values) -> Values:
        folded = y + self.wave(Salt.FOLDS, x, 9) // 24
        bits = self.draw(Salt.STRATA, 0, folded >> 6)
        band = folded % 64 < 6 + (bits >> 8) % 22
        kind = np.array([SANDSTONE, CLAY, DIRT, STONE])[bits % 4]
        return np.where(band, kind, STONE)

    def cavern(self, x: Values, y: Values, bulge: Values) -> tuple[Values, Values, Values]:
        """A squared distance that is 1024 at the wall, the pool's liquid, and its top row."""
        row = y // CAVERN_HEIGHT
        shifted = x + row % 2 * (CAVERN_WIDTH // 2)
        bits = self.draw(Salt.CAVERNS, shifted // CAVERN_WIDTH, row)
        dx = shifted % CAVERN_WIDTH - (CAVERN_WIDTH // 2 - 20 + bits % 41)
        middle = row * CAVERN_HEIGHT + CAVERN_HEIGHT // 2 - 20 + (bits >> 8) % 41
        wide, tall = 48 + (bits >> 16) % 40, 26 + (bits >> 24) % 28
        dy = y - middle
        distance = dx * dx * 1024 // (wide * wide) + dy * dy * 1024 // (tall * tall)
        exists = ((bits >> 32) % 8 < 6) & (middle - 130 > self.ground(x - dx))
        pick = (bits >> 40) % 8
        liquid = _first(
            [(pick < 1, AIR), (pick < 3, OIL), (pick < 3 + (2 * row).clip(0, 3), LAVA)], WATER
        )
        distance = np.where(exists, distance + bulge.clip(-900, 900), 4 * ONE)
        return distance, liquid, middle + tall // 4


def _ore(y: Values, lumps: Values) -> Values:
    return np.where((y > 250) & (lumps > 0), GOLD, METAL)
