"""The twin of cpp/rendering."""

from pixelcore.reference.rendering.composing import compose
from pixelcore.reference.rendering.drawing import draw
from pixelcore.reference.rendering.medium import survey
from pixelcore.reference.rendering.shining import shine, workspace_size

__all__ = ["compose", "draw", "shine", "survey", "workspace_size"]
