"""Decodes which tile lies where in a layer, never unpacking more than the layer has room for."""

import base64
import zlib
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
import zstandard
from numpy.typing import NDArray

from pixelcore.core import checks
from pixelcore.errors import DamagedFileError

_GID = np.dtype("<u4")
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


class Placed(NamedTuple):
    """One entry for each place of a layer that has a tile."""

    columns: NDArray[np.int64]
    rows: NDArray[np.int64]
    gids: NDArray[np.int64]


class _Block(NamedTuple):
    """One piece of a layer's data, and its box in tiles."""

    node: Element
    x: int
    y: int
    width: int
    height: int


def places_in(layer: Element) -> int:
    """How many places the layer says that it has, with a tile or without."""
    return sum(block.width * block.height for block in _blocks(layer))


def placed_in(layer: Element) -> Placed:
    data, found = layer.find("data"), [np.zeros((3, 0), np.int64)]
    for node, x, y, width, height in _blocks(layer):
        assert data is not None
        gids = _decoded(node, data.get("encoding"), data.get("compression"), width * height)
        if len(gids) != width * height:
            amount = "many" if len(gids) > width * height else "few"
            raise DamagedFileError(f"it has too {amount} tiles for its size of {width}×{height}")
        rows, columns = np.nonzero(gids.reshape(height, width))
        found.append(np.stack([columns + x, rows + y, gids[gids != 0]]))
    return Placed(*np.concatenate(found, axis=1))


def _blocks(layer: Element) -> list[_Block]:
    """A layer is one block, but in an infinite map it has one for each chunk."""

    def block(content: Element, node: Element) -> _Block:
        """`node` is the element that states the box."""
        x, y = checks.point("its place", [int(node.get(key, 0)) for key in "xy"])
        width, height = (checks.integer(k, int(node.attrib[k]), 0) for k in ("width", "height"))
        return _Block(content, int(x), int(y), width, height)

    if chunks := layer.findall("data/chunk"):
        return [block(chunk, chunk) for chunk in chunks]
    data = layer.find("data")
    is_empty = data is None or not (len(data) or (data.text or "").strip())
    return [] if data is None or is_empty else [block(data, layer)]


def _decoded(
    node: Element, encoding: str | None, compression: str | None, count: int
) -> NDArray[np.uint32]:
    if not encoding:
        return np.array([int(tile.get("gid", 0)) for tile in node.iterfind("tile")], _GID)
    text = node.text or ""
    if checks.choice("encoding", encoding, ("csv", "base64")) == "csv":
        return np.array(text.split(","), _GID)
    data = base64.b64decode(text)
    if compression:
        # Room for one gid more shows whether there are too many.
        data = _unpacked(data, compression, (count + 1) * _GID.itemsize)
    return np.frombuffer(data, _GID, len(data) // _GID.itemsize)


def _unpacked(data: bytes, compression: str, most: int) -> bytes:
    try:
        if checks.choice("compression", compression, ("zlib", "gzip", "zstd")) == "zstd":
            return zstandard.ZstdDecompressor().stream_reader(data).read(most)
        return zlib.decompressobj(_ZLIB_OR_GZIP).decompress(data, most)
    except (zlib.error, zstandard.ZstdError) as error:
        raise DamagedFileError(f"its tiles cannot be unpacked ({error})") from error
