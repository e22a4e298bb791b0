"""Keeps states and arguments in memory, compressed.

These pickles never leave the process that made them. Files use storage/trees.py.
"""

import io
import pickle
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import lz4.block
import numpy as np
import xxhash
from numpy.typing import NDArray

BAND_BYTES = 1 << 16
# What Python needs to hold a band, apart from its bytes.
_BAND_OVERHEAD = 300
# It saves a third of LZ4's time, for a tenth more bytes.
_ACCELERATION = 16


def packed(value: Any) -> bytes:
    data: bytes = lz4.block.compress(pickle.dumps(value, protocol=5))
    return data


def unpacked(data: bytes) -> Any:
    return pickle.loads(lz4.block.decompress(data))


@dataclass
class _Tally:
    size: int = 0


class Counted:
    """Some bytes that are in a tally for as long as this lives."""

    def __init__(self, size: int, tally: _Tally) -> None:
        self._size, self._tally = size, tally
        tally.size += size

    def __del__(self) -> None:
        self._tally.size -= self._size


class _Band(Counted):
    """A piece of a packed state."""

    def __init__(self, data: bytes, tally: _Tally) -> None:
        super().__init__(len(data) + _BAND_OVERHEAD, tally)
        self.data = data

    def unpacked(self) -> bytes:
        raw: bytes = lz4.block.decompress(self.data)
        return raw


@dataclass(frozen=True)
class PackedState:
    skeleton: _Band
    bands: list[_Band]

    def unpacked(self) -> Any:
        buffers = (band.unpacked() for band in self.bands)
        return pickle.loads(self.skeleton.unpacked(), buffers=buffers)


class Shelf:
    """Packs states so that all of them share the bands in which they do not differ."""

    def __init__(self) -> None:
        self._tally = _Tally()
        self._bands: WeakValueDictionary[bytes, _Band] = WeakValueDictionary()

    def pack(self, state: Any) -> PackedState:
        bands: list[_Band] = []
        file = io.BytesIO()
        _BandPickler(
            file, 5, buffer_callback=lambda rows: bands.append(self.band(rows.raw()))
        ).dump(state)
        return PackedState(self.band(file.getbuffer()), bands)

    def count(self, size: int) -> Counted:
        """Counts what is kept with a packed state, and is not packed."""
        return Counted(size, self._tally)

    def size(self) -> int:
        """The bytes of all bands that a packed state still uses."""
        return self._tally.size

    def band(self, raw: bytes | memoryview) -> _Band:
        digest = xxhash.xxh3_128_digest(raw)
        band = self._bands.get(digest)
        if band is None:
            data = lz4.block.compress(raw, mode="fast", acceleration=_ACCELERATION)
            band = self._bands[digest] = _Band(data, self._tally)
        return band


class _BandPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return NotImplemented
        if value.nbytes < BAND_BYTES:
            return _small_array, (value.dtype, value.shape, value.tobytes())
        step = max(1, BAND_BYTES * len(value) // value.nbytes)
        bands = [
            pickle.PickleBuffer(value[row : row + step].copy().reshape(-1).view(np.uint8).data)
            for row in range(0, len(value), step)
        ]
        return _big_array, (value.dtype, value.shape, bands)


def _small_array(dtype: np.dtype[Any], shape: tuple[int, ...], data: bytes) -> NDArray[Any]:
    return np.frombuffer(bytearray(data), dtype).reshape(shape)


def _big_array(dtype: np.dtype[Any], shape: tuple[int, ...], bands: list[bytes]) -> NDArray[Any]:
    return np.frombuffer(bytearray().join(bands), dtype).reshape(shape)
