"""Records the calls that worlds make to the kernels, in the form that the driver reads."""

import io
import re
import struct
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from operator import attrgetter
from unittest import mock

import numpy as np

from pixelcore import _native
from pixelcore.core.grid.body_cells import BodyCells

PLANES = "material", "look", "rank", "motion", "heat", "charge", "tiles"
GAS = 3


@dataclass
class Call:
    """Arrays by name: the arguments before the call, and as the extension left them."""

    world: str
    kernel: str
    before: dict
    after: dict

    def encoded(self):
        parts = [sized(self.kernel.encode()), number(len(self.before))]
        for name, array in self.before.items():
            parts += sized(name.encode()), number(len(array)), sized(array.tobytes())
        return b"".join(parts)


def number(value):
    return struct.pack("<q", value)


def sized(data):
    return number(len(data)) + data


def encoded(calls):
    return b"".join(call.encoded() for call in calls)


def decoded(output):
    """For each call that the driver replayed, the bytes that it wrote, by name."""
    stream, calls = io.BytesIO(output), []

    def read_number():
        return struct.unpack("<q", stream.read(8))[0]

    def read_bytes():
        return stream.read(read_number())

    while stream.tell() < len(output):
        calls.append({read_bytes().decode(): read_bytes() for _ in range(read_number())})
    return calls


def parts_of_cells(planes, rules, seed, left, top, *_):
    table = rules.materials
    cells = {name: getattr(planes, name) for name in PLANES if hasattr(planes, name)}
    cells |= {"width": planes.width, "height": planes.height}
    cells |= {"seed": seed, "left": left, "top": top}
    columns = {name: table[name].astype(np.int32) for name in table.dtype.names}
    columns["top_gas_rank"] = table["rank"][table["state"] == GAS].max()
    for name in "chances", "products", "textures", "blast_flame":
        columns[name] = getattr(rules, name)
    return {"cells": cells, "rules": columns}


def parts_of_bodies(rows, pixels, owner, _, surveyed):
    arrays = {"rows": rows, "pixels": pixels, "owner": owner, "surveyed": surveyed}
    return {"arrays": arrays | {"count": len(rows)}}


class Recorder:
    """While it is `listening`, it keeps some calls of each of `kernels`, such as "air.blow"."""

    def __init__(self, world, kernels, *, every, most):
        self.calls = []
        self._world, self._kernels, self._every, self._most = world, kernels, every, most
        self._seen = Counter()
        # A handle shows nothing of what it was made from, so that is noted as it is made.
        self._handles = {}

    @contextmanager
    def listening(self):
        with ExitStack() as patches:

            def wrap(path, wrapper, *more):
                holder, _, name = path.rpartition(".")
                holder = attrgetter(holder)(_native)
                wrapped = wrapper(getattr(holder, name), *more)
                patches.enter_context(mock.patch.object(holder, name, wrapped))

            wrap("bodies.BodyArrays.use_rows", self._counting_rows)
            wrap("grid.Cells", self._noting, parts_of_cells)
            wrap("bodies.BodyArrays", self._noting, parts_of_bodies)
            for kernel in self._kernels:
                wrap(kernel, self._recording, kernel)
            yield

    def _noting(self, make, parts_of):
        def noted(*arguments):
            handle = make(*arguments)
            self._handles[id(handle)] = handle, parts_of(*arguments)
            return handle

        return noted

    def _counting_rows(self, use_rows):
        def counted(handle, count):
            self._handles[id(handle)][1]["arrays"]["count"] = count
            use_rows(handle, count)

        return counted

    def _recording(self, function, kernel):
        names = re.findall(r"(?:\(|, )(\w+): ", function.__doc__)

        def recorded(*arguments, **keywords):
            turn, rest = divmod(self._seen[kernel], self._every)
            self._seen[kernel] += 1
            if rest or turn >= self._most:
                return function(*arguments, **keywords)
            given = dict(zip(names, arguments, strict=False)) | keywords
            before = dict(self._copies(given))
            result = function(*arguments, **keywords)
            self.calls.append(Call(self._world, kernel, before, dict(self._copies(given))))
            return result

        return recorded

    def _copies(self, values, prefix=""):
        """Each value as an array. The parts of a compound one are named as in "palette.0"."""
        for key, value in values.items():
            name = f"{prefix}{key}"
            if id(value) in self._handles:
                yield from self._copies(self._handles[id(value)][1])
            elif isinstance(value, BodyCells):
                yield from self._copies({"owner": value.owner}, f"{name}.")
            elif isinstance(value, dict | tuple):
                parts = value if isinstance(value, dict) else dict(enumerate(value))
                yield from self._copies(parts, f"{name}.")
            elif isinstance(value, np.ndarray):
                # As plain bytes, since a copy of records leaves the padding between fields unset.
                yield name, value.view(f"V{value.itemsize}").copy()
            elif value is None:
                yield name, np.empty(0)
            else:
                yield name, np.array([int(value) % 2**64], np.uint64)
