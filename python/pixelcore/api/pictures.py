"""Pictures and recordings of a world."""

from collections.abc import Iterator
from typing import Any, Protocol

from pixelcore.core import checks
from pixelcore.core.grid import blocks
from pixelcore.core.regions import Rect
from pixelcore.media import writing
from pixelcore.media.film import Recording, ticks_between_frames, with_progress
from pixelcore.media.frames import Frame
from pixelcore.rendering.painter import enlarged
from pixelcore.runtime.session import Session


class Subject(Protocol):
    """A `World`. Going through its methods lets a subclass change what is recorded."""

    def render(self, rect: Rect | None = None, *, scale: int = 1) -> Frame: ...

    def step(self, ticks: int = 1) -> object: ...


def render(session: Session, rect: Any, scale: Any) -> Frame:
    scale = checks.integer("scale", scale, 1, checks.MAX_SIDE)
    with session as sim:
        x, y, width, height = blocks.whole_cells("rect", rect, sim.grid)
        checks.area("the picture", width * scale, height * scale)
        return enlarged(sim.painter.picture(x, y, width, height), scale)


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
