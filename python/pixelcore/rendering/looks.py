"""How a user wants a picture to look, and the checks of that."""

from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from pixelcore.core import checks
from pixelcore.errors import BadTypeError, BadValueError
from pixelcore.media.images import ImageSource, read_rgba

MAX_LIGHTS = 4096
MAX_RADIUS = 4096
DAYLIGHT = 255

Color: TypeAlias = str | tuple[int, ...]
Background: TypeAlias = Color | ImageSource | None

_TRANSPARENT = "transparent"


@dataclass(frozen=True, slots=True)
class Light:
    """A point that lights a picture, and fades to nothing `radius` cells away."""

    x: float
    y: float
    radius: float
    color: Color = "#ffffff"

    def __post_init__(self) -> None:
        for name in ("x", "y"):
            object.__setattr__(self, name, checks.coordinate(f"Light {name}", getattr(self, name)))
        radius = checks.number("Light radius", self.radius, 0, MAX_RADIUS)
        object.__setattr__(self, "radius", radius)
        *channels, alpha = _channels("Light color", self.color)
        if alpha != 255:
            raise BadValueError(
                f"Light color has no alpha, so for a dim light give a dark colour,"
                f" not {checks.shown(self.color)}"
            )
        object.__setattr__(self, "color", "#" + bytes(channels).hex())


class Looks(NamedTuple):
    """`background` has 3 or 4 channels. A colour is a single pixel, and None is the sky."""

    background: NDArray[np.uint8] | None = None
    ambient: int = DAYLIGHT
    lights: tuple[Light, ...] = ()

    @property
    def is_lit(self) -> bool:
        """Whether it takes any working out of light."""
        return self.ambient < DAYLIGHT or bool(self.lights)


def checked_looks(background: Any, ambient: Any, lights: Any, width: int, height: int) -> Looks:
    level = round(checks.number("ambient", ambient, 0, 1) * DAYLIGHT)
    return Looks(_background(background, width, height), level, _lights(lights))


def _lights(lights: Any) -> tuple[Light, ...]:
    if not checks.is_many(lights):
        raise BadTypeError(f"lights must be a list of Light, not {checks.shown(lights)}")
    listed = tuple(islice(lights, MAX_LIGHTS + 1))
    if len(listed) > MAX_LIGHTS:
        raise BadValueError(f"lights holds more than the limit of {MAX_LIGHTS:,}")
    for number, light in enumerate(listed):
        if not isinstance(light, Light):
            raise BadTypeError(f"lights[{number}] must be a Light, not {checks.shown(light)}")
    return listed


def _background(value: Any, width: int, height: int) -> NDArray[np.uint8] | None:
    if value is None:
        return None
    if isinstance(value, str) and value.strip().casefold() == _TRANSPARENT:
        return np.zeros((1, 1, 4), np.uint8)
    if _is_colour(value):
        return np.array([[_channels("background", value)]], np.uint8)
    if (
        isinstance(value, np.ndarray)
        and value.dtype == np.uint8
        and value.shape[2:] in ((3,), (4,))
    ):
        image = np.ascontiguousarray(value)
    else:
        image = read_rgba(value, name="background")
    if image.shape[:2] != (height, width):
        raise BadValueError(
            f"background is {image.shape[1]}×{image.shape[0]}, and must be the size of the picture,"
            f" {width}×{height}"
        )
    return image


def _is_colour(value: Any) -> bool:
    """Text that is no colour is taken for a file's name only if it has a suffix or a folder."""
    if isinstance(value, str):
        return bool(_parsed(value)) or not set(value) & set("./\\")
    if isinstance(value, np.ndarray):
        return value.ndim == 1
    return isinstance(value, tuple | list) and all(np.isscalar(item) for item in value)


def _parsed(text: str) -> tuple[int, ...] | None:
    try:
        return ImageColor.getrgb(text.strip())
    except ValueError:
        return None


def _channels(name: str, value: Any) -> list[int]:
    """Red, green, blue and alpha."""
    wanted = (
        f'{name} must be a colour such as "#8b5a2b" or (139, 90, 43), not {checks.shown(value)}'
    )
    if not isinstance(value, str | tuple | list | np.ndarray):
        raise BadTypeError(wanted)
    try:
        given = _parsed(value) if isinstance(value, str) else value
        channels = [checks.integer(name, channel, 0, 255) for channel in given]  # type: ignore[union-attr]
    except (TypeError, ValueError):
        raise BadValueError(wanted) from None
    if len(channels) not in (3, 4):
        raise BadValueError(wanted)
    return [*channels, 255][:4]
