"""`pixelcore view`: opens a world, a blank canvas or a diorama in a window."""

import argparse
from pathlib import Path

from pixelcore import scenes
from pixelcore.cli.sources import is_saved_world, world_named
from pixelcore.core import checks
from pixelcore.diorama import Diorama
from pixelcore.errors import BadValueError


def register(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "play with a scene, a blank canvas, a Tiled map, a saved world or a diorama"
    parser = subparsers.add_parser("view", help=summary, description=summary)
    parser.add_argument(
        "scene",
        nargs="?",
        metavar="SCENE | FILE",
        help="a name from `pixelcore scenes`, blank, a .pxw or .tmx, or diorama"
        f" (default: {scenes.NAMES[0]})",
    )
    parser.add_argument(
        "--size", metavar="WxH", help="start on a blank canvas of this many cells, such as 640x360"
    )
    parser.add_argument(
        "--materials",
        metavar="FILE",
        help="a TOML file to lay over the extended materials; it reloads whenever it is saved",
    )
    parser.add_argument(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="of a scene, a canvas, a map or a diorama (default: 0)",
    )
    # --s means --seed, though argparse would find it ambiguous beside --size.
    parser.add_argument("--s", dest="seed", type=int, default=0, help=argparse.SUPPRESS)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    from pixelcore.viewer import blank
    from pixelcore.viewer.launch import show
    from pixelcore.viewer.materials.watching import MaterialsFile
    from pixelcore.viewer.time import HISTORY

    name, size, seed = arguments.scene, arguments.size, arguments.seed
    if name is None:
        name = scenes.NAMES[0] if size is None else blank.NAME
    is_blank = name.casefold() == blank.NAME and (size is not None or not Path(name).is_file())
    if size is not None and not is_blank:
        raise BadValueError(f"--size is for a blank canvas, and {name} has a size of its own")
    watched, materials = [], None
    if arguments.materials is not None:
        watched = [MaterialsFile(checks.path("--materials", arguments.materials))]
        materials = watched[0].materials
    if is_blank:
        size = blank.SIZE if size is None else blank.read_size(size)
        show(blank.canvas(size, materials, seed), blank.NAME, *watched)
    elif name.casefold() == "diorama":
        show(Diorama(seed=seed), "diorama", *watched)
    else:
        # A save opens in its own materials, so that one which the file lacks is only a message.
        materials = None if is_saved_world(name) else materials
        world = world_named(name, seed=seed, history=HISTORY, materials=materials)
        show(world, checks.path("the file", name).stem, *watched)
