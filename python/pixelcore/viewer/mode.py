"""What the window asks of whatever is on its stage: a world, or a diorama."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from pixelcore.errors import BadValueError
from pixelcore.viewer.drawing import Area, Shape
from pixelcore.viewer.field import Field
from pixelcore.viewer.panel import Button, Section

LEFT, MIDDLE, RIGHT = "left", "middle", "right"
DIRECTION_KEYS = {
    "left": ("arrow_left", "a"),
    "right": ("arrow_right", "d"),
    "up": ("arrow_up", "w"),
    "down": ("arrow_down", "s"),
}
_NOTICE_SECONDS = 4


class Control(NamedTuple):
    """A line of the help sheet, and what each of its keys does when it is pressed."""

    shown: str
    meaning: str
    actions: Mapping[str, Callable[[], object]] = MappingProxyType({})


@dataclass
class Stage:
    """The part of the window that shows the world, and the state of the user's hands."""

    area: Area
    scale: float
    pointer: tuple[float, float]
    held: set[str]  # keys and mouse buttons
    notice: str = ""
    notice_seconds: float = 0
    field: Field | None = None  # The one that has the keyboard.

    @property
    def pointed_at(self) -> bool:
        return self.area.holds(*self.pointer)

    @property
    def direction(self) -> tuple[int, int]:
        """Of the keys that are held: -1, 0 or 1, to the right and down."""
        left, right, up, down = (not self.held.isdisjoint(keys) for keys in DIRECTION_KEYS.values())
        return right - left, down - up

    def start_typing(self, field: Field) -> None:
        self.field = field
        self.held &= {LEFT, MIDDLE, RIGHT}

    def say(self, notice: str) -> None:
        self.notice, self.notice_seconds = notice, _NOTICE_SECONDS


class Mode(ABC):
    def __init__(self, stage: Stage, name: str) -> None:
        self.stage, self.name = stage, name

    @abstractmethod
    def controls(self) -> dict[str, list[Control]]:
        """By the heading that they have on the help sheet."""

    @abstractmethod
    def toolbar(self) -> list[Button]: ...

    @abstractmethod
    def sections(self) -> list[Section]: ...

    @abstractmethod
    def overlay_sections(self) -> list[Section]: ...

    @abstractmethod
    def status(self) -> tuple[str, str]:
        """The left and the right of the status bar."""

    @abstractmethod
    def press(self, button: str) -> None: ...

    @abstractmethod
    def release(self, button: str) -> None: ...

    @abstractmethod
    def move(self, dx: float, dy: float) -> None: ...

    @abstractmethod
    def scroll(self, clicks: int) -> None: ...

    @abstractmethod
    def advance(self, seconds: float) -> None: ...

    @abstractmethod
    def shapes(self) -> list[Shape]: ...

    @abstractmethod
    def save(self) -> None: ...

    @property
    def unsaved_work(self) -> str:
        """What the user is told before leaving, if that would lose some of their work."""
        return ""

    @property
    def problem(self) -> str:
        """A message that stays until its cause is mended."""
        return ""

    def escape(self) -> bool:
        """Says whether it had a use for Esc."""
        return False

    def drop(self, path: Path) -> None:
        raise BadValueError(f"{path.name} can be dropped only on a 2D world")

    def finish(self) -> None:  # noqa: B027 (most modes have nothing to finish)
        """Called before it leaves the stage."""
