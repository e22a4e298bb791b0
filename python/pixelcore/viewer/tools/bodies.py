"""The tools that make bodies: of a ready-made sprite, or of a shape that was painted."""

from functools import cache, partial

import numpy as np

from pixelcore import scenes
from pixelcore.api.loosening import LARGEST_BODY, loosen
from pixelcore.core.regions import Rect
from pixelcore.errors import BadValueError
from pixelcore.media.images import read_rgba
from pixelcore.scenes.placing import sprite_path
from pixelcore.viewer.drawing import TEXT, Picture, Shape
from pixelcore.viewer.panel import Button, Section, choices
from pixelcore.viewer.tools.patches import Mask, Patch, patch_at
from pixelcore.viewer.tools.tool import Tool

# The highlight on a shape is found again after this many ticks, in case it burns or grows.
_TICKS_PER_LOOK = 15


class PlaceBody(Tool):
    label, key, hint = "Body", "7", "Click to place a body, or drop a PNG on the window"
    _sprite = "crate"

    def press(self) -> None:
        with self._sandbox.editing() as world:
            scenes.place(world, self._sprite, self._camera.pointed)

    def sections(self) -> list[Section]:
        bodies = [
            Button(
                name,
                partial(setattr, self, "_sprite", name),
                name == self._sprite,
                _picture(name),
                f"Made of {material}",
            )
            for name, material in scenes.SPRITES.items()
        ]
        return [Section("Bodies", 2, bodies, 36)]

    def shapes(self) -> list[Shape]:
        return self._ghost(_picture(self._sprite))


class Loosen(Tool):
    label, key = "Loosen", "o"
    hint = "Click a shape that is painted in solids, and it becomes a body"
    _takes_all = True
    _looked_at: object = None
    _highlight: tuple[Rect, Picture] | None = None

    def press(self) -> None:
        rect, mask = self._pointed_shape()
        with self._sandbox.editing() as world:
            loosen(world, int(rect.x), int(rect.y), mask)
        self._stage.say(f"{np.count_nonzero(mask):,} cells are now a body")

    def cancel(self) -> None:
        self._looked_at = None

    def sections(self) -> list[Section]:
        buttons = choices(
            self,
            "_takes_all",
            ("All solids", True, "With every solid that touches it, unless that is the ground"),
            ("One material", False, "Only what is of the material under the pointer"),
        )
        return [Section("The shape takes", 2, buttons)]

    def shapes(self) -> list[Shape]:
        world = self._sandbox.world
        subject = self._sandbox.pointed_cell, world.tick // _TICKS_PER_LOOK, len(world.poses().id)
        if subject != self._looked_at:
            self._looked_at = subject
            try:
                rect, mask = self._pointed_shape()
                self._highlight = rect, Picture(np.multiply.outer(mask, TEXT).astype(np.uint8))
            except BadValueError:
                self._highlight = None
        if not self._highlight:
            return self._ring(1)
        rect, picture = self._highlight
        return [picture.at(*self._camera.on_screen(rect.x, rect.y), self._camera.zoom, 0.45)]

    def _pointed_shape(self) -> Patch:
        world, inspector = self._sandbox.world, self._sandbox.inspector
        cell, window = self._sandbox.pointed_cell, world.window
        if not cell or not inspector.terrain(cell).item():
            is_body = cell and inspector.shows_bodies(cell).item()
            raise BadValueError("That is a body already" if is_body else "Click on a painted solid")

        def is_alike(rect: Rect) -> Mask:
            alike: Mask = world.read(rect) == world.read(cell)
            return alike & inspector.terrain(rect)

        whole = patch_at(cell, inspector.terrain, window, LARGEST_BODY) if self._takes_all else None
        if whole and whole.rect.width < window.width:
            return whole
        if patch := patch_at(cell, is_alike, window, LARGEST_BODY):
            return patch
        raise BadValueError(f"This shape is too large: a body may have {LARGEST_BODY} cells a side")


@cache
def _picture(name: str) -> Picture:
    return Picture(read_rgba(sprite_path(name)))
