"""Draws the worlds of a task."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from pixelcore.core.units import TICKS_PER_SECOND
from pixelcore.gym.episodes import Episodes
from pixelcore.gym.task import Task

_SCALE, _LINE = 6, 2


def metadata_of(task: Task | type[Task]) -> dict[str, Any]:
    fps = max(round(TICKS_PER_SECOND / max(task.ticks, 1)), 1)
    return {"render_modes": ["rgb_array"], "render_fps": fps}


def picture_of(episodes: Episodes, index: int) -> NDArray[np.uint8]:
    """RGB, with the task's outlines."""
    episodes.require_started()
    image = Image.fromarray(episodes.worlds.world(index).render(scale=_SCALE)).convert("RGB")
    pen = ImageDraw.Draw(image)
    for rect, colour in episodes.task.outlines(episodes.state[[index]]):
        x, y, width, height = (np.reshape(rect, 4) * _SCALE).tolist()
        if min(width, height) >= 1:
            pen.rectangle((x, y, x + width - 1, y + height - 1), outline=colour, width=_LINE)
    return np.array(image)
