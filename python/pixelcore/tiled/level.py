"""From a map's file to a world."""

import warnings
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from pixelcore.api.world import World
from pixelcore.core import checks
from pixelcore.core.materials import Material
from pixelcore.core.materials.library import checked_materials
from pixelcore.errors import BadValueError
from pixelcore.tiled import documents
from pixelcore.tiled.documents import within
from pixelcore.tiled.layers import Layer, layers_in
from pixelcore.tiled.objects import LevelObject, read_objects, with_bodies
from pixelcore.tiled.templates import Templates
from pixelcore.tiled.terrain import Terrain
from pixelcore.tiled.tilesets import Numbering, Shelf


@dataclass(frozen=True)
class Level:
    """A new world, and all the objects of its map in the file's order."""

    world: World
    objects: list[LevelObject]


def load(
    path: checks.PathLike, *, material: str | Material = "stone", **world_options: Any
) -> Level:
    """Reads an orthogonal map, a pixel to a cell. The options are those of `World`.

    Visible tile layers become terrain in their own colours, and tile objects become bodies. They
    are of `material`, unless a property of that name on an object, tile or layer says otherwise.
    """
    file = checks.path("path", path)
    checks.keywords(World, world_options, ("width", "height"))
    materials = checked_materials("materials", world_options.pop("materials", None))
    default = materials[material]
    failure = f"cannot load {file}"
    with within(failure):
        root = documents.read(file, "map")
        if (orientation := root.get("orientation", "orthogonal")) != "orthogonal":
            raise BadValueError(f"it is {orientation}, and only orthogonal maps can be loaded")
        layers = list(layers_in(Layer(root, default.name)))
        terrain, shelf = Terrain(root, layers), Shelf()
        numbering = Numbering(root, file.parent, shelf)
        tiles = terrain.tiles(numbering)
        found = read_objects(layers, Templates(file.parent, numbering, shelf), terrain.bounds)
    width, height = int(terrain.bounds.width), int(terrain.bounds.height)
    world = World(width, height, materials=materials, **world_options)
    with ExitStack() as on_error:
        on_error.callback(world.close)
        with within(failure):
            terrain.stamp_into(world, tiles)
            objects, left_out = with_bodies(world, found)
        for message in left_out:
            warnings.warn(f"{file}: {message}", stacklevel=2)
        on_error.pop_all()
    return Level(world, objects)
