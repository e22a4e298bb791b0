"""Keeps the sandbox in a file's materials. A world's set is fixed, so a reload makes a new one."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from pixelcore.api.world import World
from pixelcore.core.materials import Materials
from pixelcore.errors import FileError, PixelcoreError, UnknownNameError
from pixelcore.viewer.materials.describing import spoken
from pixelcore.viewer.materials.watching import MaterialsFile
from pixelcore.viewer.sandbox import Sandbox

_SECONDS_BETWEEN_COUNTS = 1.0


class Reloader:
    def __init__(self, sandbox: Sandbox, file: MaterialsFile) -> None:
        self._sandbox, self._file = sandbox, file
        self._tried: tuple[World, Materials] | None = None
        self._refusal = ""
        # While the world holds a material that the file lacks, the seconds until it is counted
        # again, since the user may have erased it.
        self._until_count: float | None = None

    @property
    def problem(self) -> str:
        """Why the world is not in the file's materials, if it is not."""
        cause = self._file.mistake.removeprefix(f"{self._file.path}: ") or self._refusal
        # A list of every material or key would cover the stage.
        cause = re.sub(r";? Allowed: .{80,}", "", cause)
        return cause and f"{self._file.path.name} is not applied, and nothing is lost: {cause}"

    def update(self, seconds: float) -> None:
        """Going back past a reload brings an older world, which is brought up to date as well."""
        if self._until_count is not None:
            self._until_count -= seconds
            if self._until_count <= 0:
                self._tried = None
        if self._tried != (self._sandbox.world, self._file.materials):
            self._refusal, self._until_count = "", None
            try:
                self._apply()
            except PixelcoreError as error:
                self._refusal = str(error)
            self._tried = self._sandbox.world, self._file.materials

    def _apply(self) -> None:
        world = self._sandbox.world
        # The ids are kept as they are, since a cloner remembers a material by its id.
        materials = self._file.materials._numbered_like(world.materials)
        if materials == world.materials:
            return
        removed = {each.name for each in world.materials if each.name not in materials}
        if in_use := removed and sorted(removed & world.census().keys()):
            names = ", ".join(map(spoken, in_use))
            self._refusal = f"the world still holds {names}. Put that back in the file, or erase it"
            self._until_count = _SECONDS_BETWEEN_COUNTS
            return
        try:
            successor = _successor(world, materials, self._sandbox.inspector.history)
        except UnknownNameError:
            names = " or ".join(map(spoken, sorted(removed)))
            self._refusal = f"an emitter or a far part of the world has {names}. Put that back"
            return
        self._sandbox.go_on_in(successor)
        self._sandbox.stage.say(f"Applied {self._file.path.name}")


def _successor(world: World, materials: Materials, history: int) -> World:
    """It goes by way of a save, which holds every part and matches materials by name."""
    try:
        folder = TemporaryDirectory(prefix="pixelcore-")
    except OSError as error:
        raise FileError(f"cannot make a temporary folder: {error.strerror}") from None
    with folder:
        path = Path(folder.name, "world.pxw")
        world.save_copy(path)
        return World.open_copy(path, materials=materials, history=history)
