"""What the toolbox asks of a tool. A tool overrides only what it needs."""

from typing import ClassVar

from pixelcore.viewer.drawing import TEXT, Picture, Shape, faded, ring
from pixelcore.viewer.mode import Control
from pixelcore.viewer.panel import Section
from pixelcore.viewer.sandbox import Sandbox
from pixelcore.viewer.tools.brush import Brush

OUTLINE = faded(TEXT, 150)


class Tool:
    """A gesture is `press`, then `drag` and `hold`, and last `release` or else `cancel`."""

    label: ClassVar[str]
    key: ClassVar[str]
    hint: ClassVar[str]

    def __init__(self, sandbox: Sandbox, brush: Brush) -> None:
        self._sandbox, self._brush = sandbox, brush
        self._camera, self._stage = sandbox.camera, sandbox.stage

    def press(self) -> None: ...

    def drag(self) -> None:
        """The pointer has moved."""

    def hold(self, *, time_passes: bool) -> None:
        """Once a frame."""

    def release(self) -> None: ...

    def cancel(self) -> None:
        """Also comes to every tool when the world has gone back in time or been replaced."""

    def press_right(self) -> bool:
        """Says whether it had a use for the right button, which otherwise erases."""
        return False

    def before_tick(self, *, chosen: bool) -> None:
        """Comes to every tool."""

    def note(self) -> str:
        """What the panel says of it."""
        return self.hint

    def controls(self) -> list[Control]:
        return []

    def sections(self) -> list[Section]:
        return []

    def shapes(self) -> list[Shape]:
        return []

    def _ring(self, radius: float) -> list[Shape]:
        """Round the pointer. `radius` is in cells."""
        if not self._stage.pointed_at:
            return []
        middle = self._camera.on_screen(*self._camera.pointed)
        return [ring(*middle, radius * self._camera.zoom, self._stage.scale, OUTLINE)]

    def _ghost(self, picture: Picture) -> list[Shape]:
        """What a click would place at the pointer, with a pixel for each cell."""
        if not self._stage.pointed_at:
            return []
        (x, y), zoom = self._camera.on_screen(*self._camera.pointed), self._camera.zoom
        return [picture.at(x - picture.width * zoom / 2, y - picture.height * zoom / 2, zoom, 0.55)]
