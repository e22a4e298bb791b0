"""Lettering, drawn by Pillow at the screen's own resolution."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pixelcore.viewer.drawing import FAINT, PANEL, TEXT, Colour, Picture, faded

Row = tuple[str, str, Colour]

SIZE = 12
_MOST_LINES = 8
# Pillow's own font has few letters beyond ASCII, which users' materials may need.
_SYSTEM_FONTS = ("segoeui.ttf", "Helvetica.ttc", "DejaVuSans.ttf", "NotoSans-Regular.ttf")


@cache
def _font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    for name in _SYSTEM_FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, pixels, layout_engine=ImageFont.Layout.BASIC)
    return ImageFont.load_default(pixels)


@lru_cache(maxsize=1024)
def _lettering(text: str, pixels: int, room: float) -> Image.Image:
    """A mask of one line, cut short to fit."""
    font = _font(pixels)
    if font.getlength(text) > room:
        while text and font.getlength(text + "…") > room:
            text = text[: len(text) * 19 // 20]
        text += "…"
    mask = Image.new("L", (round(font.getlength(text)) + 2, pixels * 3 // 2))
    ImageDraw.Draw(mask).text((0, mask.height // 2), text, 255, font, anchor="lm")
    return mask


def wrapped(words: str, pixels: float, room: float, most: int) -> list[str]:
    """At most so many lines. The last takes all that is left, and is cut when it is written."""
    font, lines = _font(round(pixels)), [""]
    for word in words.split():
        longer = f"{lines[-1]} {word}".lstrip()
        if lines[-1] and len(lines) < most and font.getlength(longer) > room:
            lines.append(word)
        else:
            lines[-1] = longer
    return lines


def write(
    image: Image.Image,
    text: str,
    x: float,
    middle: float,
    pixels: float,
    colour: Colour = TEXT,
    *,
    room: float = 4000,
    align: float = 0,
) -> None:
    """`align` is the share of the line that lies left of `x`."""
    mask = _lettering(text, round(pixels), room)
    image.paste(colour, (round(x - align * mask.width), round(middle - mask.height / 2)), mask)


@lru_cache(maxsize=64)
def label(text: str, scale: float, colour: Colour = TEXT, room: float = 4000) -> Picture:
    mask = np.asarray(_lettering(text, round(SIZE * scale), room))
    rgba = np.full((*mask.shape, 4), colour, np.uint8)
    rgba[..., 3] = mask
    return Picture(rgba)


@lru_cache(maxsize=16)
def bubble(words: str, scale: float, room: float, edge: Colour) -> Picture:
    """A message in a frame no wider than `room`."""
    pixels, line, pad = round(SIZE * scale), 17 * scale, 10 * scale
    room -= 2 * pad
    lines = wrapped(words, pixels, room, _MOST_LINES)
    width = max(_lettering(each, pixels, room).width for each in lines)
    image = _plate(width + 2 * pad, len(lines) * line + pad, scale, edge)
    for number, each in enumerate(lines):
        write(image, each, pad, pad / 2 + (number + 0.5) * line, pixels, room=room)
    return Picture(np.array(image))


@lru_cache(maxsize=8)
def card(columns: Sequence[Sequence[Row]], scale: float) -> Picture:
    """Columns of rows, each with a term in its own colour and what is said of it."""
    pixels, line, gap = round(SIZE * scale), 19 * scale, 16 * scale

    def width(text: str) -> int:
        return _lettering(text, pixels, 4000).width

    terms = [max((width(term) for term, said, _ in rows if said), default=0) for rows in columns]
    widths = [
        max(indent + gap + width(said) if said else width(term) for term, said, _ in rows)
        for indent, rows in zip(terms, columns, strict=True)
    ]
    size = sum(widths) + 2 * gap * len(columns), max(map(len, columns)) * line + 1.4 * gap
    image = _plate(*size, scale, faded(FAINT, 140))
    x = gap
    for rows, indent, column_width in zip(columns, terms, widths, strict=True):
        for number, (term, said, colour) in enumerate(rows):
            middle = 0.7 * gap + (number + 0.5) * line
            write(image, term, x, middle, pixels, colour)
            write(image, said, x + indent + gap, middle, pixels)
        x += column_width + 2 * gap
    return Picture(np.array(image))


def _plate(width: float, height: float, scale: float, edge: Colour) -> Image.Image:
    image = Image.new("RGBA", (round(width), round(height)))
    frame = (0, 0, image.width - 1, image.height - 1)
    ImageDraw.Draw(image).rounded_rectangle(frame, 6 * scale, faded(PANEL, 248), edge, round(scale))
    return image
