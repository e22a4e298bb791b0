"""A level drawn as a PNG, with materials of its own: slime eats through its barrel into lava.

Writes level.gif in the current folder.
"""

from pathlib import Path

import pixelcore as pc

HERE = Path(__file__).parent
LEGEND = {"#606060": "stone", "#8b5a2b": "wood", "#00ff00": "slime", "#ff0000": "lava"}

world = pc.World(160, 90, materials=pc.Materials.load(HERE / "materials.toml"))
world.stamp(HERE / "level.png", legend=LEGEND)
world.record("level.gif", seconds=8, scale=3)
print(world.census())
