"""Does the main job of each extra, in an installation that has them all."""

import json
from pathlib import Path

import gymnasium
import numpy as np
from PIL import Image

import pixelcore as pc
from pixelcore import tiled

world = pc.World(64, 64, physics="box2d2")
crate = world.spawn(np.ones((8, 8), bool), (32, 8))
world.record("fall.mp4", seconds=1)
assert crate.position[1] > 55 and Path("fall.mp4").stat().st_size

envs = gymnasium.make_vec("pixelcore/PushSand-v0", 4)
envs.reset(seed=0)
assert envs.step(envs.action_space.sample())[1].shape == (4,)

Image.new("RGB", (8, 8), "grey").save("tile.png")
size = {"tilewidth": 8, "tileheight": 8}
tiles = size | {
    "firstgid": 1,
    "name": "rock",
    "image": "tile.png",
    "imagewidth": 8,
    "imageheight": 8,
}
layer = {"type": "tilelayer", "name": "ground", "width": 2, "height": 1, "data": [0, 1]}
level = size | {"orientation": "orthogonal", "width": 2, "height": 1}
Path("level.tmj").write_text(json.dumps(level | {"tilesets": [tiles], "layers": [layer]}))
assert tiled.load("level.tmj").world.census() == {"stone": 64}
