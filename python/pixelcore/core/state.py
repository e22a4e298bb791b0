"""State as plain data.

Plain state is a tree of dicts with string keys, lists, NumPy arrays, numbers, strings and None.
Snapshots, pickles, saves, checksums and rewinds all start from it, so none can miss a field.
"""

import struct
from typing import Any

import numpy as np
import xxhash

State = dict[str, Any]
# Of plain state and of the file format. A new part, field, column or plane needs no new version.
VERSION = 2


def detached(value: Any) -> Any:
    """A copy that later ticks cannot change."""
    if isinstance(value, dict):
        return {key: detached(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [detached(item) for item in value]
    return value.copy() if isinstance(value, np.ndarray) else value


def checksum(state: State) -> str:
    digest = xxhash.xxh3_128()
    _feed(digest, state)
    return digest.hexdigest()


def _feed(digest: xxhash.xxh3_128, value: Any) -> None:
    """Each value goes in with its kind and length, so that different trees give different bytes."""
    if isinstance(value, np.ndarray):
        digest.update(f"a{value.dtype.itemsize}{value.shape}".encode())
        digest.update(np.ascontiguousarray(value).reshape(-1).view(np.uint8).data)
    elif isinstance(value, dict):
        digest.update(b"d%d" % len(value))
        for key in sorted(value):
            _feed(digest, key)
            _feed(digest, value[key])
    elif isinstance(value, list | tuple):
        digest.update(b"l%d" % len(value))
        for item in value:
            _feed(digest, item)
    elif isinstance(value, float):
        digest.update(b"f" + struct.pack("<d", value))
    elif value is None or isinstance(value, int | str):
        digest.update(f"{value!a};".encode())
    else:
        raise AssertionError(f"state must be plain data, not {type(value).__name__}")
