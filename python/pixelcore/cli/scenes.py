"""`pixelcore scenes`: lists the built-in scenes."""

import argparse

from pixelcore import scenes


def register(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "list the built-in scenes"
    subparsers.add_parser("scenes", help=summary, description=summary).set_defaults(run=_run)


def _run(_: argparse.Namespace) -> None:
    width = max(map(len, scenes.NAMES))
    for name in scenes.NAMES:
        print(f"{name:{width}}  {scenes.summary(name)}")
