"""Draws the plot of a collapsing column in docs/fluids.md. It needs tests/ on Python's path."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fluid_rig import COLUMN_FRONTS, COLUMN_TIMES, column_fronts


def draw_plot(times, curves):
    """It is drawn at twice its size, which smooths the lines."""
    image = Image.new("RGB", (1280, 840), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(26)

    def at(moment, front):
        return 110 + moment * 170, 740 - front * 62

    def label(place, text, anchor):
        draw.text(place, text, "#222222", font, anchor)

    measured = list(zip(COLUMN_TIMES, COLUMN_FRONTS, strict=True))
    draw.polygon(
        [at(t, 1.2 * z) for t, z in measured] + [at(t, 0.8 * z) for t, z in measured[::-1]],
        "#e8e8e8",
    )
    draw.line([at(0, 11), at(0, 0), at(6.5, 0)], "#222222", 2)
    for moment in range(7):
        label(at(moment, -0.15), str(moment), "mt")
    for front in range(0, 11, 2):
        label(at(-0.08, front), str(front), "rm")
    label(at(3.25, -0.85), "time, in units of sqrt(a / 2g)", "mt")
    label(at(-0.3, 11.2), "front, in widths a of the column", "lb")
    for row, (name, (colour, fronts)) in enumerate(curves.items()):
        draw.line([at(*point) for point in zip(times, fronts, strict=True)], colour, 5, "curve")
        draw.line([at(0.3, 9.4 - 0.7 * row), at(0.6, 9.4 - 0.7 * row)], colour, 5)
        label(at(0.7, 9.4 - 0.7 * row), name, "lm")
    for x, y in [at(*point) for point in (*measured, (0.45, 10.1))]:
        draw.ellipse((x - 9, y - 9, x + 9, y + 9), "#222222")
    label(at(0.7, 10.1), "Martin and Moyce (1952), and 20% each way", "lm")
    return image.reduce(2)


if __name__ == "__main__":
    times = np.linspace(0, 6.5, 66)
    curves = {
        "dynamic, 64 wide": ("#1f5fbf", column_fronts(64, times)),
        "dynamic, 32 wide": ("#6fb3e8", column_fronts(32, times)),
        "simple, 64 wide": ("#d9822b", column_fronts(64, times, fluids="simple")),
    }
    draw_plot(times, curves).save(Path(__file__).with_name("collapsing_column.png"), optimize=True)
