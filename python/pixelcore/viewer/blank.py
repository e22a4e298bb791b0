"""Blank canvases, and the page of the panel that starts one."""

import re
from collections.abc import Callable
from functools import partial

from pixelcore.api.world import World
from pixelcore.core import checks
from pixelcore.core.materials import Materials
from pixelcore.errors import BadValueError
from pixelcore.viewer.field import Field
from pixelcore.viewer.mode import Stage
from pixelcore.viewer.panel import Button, Section, choices, note
from pixelcore.viewer.time import HISTORY

NAME = "blank"
SIZE = 352, 224
_SIZES = ((176, 112), SIZE, (528, 336), (1056, 672))


def canvas(
    size: tuple[int, int], materials: Materials | None, seed: int = 0, *, collapse: bool = True
) -> World:
    materials = materials or Materials.extended()
    return World(
        *size, seed=seed, materials=materials, fluids="dynamic", collapse=collapse, history=HISTORY
    )


def read_size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*([0-9]{1,9})\s*[x×*, ]\s*([0-9]{1,9})\s*", text.lower())):
        raise BadValueError(f"a size is written as 640x360, not {checks.shown(text)}")
    width, height = (
        checks.integer("width", int(match[1]), 1),
        checks.integer("height", int(match[2]), 1),
    )
    checks.area("the canvas", width, height)
    return width, height


class SizePage:
    """`start` is given the size that the user has chosen."""

    def __init__(self, stage: Stage, start: Callable[[tuple[int, int]], None]) -> None:
        self._stage, self._start = stage, start
        self.collapse = True
        self._field = Field("Type one, such as 640x360", lambda: start(read_size(self._field.text)))

    def sections(self) -> list[Section]:
        sizes = [Button("{} × {}".format(*size), partial(self._start, size)) for size in _SIZES]
        focus, is_typing = partial(self._stage.start_typing, self._field), self._stage.field
        field = self._field.button(focus, is_typing is self._field, "Enter starts it")
        about = "It has every material, and water and air that flow. Sizes are in cells."
        falling = choices(
            self,
            "collapse",
            (
                "Falls",
                True,
                "A piece that is cut off from the edges and from bedrock becomes a body",
            ),
            ("Stays put", False, "Only the Loosen tool makes a body of what is painted"),
        )
        return [
            Section("Terrain that is cut loose", 2, falling),
            Section("A blank canvas", 2, sizes, 30),
            Section("Any size", 1, [field], 26),
            note(about),
        ]
