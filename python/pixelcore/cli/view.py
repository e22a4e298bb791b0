"""`pixelcore view`: opens a scene, a Tiled map, a saved world or a diorama in a window."""

import argparse

from pixelcore import scenes
from pixelcore.cli.sources import world_named
from pixelcore.core import checks
from pixelcore.diorama import Diorama


def register(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "play with a scene, a Tiled map, a saved world or a diorama in a window"
    parser = subparsers.add_parser("view", help=summary, description=summary)
    parser.add_argument(
        "scene",
        nargs="?",
        default=scenes.NAMES[0],
        metavar="SCENE | FILE",
        help="a name from `pixelcore scenes`, a .pxw or .tmx, or diorama (default: %(default)s)",
    )
    parser.add_argument(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="of a scene, a map or a diorama (default: 0)",
    )
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    from pixelcore.viewer.launch import show
    from pixelcore.viewer.time import HISTORY

    name = arguments.scene
    if name.casefold() == "diorama":
        show(Diorama(seed=arguments.seed), "diorama")
    else:
        world = world_named(name, seed=arguments.seed, history=HISTORY)
        show(world, checks.path("the file", name).stem)
