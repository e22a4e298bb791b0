"""The world on the stage, with all that the tools share."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pixelcore.api.inspector import Inspector
from pixelcore.api.world import World
from pixelcore.core.regions import Rect
from pixelcore.errors import FileError
from pixelcore.viewer import files
from pixelcore.viewer.camera import Camera
from pixelcore.viewer.mode import Stage
from pixelcore.viewer.past import Past, UndoStep

# The viewer's settings lie under this key of `World.data`, so saves and rewinds hold them.
_SETTINGS = "pixelcore.viewer"


class Sandbox:
    """A reload or an undo can replace `world`, so nobody keeps it or a handle on it for long."""

    def __init__(self, stage: Stage, world: World) -> None:
        self.stage, self._past = stage, Past(world)
        self.inspector = Inspector(world)
        self.camera = Camera(stage, world.window, self.inspector.is_endless)
        self.path: Path | None = world.path
        self.edited = False
        # Only the world that last saved can tell if another program has saved to the file since.
        # After a reload of materials, the time of the file's last change has to tell that.
        self._last_saver, self._saved_at = world, _time_of(self.path)
        self._was_refused = False

    @property
    def world(self) -> World:
        return self._past.world

    @property
    def view(self) -> Rect:
        return self.camera.visible(self.world.window)

    @property
    def pointed_cell(self) -> Rect | None:
        """None where the pointer is off the world."""
        (x, y), window = map(math.floor, self.camera.pointed), self.world.window
        inside = 0 <= x - window.x < window.width and 0 <= y - window.y < window.height
        return Rect(x, y, 1, 1) if inside and self.stage.pointed_at else None

    @property
    def settings(self) -> dict[str, Any]:
        stored = self.world.data.get(_SETTINGS)
        return dict(stored) if isinstance(stored, dict) else {}

    def change_settings(self, **changes: object) -> None:
        """A setting that is false is not stored."""
        self._store_settings(self.settings | changes)

    @contextmanager
    def editing(self) -> Iterator[World]:
        """Starts one step of undo, unless the edit is refused."""
        world, camera = self.world, self.camera
        step = UndoStep(world, world.moment, self.settings, (camera.x, camera.y))
        yield world
        self._past.remember(step)
        self.edited = True

    def begin_edit(self) -> None:
        """The same for an edit that is still to come."""
        with self.editing():
            pass

    def undo(self) -> None:
        window, step = self.world.window, self._past.undo()
        self._store_settings(step.settings)
        if self.world.window != window:
            self.camera.x, self.camera.y = step.camera
        self.inspector, self.edited = Inspector(self.world), True

    def rewind(self, ticks: int) -> None:
        self._past.rewind(ticks)
        self.inspector = Inspector(self.world)

    def go_on_in(self, successor: World) -> None:
        holds_file = self.inspector.is_endless and self.world.path
        self._past.go_on_in(successor)
        self.inspector = Inspector(successor)
        if holds_file:
            # An endless world keeps its file until it is closed, and the new one must autosave.
            self._past.forget_earlier_worlds()
            successor.save(self.path)
            self._last_saver = successor

    def save(self, name: str) -> None:
        """If its own file is refused twice running, it makes a new one, so no work is stranded."""
        world = self.world
        if not (self.path and self._save_to(self.path)):
            world.save(files.unused_path(name, ".pxw"))
        self.path, self.edited, self._was_refused = world.path, False, False
        self._last_saver, self._saved_at = world, _time_of(self.path)

    def _save_to(self, path: Path) -> bool:
        world = self.world
        try:
            if world is self._last_saver and world.path:
                world.save()
            elif self.inspector.is_endless or _time_of(path) in (self._saved_at, None):
                world.save(path)
            else:
                raise FileError(f"cannot write {path}: another program has saved to it")
        except FileError as error:
            if self._was_refused:
                return False
            self._was_refused = True
            raise FileError(f"{error}. Save again to make a new file") from error
        return True

    def _store_settings(self, settings: dict[str, Any]) -> None:
        if kept := {name: value for name, value in settings.items() if value}:
            self.world.data[_SETTINGS] = kept
        else:
            self.world.data.pop(_SETTINGS, None)


def _time_of(path: Path | None) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns if path else None
    return None
