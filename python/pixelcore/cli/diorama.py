"""`pixelcore diorama`: writes 3D terrain as a mesh, a picture or a turntable."""

import argparse
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pixelcore.core import checks
from pixelcore.diorama import Diorama
from pixelcore.diorama.export import SUFFIXES as _MESHES
from pixelcore.media.files import destination
from pixelcore.media.writing import write_animation, write_picture

_PICTURES = (".png",)
_TURNTABLES = (".gif", ".webp", ".apng")
_FRAMES = 120
_FPS = 20
_BACKDROP = (27, 31, 51, 255)


def register(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "write 3D terrain as a mesh, a picture or a turntable"
    parser = subparsers.add_parser("diorama", help=summary, description=summary)
    add = parser.add_argument
    add(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="a mesh (.glb, .obj, .stl), a picture (.png) or a turntable (.gif, .webp, .apng)",
    )
    add("--seed", type=int, default=0, metavar="N", help="chooses the landscape (default: 0)")
    add(
        "--size",
        type=int,
        nargs=3,
        default=(128, 64, 128),
        metavar=("X", "Y", "Z"),
        help="in cells, with Y up (default: 128 64 128)",
    )
    add("--heightmap", metavar="IMAGE", help="take the ground from an image, where white is high")
    add("--height", type=float, metavar="CELLS", help="of the peak, or of white in the heightmap")
    add("--roughness", type=float, metavar="0..1", help="of the landscape (default: 0.5)")
    add("--overhang", type=float, metavar="0..1", help="leaning cliffs and caves (default: 0.5)")
    add("--scale", type=int, default=2, metavar="N", help="size of a pixel (default: 2)")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    path = destination(checks.path("output", arguments.output), _MESHES + _PICTURES + _TURNTABLES)
    suffix = path.suffix.lower()
    diorama = Diorama(
        arguments.size,
        seed=arguments.seed,
        heightmap=arguments.heightmap,
        height=arguments.height,
        roughness=arguments.roughness,
        overhang=arguments.overhang,
    )
    if suffix in _MESHES:
        diorama.mesh().save(path)
    elif suffix in _PICTURES:
        write_picture(path, diorama.render(scale=arguments.scale))
    else:
        write_animation(path, _turntable(diorama, arguments.scale), fps=_FPS)


def _turntable(diorama: Diorama, scale: int) -> Iterator[NDArray[np.uint8]]:
    for frame in range(_FRAMES):
        rgba = diorama.render(azimuth=math.tau * (1 / 8 + frame / _FRAMES), scale=scale)
        rgba[rgba[..., 3] == 0] = _BACKDROP
        yield rgba
