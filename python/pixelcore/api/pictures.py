"""Pictures and recordings of a world."""

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from pixelcore.core import checks
from pixelcore.core.grid import blocks
from pixelcore.core.regions import Rect
from pixelcore.errors import BadTypeError, BadValueError
from pixelcore.media import writing
from pixelcore.media.film import Recording, ticks_between_frames, with_progress
from pixelcore.media.frames import Frame
from pixelcore.rendering.looks import checked_looks
from pixelcore.runtime.session import Session


class Subject(Protocol):
    """A `World`. Going through its methods lets a subclass change what is recorded."""

    def render(self, rect: Rect | None = None, *, scale: int = 1) -> Frame: ...

    def step(self, ticks: int = 1) -> object: ...


def render(
    session: Session, rect: Any, scale: Any, background: Any, ambient: Any, lights: Any, out: Any
) -> Frame:
    scale = checks.integer("scale", scale, 1, checks.MAX_SIDE)
    with session as sim:
        x, y, width, height = blocks.whole_cells("rect", rect, sim.grid)
        width, height = width * scale, height * scale
        checks.area("the picture", width, height)
        looks = checked_looks(background, ambient, lights, width, height)
        picture = _picture(out, (height, width, 4))
        sim.renderer.render(picture, x, y, scale, looks)
        return picture


def _picture(out: Any, shape: tuple[int, int, int]) -> Frame:
    if out is None:
        return np.empty(shape, np.uint8)
    if not isinstance(out, np.ndarray) or out.dtype != np.uint8:
        found = f"an array of {out.dtype}" if isinstance(out, np.ndarray) else checks.shown(out)
        raise BadTypeError(f"out must be a NumPy array of uint8, not {found}")
    if out.shape != shape:
        raise BadValueError(f"out must have the picture's shape, {shape}, not {out.shape}")
    if not out.flags.writeable:
        raise BadValueError("out is read-only")
    return out


def recorded_looks(
    session: Session, rect: Any, scale: Any, background: Any, ambient: Any, lights: Any
) -> dict[str, Any]:
    """The arguments of `render` for each frame, with any file or iterator read only once.

    A look at its default is left out, since the `render` of a subclass may not take it.
    """
    scale = checks.integer("scale", scale, 1, checks.MAX_SIDE)
    with session as sim:
        _, _, width, height = blocks.whole_cells("rect", rect, sim.grid)
    looks = checked_looks(background, ambient, lights, width * scale, height * scale)
    chosen: dict[str, Any] = {"rect": rect, "scale": scale}
    if looks.background is not None:
        is_colour = looks.background.shape[:2] == (1, 1)
        chosen["background"] = looks.background[0, 0] if is_colour else looks.background
    if looks.is_lit:
        chosen |= {"ambient": ambient, "lights": looks.lights}
    return chosen


def record(
    world: Subject, path: Any, *, seconds: Any, fps: Any, title: str | None = None, **looks: Any
) -> Recording:
    """`looks` are the arguments of `render`. `title` is that of `with_progress`."""
    gaps = ticks_between_frames(seconds, fps)
    target = writing.check(path, fps=fps)

    def frames() -> Iterator[Frame]:
        for ticks in bar:
            yield world.render(**looks)
            world.step(ticks)

    with with_progress(gaps, title) as bar:
        writing.write_animation(target, frames(), fps=fps)
    return Recording(target)
