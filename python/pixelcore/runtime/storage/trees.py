"""A state tree as bytes: the length of a JSON text, the text, then the bytes of each array.

Every JSON array starts with a word that says what it stands for, so no key or text of a user's can
be mistaken for anything else. Decoding builds nothing but plain data.
"""

import json
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.errors import DamageError

_NUMBERS = {
    code: np.dtype(f"<{code}")
    for code in ("b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8")
}
_MAX_DEPTH = 32


def encode(tree: Any) -> bytes:
    arrays: list[bytes] = []

    def described(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: described(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return ["list", *map(described, value)]
        if isinstance(value, np.ndarray):
            arrays.append(value.tobytes())
            return ["array", _described_type(value.dtype), value.shape]
        return value

    text = json.dumps(described(tree), separators=(",", ":")).encode()
    return b"".join((len(text).to_bytes(4, "little"), text, *arrays))


def decode(name: str, raw: bytes) -> Any:
    position = 4 + int.from_bytes(raw[:4], "little")

    def built(value: Any, depth: int) -> Any:
        nonlocal position
        if depth > _MAX_DEPTH:
            raise ValueError("it is nested too deeply")
        match value:
            case dict():
                return {key: built(item, depth + 1) for key, item in value.items()}
            case ["list", *items]:
                return [built(item, depth + 1) for item in items]
            case ["array", kind, list(shape)]:
                array = _array(raw, position, _built_type(kind), shape)
                position += array.nbytes
                return array
            case list():
                raise ValueError("it holds a value of an unknown kind")
        return value

    try:
        tree = built(json.loads(raw[4:position].decode()), 0)
        if position != len(raw):
            raise ValueError("its length is wrong")
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise DamageError(f"{name} is malformed: {error}") from None
    return tree


def _described_type(dtype: np.dtype[Any]) -> Any:
    if dtype.fields is None:
        return f"{dtype.kind}{dtype.itemsize}"
    fields = [
        [name, _described_type(field[0].base), field[0].shape, field[1]]
        for name, field in dtype.fields.items()
    ]
    return {"size": dtype.itemsize, "fields": fields}


def _built_type(kind: Any) -> np.dtype[Any]:
    if isinstance(kind, str):
        return _NUMBERS[kind]
    names, codes, shapes, offsets = zip(*kind["fields"], strict=True)
    formats = [(_NUMBERS[code], tuple(shape)) for code, shape in zip(codes, shapes, strict=True)]
    layout: Any = {"names": names, "formats": formats, "offsets": offsets, "itemsize": kind["size"]}
    dtype: np.dtype[Any] = np.dtype(layout)
    return dtype


def _array(raw: bytes, start: int, dtype: np.dtype[Any], shape: list[Any]) -> NDArray[Any]:
    if len(shape) > 8 or not all(type(side) is int and 0 <= side < 2**31 for side in shape):
        raise ValueError("an array has an impossible shape")
    end = start + math.prod(shape) * dtype.itemsize
    if end > len(raw) or not dtype.itemsize:
        raise ValueError("an array claims more bytes than there are")
    array = np.frombuffer(bytearray(memoryview(raw)[start:end]), dtype).reshape(shape)
    for part in [array[field] for field in dtype.names] if dtype.names else [array]:
        if part.dtype.kind == "b" and part.view(np.uint8).max(initial=0) > 1:
            raise ValueError("a flag is neither true nor false")
    return array
