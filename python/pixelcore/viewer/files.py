"""Screenshots and recordings. A name that is chosen here never replaces a file."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import Full, Queue

from pixelcore.core.regions import Rect
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.media import writing
from pixelcore.media.frames import Frame
from pixelcore.rendering.painter import enlarged

_FPS = 30
_WAITING_FRAMES = 120
_GIF_SIDE = 1000


def unused_path(name: str, suffix: str) -> Path:
    names = (f"{name}-{number}" if number > 1 else name for number in count(1))
    return next(path for stem in names if not (path := Path(stem + suffix)).exists())


def screenshot(name: str, picture: Frame) -> Path:
    path = unused_path(name, ".png")
    writing.write_picture(path, picture)
    return path


class Recorder:
    """Films the world's time, forward or back. Another thread does the compressing."""

    def __init__(
        self, name: str, photograph: Callable[[Rect], Frame], view: Rect, zoom: float
    ) -> None:
        self._photograph = photograph
        self.path = writing.check(unused_path(name, ".gif"))
        self._size = view.width, view.height
        scale = max(int(min(zoom, _GIF_SIDE // max(self._size))), 1)
        self._tick: int | None = None
        self._frames: Queue[Frame | None] = Queue(_WAITING_FRAMES)
        frames = (enlarged(frame, scale) for frame in _until_none(self._frames))
        pool = ThreadPoolExecutor(1)
        self._writing = pool.submit(writing.write_animation, self.path, frames, fps=_FPS)
        pool.shutdown(wait=False)

    @property
    def failed(self) -> bool:
        return self._writing.done()

    def capture(self, tick: int, view: Rect) -> None:
        """The frame keeps its first size, and follows the middle of the view."""
        if self._tick is None or abs(tick - self._tick) >= TICKS_PER_SECOND // _FPS:
            self._tick = tick
            width, height = self._size
            x, y = view.x + (view.width - width) // 2, view.y + (view.height - height) // 2
            self._send(self._photograph(Rect(x, y, width, height)))

    def finish(self) -> None:
        """Waits for the file, and raises whatever went wrong with it."""
        self._send(None)
        self._writing.result()

    def _send(self, frame: Frame | None) -> None:
        while not self.failed:
            with suppress(Full):
                return self._frames.put(frame, timeout=0.1)


def _until_none(frames: Queue[Frame | None]) -> Iterator[Frame]:
    while (frame := frames.get()) is not None:
        yield frame
