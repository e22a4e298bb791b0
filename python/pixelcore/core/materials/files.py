"""Reads a materials file, however an editor saved it."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from pixelcore.errors import DamagedFileError, FileError, MissingFileError

MAX_FILE_BYTES = 4 * 2**20

# TOML wants quotes around a name such as the one in [materials.gelée], and people leave them out.
_BARE_NAME = re.compile(r"^([ \t]*\[materials\.)([^\s\].\"'\\]+)\]", re.IGNORECASE | re.MULTILINE)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise MissingFileError(f"the materials file {path} does not exist") from None
    except OSError as error:
        raise FileError(f"cannot read the materials file {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise DamagedFileError(f"{path} is over the limit of 4 MiB for a materials file")
    try:
        # TOML starts with an ASCII character, as JSON does, so the same detection serves.
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DamagedFileError(
            f"{path}, line {line}: not UTF-8 or UTF-16 text; save the file as UTF-8"
        ) from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        return tomllib.loads(_BARE_NAME.sub(r'\1"\2"]', text))
    except (ValueError, RecursionError) as error:
        raise DamagedFileError(f"{path} is not valid TOML: {error}") from None
