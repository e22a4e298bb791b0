"""The choices that several tools share."""

from functools import partial

from pixelcore.core.materials import Material, Materials
from pixelcore.viewer.panel import Button, Section, choices
from pixelcore.viewer.steps import following, stepped

# Each shape that can be painted or erased, and how.
SHAPES = {
    "brush": "Drag to draw freehand",
    "line": "Drag from end to end. Shift keeps it level, upright or diagonal",
    "box": "Drag from corner to corner. Shift makes it hollow",
    "fill": "Click to fill all of one material that is joined up",
}
_FIRST_MATERIAL = "sand"
_SIZES = (1, 2, 3, 5, 8, 12, 18, 26, 40, 64)


class Brush:
    def __init__(self) -> None:
        self.material, self.size, self.shape = _FIRST_MATERIAL, 8, "brush"
        # Whether paint goes only where there is air or another gas.
        self.spares = False

    def material_in(self, materials: Materials) -> Material:
        """The choice outlasts a reload or a rewind that takes its material away for a while."""
        return materials[self.material if self.material in materials else _FIRST_MATERIAL]

    def resize(self, steps: int) -> None:
        self.size = stepped(_SIZES, self.size, steps)

    def next_shape(self) -> None:
        self.shape = following(SHAPES, self.shape)

    def toggle_sparing(self) -> None:
        self.spares = not self.spares

    def shape_section(self) -> Section:
        options = ((shape.title(), shape, f"B: {hint}") for shape, hint in SHAPES.items())
        buttons = choices(self, "shape", *options)
        return Section("", len(buttons), buttons, fixed=True)

    def size_section(self, *, can_spare: bool = False) -> Section:
        buttons = [
            Button("-", partial(self.resize, -1), hint="[ or Ctrl+wheel: a smaller brush"),
            Button(f"{self.size} wide", span=2, centred=True),
            Button("+", partial(self.resize, 1), hint="] or Ctrl+wheel: a larger brush"),
        ]
        if can_spare:
            hint = "K: keep what is there, and paint only over air and other gases"
            buttons.append(
                Button("Only on air", self.toggle_sparing, self.spares, hint=hint, span=4)
            )
        return Section("", 8, buttons, fixed=True)
