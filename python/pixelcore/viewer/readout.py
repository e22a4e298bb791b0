"""What the status bar says of the cell under the pointer."""

import math

from pixelcore.api.world import World
from pixelcore.core.regions import Rect
from pixelcore.viewer.materials.describing import spoken

_HEADINGS = ("right", "down-right", "down", "down-left", "left", "up-left", "up", "up-right")


def readout(world: World, cell: Rect) -> str:
    material = world.materials[world.read(cell).item()]
    across, down = world.flow(cell)[0, 0].tolist()
    flow = "no flow"
    if speed := round(math.hypot(across, down)):
        heading = round(math.atan2(down, across) / math.tau * len(_HEADINGS)) % len(_HEADINGS)
        flow = f"{speed} cells/s {_HEADINGS[heading]}"
    parts = (
        spoken(material.name),
        f"{round(world.temperature(cell).item()):,} °C",
        flow,
        "charged" if world.charged(cell).item() else "no charge",
        f"({cell.x}, {cell.y})",
    )
    return "   ".join(parts)
