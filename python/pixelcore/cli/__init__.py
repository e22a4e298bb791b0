"""The `pixelcore` command. Each subcommand is a module whose `register` adds its parser."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from types import ModuleType
from typing import NoReturn

from pixelcore.cli import diorama, info, run, scenes, view
from pixelcore.errors import PixelcoreError

__all__ = ["main"]

_SUBCOMMANDS: list[ModuleType] = [view, run, scenes, diorama, info]
_FAILED, _MISUSED, _INTERRUPTED = 1, 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(_MISUSED, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command line, and gives its exit status."""
    parser = _Parser(
        prog="pixelcore", description="A falling-sand engine in which every pixel is simulated."
    )
    parser.add_argument(
        "--version", action="version", version=f"pixelcore {version('pixelcore-engine')}"
    )
    parser.set_defaults(run=lambda _: parser.print_help())
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for subcommand in _SUBCOMMANDS:
        subcommand.register(subparsers)
    options = parser.parse_args(arguments)
    try:
        options.run(options)
    except PixelcoreError as error:
        print("pixelcore:", *str(error).splitlines(), file=sys.stderr)
        return _FAILED
    except KeyboardInterrupt:
        print("pixelcore: interrupted", file=sys.stderr)
        return _INTERRUPTED
    return 0
