"""The module paths that released pickles and programs name, and where their contents are now."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

_PACKAGE = "pixelcore"

# An old module or class, and its present home. A package's old modules are listed one by one.
ALIASES = {
    "world": "api.world",
    "handles": "api.handles",
    "handles.body": "api.handles.body",
    "handles.emitter": "api.handles.emitter",
    "handles.hand": "api.handles.hand",
    "handles.store": "api.handles.store",
    "handles.event": "api.events",
    "handles.hit": "api.rays",
    "handles.views": "api.views",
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
    "diorama._chunks": "diorama.chunks",
    "diorama._diorama": "diorama.diorama",
    "diorama._ground": "diorama.ground",
    "diorama._mesh": "diorama.mesh",
    "diorama._palette": "diorama.palette",
    "diorama._picture": "diorama.picture",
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
        home = import_module(f"{_PACKAGE}.{ALIASES[module.__name__.partition('.')[2]]}")
        names = {name: value for name, value in vars(home).items() if not name.startswith("__")}
        vars(module).update(names)


def install() -> None:
    # First, since a checkout may still hold the old folders, with nothing but bytecode in them.
    sys.meta_path.insert(0, _Aliases())


def old_module(name: str) -> ModuleType:
    """For `pixelcore.materials` and the like, which needed no import of their own."""
    if name not in ALIASES:
        raise AttributeError(f"module {_PACKAGE!r} has no attribute {name!r}")
    return import_module(f"{_PACKAGE}.{name}")
