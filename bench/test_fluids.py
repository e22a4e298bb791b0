"""Dynamic fluids beside simple ones, and beside the laboratory."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from workloads import time_ticks

import pixelcore as pc
from fluid_rig import COLUMN_FRONTS, COLUMN_TIMES, column_fronts, dynamic

PLOT = Path(__file__).parents[1] / "docs/images/collapsing_column.png"
KINDS = ("simple", "dynamic")


def dam_break(fluids):
    world = dynamic(960, 540, fluids=fluids)
    world.fill(pc.Rect(0, 100, 320, 440), "water")
    return world


def lake(fluids, drips=0):
    world = dynamic(2048, 512, fluids=fluids)
    world.fill(pc.Rect(0, 200, 2048, 312), "water")
    if drips:
        world.emit(pc.Rect(300, 100, 2, 1), "water", rate=drips)
    world.step(100)
    return world


@pytest.mark.parametrize("fluids", KINDS)
@pytest.mark.parametrize(
    ("work", "make"),
    [
        ("a dam break, 960×540", dam_break),
        ("a lake at rest, 2048×512", lake),
        ("a tap dripping into that lake", lambda fluids: lake(fluids, drips=30)),
    ],
)
def test_tick(benchmark, work, make, fluids):
    time_ticks(benchmark, f"tick: {work}", fluids, lambda: make(fluids))


def test_a_collapsing_column_beside_martin_and_moyce(benchmark):
    """It draws the manual's plot."""
    times = np.linspace(0, 6.5, 66)
    curves = {
        "dynamic, 64 wide": ("#1f5fbf", column_fronts(64, times)),
        "dynamic, 32 wide": ("#6fb3e8", column_fronts(32, times)),
        "simple, 64 wide": ("#d9822b", column_fronts(64, times, fluids="simple")),
    }
    draw_plot(times, curves).save(PLOT, optimize=True)
    benchmark.group = "a column 64 wide collapses"
    shares = benchmark.pedantic(column_fronts, (64,)) / COLUMN_FRONTS
    benchmark.extra_info.update(
        side="dynamic", front_over_measured=f"{shares.min():.2f} to {shares.max():.2f}"
    )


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
