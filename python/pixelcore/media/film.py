"""Spaces a recording's frames over a world's ticks, and shows pictures in notebooks."""

import base64
import io
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from pixelcore.core import checks
from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.media.frames import Frame

if TYPE_CHECKING:
    from tqdm import tqdm

_MAX_SECONDS = 86_400
_NOTEBOOK_SIDE = 800
# A recording that is done sooner than this shows no progress.
_QUIET_SECONDS = 1.0


@dataclass(frozen=True)
class Recording:
    """An animation or a video on disk. It can be used as a path, and it plays in a notebook."""

    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    def _repr_html_(self) -> str:
        kind = self.path.suffix.lower()[1:]
        data = base64.b64encode(self.path.read_bytes()).decode()
        if kind == "mp4":
            # A browser starts a video by itself only if it is muted.
            source = f"data:video/mp4;base64,{data}"
            return f'<video src="{source}" controls autoplay loop muted playsinline></video>'
        return f'<img src="data:image/{kind};base64,{data}" style="image-rendering: pixelated">'


def ticks_between_frames(seconds: float, fps: float) -> list[int]:
    """How far to step after each frame, so that rounding never adds up."""
    seconds = checks.number("seconds", seconds, 1 / TICKS_PER_SECOND, _MAX_SECONDS)
    fps = checks.number("fps", fps, 0.01, TICKS_PER_SECOND)
    starts = [round(n * TICKS_PER_SECOND / fps) for n in range(max(round(seconds * fps), 1))]
    ends = [*starts[1:], round(seconds * TICKS_PER_SECOND)]
    return [end - start for start, end in zip(starts, ends, strict=True)]


def with_progress(gaps: list[int], title: str | None) -> "tqdm[int]":
    """Counts frames on standard error: at once with a title, or else later, on a terminal."""
    from tqdm import tqdm  # It is slow to import, and most programs never record.

    if title:
        return tqdm(gaps, title, leave=False, unit=" frames", delay=0.05)
    return tqdm(gaps, "recording", leave=False, unit=" frames", delay=_QUIET_SECONDS, disable=None)


def notebook_png(picture: Frame) -> bytes:
    """A small picture is enlarged by a whole factor, and a large one is reduced."""
    image = Image.fromarray(picture)
    side = max(image.size)
    if side > 2 * _NOTEBOOK_SIDE:
        image = image.reduce(-(-side // (2 * _NOTEBOOK_SIDE)))
    elif (scale := min(_NOTEBOOK_SIDE // side, 8)) > 1:
        image = image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST)
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
