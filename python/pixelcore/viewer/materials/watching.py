"""Follows a user's materials file as it is edited."""

from pathlib import Path

from pixelcore.core.materials import Materials
from pixelcore.core.materials.files import MAX_FILE_BYTES
from pixelcore.errors import PixelcoreError

_SECONDS_BETWEEN_LOOKS = 0.25


class MaterialsFile:
    """`materials` is the extended set under the last version of the file that had no mistake."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen = self._loaded = self._version()
        self.materials = self._load()
        self.mistake = ""
        self._until_look = _SECONDS_BETWEEN_LOOKS

    def watch(self, seconds: float) -> None:
        """A version is loaded once it has been seen twice, so not while it is being written."""
        self._until_look -= seconds
        if self._until_look > 0:
            return
        self._until_look = _SECONDS_BETWEEN_LOOKS
        before, self._seen = self._seen, self._version()
        if self._seen == before != self._loaded:
            self._loaded = self._seen
            try:
                self.materials, self.mistake = self._load(), ""
            except PixelcoreError as error:
                self.mistake = str(error)

    def _load(self) -> Materials:
        return Materials.load(self.path, base=Materials.extended())

    def _version(self) -> tuple[int, bytes] | None:
        """It is opened by name each time, since many editors save by replacing the file.

        The time alone would not do, since some file systems count it in whole seconds.
        """
        try:
            with self.path.open("rb") as file:
                return self.path.stat().st_mtime_ns, file.read(MAX_FILE_BYTES + 1)
        except OSError:
            return None
