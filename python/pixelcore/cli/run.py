"""`pixelcore run`: records a scene, a Tiled map or a saved world, with no display."""

import argparse

from pixelcore.api import pictures
from pixelcore.api.inspector import Inspector
from pixelcore.api.world import World
from pixelcore.cli.sources import world_named
from pixelcore.core.regions import Rect
from pixelcore.media.film import ticks_between_frames

_WIDE_PICTURE = 1000
_STREAMED_VIEW = 480, 300


def register(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "record a scene, a Tiled map or a saved world as an animation or a video"
    parser = subparsers.add_parser("run", help=summary, description=summary)
    add = parser.add_argument
    add("scene", metavar="SCENE", help="a name from `pixelcore scenes`, a .pxw file or a .tmx map")
    add("-o", "--output", required=True, metavar="FILE", help="a .gif, .png, .apng, .webp or .mp4")
    add("--seconds", type=float, default=12, metavar="N", help="of the world's time (default: 12)")
    add("--fps", type=float, default=30, metavar="N", help="frames a second (default: 30)")
    add("--scale", type=int, metavar="N", help="size of a cell (default: 2, or 1 if it is large)")
    add("--seed", type=int, default=0, metavar="N", help="of a scene or a map (default: 0)")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    world = world_named(arguments.scene, seed=arguments.seed)
    if world.path:
        # A copy has no path, so no autosave can change the file.
        world = world.copy()
    rect = _framing(world)
    scale = arguments.scale
    if scale is None:
        scale = 2 if 2 * max(rect.width, rect.height) <= _WIDE_PICTURE else 1
    seconds, fps, title = arguments.seconds, arguments.fps, arguments.scene
    path = pictures.record(
        world, arguments.output, seconds=seconds, fps=fps, title=title, rect=rect, scale=scale
    ).path
    frames = len(ticks_between_frames(seconds, fps))
    print(f"wrote {path} ({frames} frames, {path.stat().st_size / 1e6:.1f} MB)")


def _framing(world: World) -> Rect:
    """All of a bounded world, and the middle of a streamed one."""
    window = world.window
    if not Inspector(world).is_endless:
        return window
    width, height = min(_STREAMED_VIEW[0], window.width), min(_STREAMED_VIEW[1], window.height)
    x, y = window.x + (window.width - width) // 2, window.y + (window.height - height) // 2
    return Rect(x, y, width, height)
