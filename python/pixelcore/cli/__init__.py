"""The `pixelcore` command. Each subcommand is a module whose `register` adds its parser."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from types import ModuleType
from typing import NoReturn

from pixelcore.cli import diorama, info, run, scenes, view
from pixelcore.errors import PixelcoreError

__all__ = ["main"]

_SUBCOMMANDS: list[ModuleType] = [view, run, scenes, diorama, info]
_FAILED, _MISUSED, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141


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
    try:
        try:
            options = parser.parse_args(arguments)
            options.run(options)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # Its reader has gone, as after `| head`. Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except PixelcoreError as error:
        print("pixelcore:", *str(error).splitlines(), file=sys.stderr)
        return _FAILED
    except KeyboardInterrupt:
        print("pixelcore: interrupted", file=sys.stderr)
        return _INTERRUPTED
    return 0
