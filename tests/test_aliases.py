"""The module paths of the release still import, and give the same classes."""

from importlib import import_module

import pytest

import pixelcore as pc
from pixelcore import diorama
from pixelcore.aliases import ALIASES

# Where the release defined or gathered each public class.
RELEASED = {
    "world": [pc.World],
    "handles.body": [pc.Body],
    "handles.emitter": [pc.Emitter],
    "handles.event": [pc.Event],
    "handles.hand": [pc.Hand],
    "handles.hit": [pc.Hit],
    "handles.store": [pc.Store],
    "history.record": [pc.Moment],
    "history.snapshot": [pc.Snapshot],
    "materials": [pc.Material, pc.Materials],
    "materials.library": [pc.Materials],
    "materials.material": [pc.Material],
    "regions": [pc.Circle, pc.Line, pc.Rect],
    "rendering.film": [pc.Recording],
    "resources": [pc.Lot],
    "diorama._diorama": [diorama.Diorama],
    "diorama._mesh": [diorama.Mesh],
}


@pytest.mark.parametrize("path", sorted({*RELEASED, *(old for old in ALIASES if ":" not in old)}))
def test_a_released_module_imports_and_gives_its_public_classes(path):
    module = import_module(f"pixelcore.{path}")
    for public in RELEASED.get(path, []):
        assert getattr(module, public.__name__) is public


@pytest.mark.parametrize("old", [old for old in ALIASES if ":" in old])
def test_a_renamed_class_or_attribute_is_found_by_its_released_name(old):
    path, _, inner = old.partition(":")
    name, _, attribute = inner.partition(".")
    found = getattr(import_module(f"pixelcore.{path}"), name)
    if attribute:
        instance = object.__new__(found)
        instance.__setstate__({attribute: 7})
        assert vars(instance) == {ALIASES[old]: 7}
    else:
        assert found.__name__ == ALIASES[old]


def test_a_path_that_was_never_released_is_not_made_up():
    with pytest.raises(ModuleNotFoundError):
        import_module("pixelcore.materials.nothing")
    assert pc.materials.Materials is pc.Materials and not hasattr(pc, "nothing")
