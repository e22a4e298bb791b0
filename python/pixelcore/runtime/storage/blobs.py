"""A record as a file holds it: compressed, with a digest of its name and its bytes."""

from typing import NamedTuple

import lz4.block
import xxhash

from pixelcore.errors import DamageError, FileError

MAX_RECORD_BYTES = 900 * 2**20
DIGESTS = 2**63
_BEST_LZ4_RATIO = 255


class Blob(NamedTuple):
    digest: int
    data: bytes


def digest_of(name: str, raw: bytes) -> int:
    """The name is part of it, so a record under a wrong name is noticed too."""
    return xxhash.xxh3_64_intdigest(raw, xxhash.xxh3_64_intdigest(name.encode())) % DIGESTS


def pack(name: str, raw: bytes) -> Blob:
    if len(raw) > MAX_RECORD_BYTES:
        raise FileError(f"{name} takes {len(raw):,} bytes; the limit is {MAX_RECORD_BYTES:,}")
    return Blob(digest_of(name, raw), lz4.block.compress(raw))


def unpack(name: str, blob: Blob, limit: int = MAX_RECORD_BYTES) -> bytes:
    if not isinstance(blob.data, bytes):
        raise DamageError(f"{name} holds no data")
    size = int.from_bytes(blob.data[:4], "little")
    if size > min(limit, _BEST_LZ4_RATIO * len(blob.data)):
        raise DamageError(f"{name} claims a size of {size:,} bytes, which it cannot have")
    try:
        raw: bytes = lz4.block.decompress(blob.data)
    except (lz4.block.LZ4BlockError, ValueError):
        raise DamageError(f"{name} cannot be unpacked") from None
    if digest_of(name, raw) != blob.digest:
        raise DamageError(f"{name} fails its checksum")
    return raw
