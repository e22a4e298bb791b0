"""The public front: checks arguments and hands them on."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pixelcore.aliases import set_state
from pixelcore.core import checks
from pixelcore.diorama import arguments
from pixelcore.diorama.camera import Camera
from pixelcore.diorama.deposits import MATERIALS
from pixelcore.diorama.geology import CUT, Geology
from pixelcore.diorama.landscape import sample_landscape
from pixelcore.diorama.mesh import Mesh
from pixelcore.diorama.pillars import PatchCache, choose_levels
from pixelcore.diorama.shot import Shot
from pixelcore.diorama.sources import Field, sample_field, sample_heightmap
from pixelcore.diorama.volume import Volume
from pixelcore.errors import BadValueError
from pixelcore.media.images import ImageSource

if TYPE_CHECKING:
    from pixelcore.api.world import World


class Diorama:
    """A box of ground that spans 0 to `size` on each axis. y is up, and the floor is at y = 0.

    The ground comes from one of three sources:

    - noise, by default, shaped by `seed`, `height` (of the peak, in cells), `roughness` and
      `overhang` (both from 0 to 1);
    - `heightmap`, an image or an array whose rows run along z, with white at `height`;
    - `field(x, y, z)`, which takes arrays and is negative inside the ground.
    """

    def __init__(
        self,
        size: ArrayLike = (128, 64, 128),
        *,
        seed: int = 0,
        field: Field | None = None,
        heightmap: ImageSource | ArrayLike | None = None,
        height: float | None = None,
        roughness: float | None = None,
        overhang: float | None = None,
    ) -> None:
        extent = arguments.size(size)
        seed = checks.integer("seed", seed) % 2**32
        if height is not None:
            height = checks.number("height", height, 0, checks.MAX_COORDINATE)
        if field is not None:
            _refuse(
                "field", heightmap=heightmap, height=height, roughness=roughness, overhang=overhang
            )
            samples = sample_field(extent, field)
        elif heightmap is not None:
            _refuse("heightmap", roughness=roughness, overhang=overhang)
            samples = sample_heightmap(extent, heightmap, extent[1] if height is None else height)
        else:
            samples = sample_landscape(
                extent,
                _spread(seed),
                0.98 * extent[1] if height is None else height,
                0.5 if roughness is None else checks.number("roughness", roughness, 0, 1),
                0.5 if overhang is None else checks.number("overhang", overhang, 0, 1),
            )
        self._volume = Volume(samples)
        self._geology = Geology.of(self._volume, _spread(seed))
        self._patch_cache = PatchCache(self._volume)
        self._mesh: Mesh | None = None

    @property
    def size(self) -> arguments.Size:
        return self._volume.size

    def mesh(self, *, viewpoint: ArrayLike | None = None) -> Mesh:
        """A closed solid: at full detail, or coarser with distance from `viewpoint`."""
        eye = None if viewpoint is None else arguments.point("viewpoint", viewpoint)
        levels = choose_levels(self.size, eye)
        if self._mesh is None or not np.array_equal(levels, self._mesh._pillar_levels):
            self._mesh = Mesh(self._patch_cache.patches(levels), levels, self._geology)
        return self._mesh

    def sculpt(self, center: ArrayLike, radius: float, *, add: bool = True) -> None:
        """Adds a ball of ground, or carves one out. What is outside the box is ignored."""
        at = arguments.point("center", center)
        radius = checks.number("radius", radius, 0, checks.MAX_COORDINATE)
        add = checks.flag("add", add)
        footprint = self._volume.sculpt(at, radius, add) if radius else None
        if footprint is None:
            return
        self._patch_cache.touch(footprint)
        self._mesh = None
        if add:
            self._geology = self._geology.raised(self._volume, footprint)

    def render(
        self,
        size: ArrayLike = (400, 272),
        *,
        azimuth: float = math.pi / 4,
        elevation: float = math.pi / 6,
        zoom: float = 1,
        scale: int = 1,
        viewpoint: ArrayLike | None = None,
    ) -> NDArray[np.uint8]:
        """An RGBA picture, `size` pixels wide and high, on a transparent background.

        Angles are in radians, and `scale` repeats each pixel. `viewpoint` is as for `mesh`.
        """
        scale = checks.integer("scale", scale, 1, checks.MAX_SIDE)
        camera = Camera.fitting(
            self.size,
            checks.number("azimuth", azimuth),
            checks.number("elevation", elevation, -math.pi / 2, math.pi / 2),
            arguments.picture_size(size, scale),
            checks.number("zoom", zoom, 0.01, 100),
            self._geology.surface,
        )
        rgba = Shot(self.mesh(viewpoint=viewpoint), camera).rgba()
        return rgba if scale == 1 else rgba.repeat(scale, axis=0).repeat(scale, axis=1)

    def slice(self, z: float, **world_options: Any) -> "World":
        """The cross-section at `z` as a `World`, in which y runs down from the ceiling."""
        from pixelcore.api.world import World  # Only a slice needs the 2D engine.

        width, height, depth = self.size
        z = checks.number("z", z, 0, depth)
        checks.keywords(World, world_options, fixed=("width", "height"))
        world = World(width, height, **world_options)
        x, y = np.nonzero(self._volume.section(z))
        points = np.stack([x + 0.5, y + 0.5, np.full(len(x), z)], axis=-1, dtype=np.float32)
        ids = np.array([world.materials[name].id for name in MATERIALS], np.uint8)
        cells = np.zeros((height, width), np.uint8)
        deposits, _ = self._geology.classify(points, np.broadcast_to(CUT, points.shape))
        cells[height - 1 - y, x] = ids[deposits]
        world.write(cells)
        return world

    def __setstate__(self, state: dict[str, Any]) -> None:
        set_state(Diorama, self, state)

    def __repr__(self) -> str:
        return "<Diorama of {}×{}×{} cells>".format(*self.size)


def _refuse(source: str, **others: object) -> None:
    for name, value in others.items():
        if value is not None:
            raise BadValueError(f"{source} and {name} cannot be given together")


def _spread(seed: int) -> int:
    """Noise layers take seeds that count up, so users' own seeds must be far apart."""
    return seed * 0x9E3779B1 % 2**32
