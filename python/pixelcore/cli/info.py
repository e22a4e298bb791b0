"""`pixelcore info`: checks a saved world, and says what it holds."""

import argparse

from pixelcore.core import checks
from pixelcore.core.materials import Materials
from pixelcore.runtime.storage.header import USERS_GENERATOR
from pixelcore.runtime.storage.saving import resolved
from pixelcore.runtime.summary import summarize


def register(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "check a saved world, and say what it holds"
    parser = subparsers.add_parser("info", help=summary, description=summary)
    parser.add_argument("file", metavar="FILE", help="a saved world (.pxw)")
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    path = resolved(checks.path("FILE", options.file))
    world = summarize(path)
    header, window = world.header, world.window
    custom = [
        material.name for material in world.materials if material.name not in Materials.default()
    ]
    lines = {
        "format": f"version {world.version}, {path.stat().st_size:,} bytes, all checksums good",
        "world": _kind(header.generator),
        "window": f"{header.width}x{header.height} at ({window.x:.0f}, {window.y:.0f})",
        "tick": world.tick,
        "seed": header.seed,
        "physics": header.physics or "none",
        "chunks": f"{world.chunks_inside} in the window, {world.chunks_outside} outside",
        "materials": f"{len(world.materials)}" + (f", with {', '.join(custom)}" if custom else ""),
    }
    for name, value in lines.items():
        print(f"{name:<10} {value}")


def _kind(generator: int | None) -> str:
    if generator is None:
        return "bounded"
    if generator == USERS_GENERATOR:
        return "streamed, with the user's own generator"
    return f"streamed, with version {generator} of the built-in generator"
