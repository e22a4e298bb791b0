"""The module paths that released pickles and programs name, and where their contents are now."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_PACKAGE = "pixelcore"

# An old "module" and its present home, or an old "module:Class" or "module:Class.attribute" and its
# present name there. A package's old modules are listed one by one.
ALIASES = {
    "world": "api.world",
    "handles": "api.handles",
    "handles.body": "api.handles.body",
    "handles.emitter": "api.handles.emitter",
    "handles.hand": "api.handles.hand",
    "handles.store": "api.handles.store",
    "handles.event": "api.events",
    "handles.hit": "api.rays",
    "handles.views": "api.looking",
    "origins": "runtime.origins",
    "history": "runtime.history",
    "history.record": "runtime.history.record",
    "history.snapshot": "runtime.history.snapshot",
    "storage": "runtime.storage",
    "storage.blobs": "runtime.storage.blobs",
    "storage.database": "runtime.storage.database",
    "streaming": "runtime.streaming",
    "streaming.generators": "runtime.streaming.generators",
    "rendering.film": "media.film",
    "materials": "core.materials",
    "materials.library": "core.materials.library",
    "materials.material": "core.materials.material",
    "regions": "core.regions",
    "resources": "core.resources",
    "settings": "core.settings",
    "diorama._camera": "diorama.camera",
    "diorama._chunks": "diorama.pillars",
    "diorama._chunks:Chunks": "PatchCache",
    "diorama._diorama": "diorama.diorama",
    "diorama._diorama:Diorama._chunks": "_patch_cache",
    "diorama._diorama:Diorama._ground": "_geology",
    "diorama._ground": "diorama.geology",
    "diorama._ground:Ground": "Geology",
    "diorama._mesh": "diorama.mesh",
    "diorama._mesh:Mesh._chunk_faces": "_pillar_faces",
    "diorama._mesh:Mesh._chunk_levels": "_pillar_levels",
    "diorama._mesh:Mesh._ground": "_geology",
    "diorama._mesh:Mesh._kinds": "_roles",
    "diorama._palette": "diorama.deposits",
    "diorama._palette:Kind": "Deposit",
    "diorama._picture": "diorama.shot",
    "diorama._picture:Picture": "Shot",
    "diorama._volume": "diorama.volume",
}


class _Aliases(MetaPathFinder, Loader):
    """Makes a module for an old path when it is first imported, so unused ones cost nothing."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, inner = name.partition(".")
        if package == _PACKAGE and inner in ALIASES:
            return ModuleSpec(name, self, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.partition(".")[2]
        home = import_module(f"{_PACKAGE}.{ALIASES[old]}")
        names = {name: value for name, value in vars(home).items() if not name.startswith("__")}
        for name, present in _under(f"{old}:").items():
            if "." not in name:
                names[name] = names[present]
        vars(module).update(names)


def _under(prefix: str) -> dict[str, str]:
    return {old.removeprefix(prefix): new for old, new in ALIASES.items() if old.startswith(prefix)}


def set_state(owner: type, instance: object, state: dict[str, Any]) -> None:
    """The `__setstate__` of a class that has kept its name and renamed some attributes."""
    renamed = {
        old.rpartition(".")[2]: new for old, new in ALIASES.items() if f":{owner.__name__}." in old
    }
    vars(instance).update({renamed.get(name, name): value for name, value in state.items()})


def install() -> None:
    # First, since a checkout may still hold the old folders, with nothing but bytecode in them.
    sys.meta_path.insert(0, _Aliases())


def old_module(name: str) -> ModuleType:
    """For `pixelcore.materials` and the like, which needed no import of their own."""
    if name not in ALIASES:
        raise AttributeError(f"module {_PACKAGE!r} has no attribute {name!r}")
    return import_module(f"{_PACKAGE}.{name}")
