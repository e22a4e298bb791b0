"""Says what a piece of state looks like, once, for all that is done with it.

A form turns a live value into plain data and back. It checks plain data that comes from a file, and
carries it over to another set of materials. A field at its default is left out of the plain data,
and a missing field means its default, so state can gain fields. A default must never change.
"""

import copy
import sys
from collections.abc import Callable, Collection, Mapping
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pixelcore.core.checks import MAX_COORDINATE
from pixelcore.core.material_map import MaterialMap, check_heat
from pixelcore.errors import DamageError, UnknownStateError

_REQUIRED: Any = object()

# Takes the form of an item, the item's place for messages, and the item.
_Visit = Callable[["Form", str, Any], Any]


def require(where: str, holds: object) -> None:
    if not holds:
        raise DamageError(f"{where} has an impossible value")


def require_within(where: str, values: NDArray[Any], low: Any, high: Any) -> None:
    require(where, ((values >= low) & (values <= high)).all())


def require_rising(where: str, ids: list[int], next_id: int) -> None:
    require(where, all(low < high for low, high in pairwise((0, *ids, next_id))))


class Form:
    """On its own, it stands for a plain value that passes a test."""

    default: Any = _REQUIRED

    def __init__(self, test: Callable[[Any], object]) -> None:
        self._test = test

    def by_default(self, plain: Any) -> Self:
        form = copy.copy(self)
        form.default = plain
        return form

    def is_default(self, plain: Any) -> bool:
        # Equality alone would take -0.0 for 0.0, which a checksum tells apart.
        return bool(plain == self.default and repr(plain) == repr(self.default))

    def stored(self, value: Any) -> Any:
        return self._each("", value, lambda form, _, item: form.stored(item))

    def rebuilt(self, plain: Any) -> Any:
        return self._each("", plain, lambda form, _, item: form.rebuilt(item))

    def check(self, where: str, plain: Any) -> None:
        require(where, self._test(plain))
        self._each(where, plain, lambda form, at, item: form.check(at, item))

    def remapped(self, where: str, plain: Any, materials: MaterialMap) -> Any:
        """For plain data that has passed `check`."""
        return self._each(where, plain, lambda form, at, item: form.remapped(at, item, materials))

    def _each(self, where: str, value: Any, visit: _Visit) -> Any:
        """The value, with each of its items replaced by what `visit` gives."""
        return value


class Maybe(Form):
    """A value of another form, or `None`, which is its default."""

    default = None

    def __init__(self, inner: Form) -> None:
        super().__init__(lambda _: True)
        self._inner = inner

    def is_default(self, plain: Any) -> bool:
        return plain is None

    def _each(self, where: str, value: Any, visit: _Visit) -> Any:
        return None if value is None else visit(self._inner, where, value)


class ListOf(Form):
    """Any number of items, and none by default. `make` builds the live collection."""

    def __init__(self, item: Form, make: Callable[[Any], Any] = list) -> None:
        super().__init__(lambda plain: isinstance(plain, list))
        self._item, self._make, self.default = item, make, []

    def rebuilt(self, plain: Any) -> Any:
        return self._make(super().rebuilt(plain))

    def _each(self, where: str, value: Any, visit: _Visit) -> Any:
        return [visit(self._item, where, item) for item in value]


class TupleOf(Form):
    """For what can never gain a field, such as a point. Anything else is a `Record`."""

    def __init__(self, *items: Form) -> None:
        super().__init__(lambda plain: isinstance(plain, list) and len(plain) == len(items))
        self._items = items

    def rebuilt(self, plain: Any) -> Any:
        return tuple(super().rebuilt(plain))

    def _each(self, where: str, value: Any, visit: _Visit) -> Any:
        return [visit(form, where, item) for form, item in zip(self._items, value, strict=True)]


class ById(ListOf):
    """A dict from ids to values. It is stored as pairs, in id order."""

    def __init__(self, value: Form) -> None:
        super().__init__(TupleOf(COUNT, value), dict)

    def stored(self, value: Any) -> Any:
        return super().stored((id_, value[id_]) for id_ in sorted(value))


class Record(Form):
    """Named fields. The live value is a dict, or else what `make(**fields)` gives."""

    def __init__(self, make: Callable[..., Any] = dict, /, **fields: Form) -> None:
        super().__init__(lambda plain: isinstance(plain, dict))
        self._make, self.fields = make, fields

    def extended(self, **fields: Form) -> "Record":
        return Record(self._make, **self.fields, **fields)

    def stored(self, value: Any) -> Any:
        plain, is_mapping = {}, isinstance(value, Mapping)
        for name, form in self.fields.items():
            item = form.stored(value[name] if is_mapping else getattr(value, name))
            if not form.is_default(item):
                plain[name] = item
        return plain

    def rebuilt(self, plain: Any) -> Any:
        self._refuse_unknown("", plain)
        fields = self.fields.items()
        return self._make(**{name: f.rebuilt(plain.get(name, f.default)) for name, f in fields})

    def check(self, where: str, plain: Any) -> None:
        super().check(where, plain)
        for name, form in self.fields.items():
            require(f"{where}.{name}", name in plain or form.default is not _REQUIRED)

    def _each(self, where: str, value: Any, visit: _Visit) -> Any:
        self._refuse_unknown(f"{where}.", value)
        return {name: visit(self.fields[name], f"{where}.{name}", value[name]) for name in value}

    def _refuse_unknown(self, prefix: str, plain: Any) -> None:
        if unknown := plain.keys() - self.fields.keys():
            raise UnknownStateError(prefix + min(unknown))


class Array(Form):
    """One with a single dimension is empty by default.

    In an array of records, a field called `material` holds material ids, and `heat` holds heat.
    """

    def __init__(self, dtype: DTypeLike, dimensions: int = 1) -> None:
        super().__init__(
            lambda a: isinstance(a, np.ndarray) and a.dtype == dtype and a.ndim == dimensions
        )
        self._fields = np.dtype(dtype).names or ()
        if dimensions == 1:
            self.default = np.zeros(0, dtype)

    def is_default(self, plain: Any) -> bool:
        return self.default is not _REQUIRED and not len(plain)

    def check(self, where: str, plain: Any) -> None:
        super().check(where, plain)
        if "heat" in self._fields:
            check_heat(where, plain["heat"])

    def remapped(self, where: str, plain: Any, materials: MaterialMap) -> Any:
        if "material" in self._fields:
            plain = plain.copy()
            plain["material"] = materials.ids(where, plain["material"])
        return plain


class Columns(Record):
    """An array of records, stored by column so that it can gain some. Their default is zero."""

    def __init__(self, dtype: np.dtype[np.void]) -> None:
        self._dtype, names = dtype, dtype.names or ()
        super().__init__(**{n: Maybe(Array(dtype[n].base, 1 + dtype[n].ndim)) for n in names})
        self.default = {}

    def is_default(self, plain: Any) -> bool:
        return not plain

    def stored(self, value: Any) -> Any:
        return super().stored({name: unless_zero(value[name]) for name in self.fields})

    def rebuilt(self, plain: Any) -> Any:
        columns = {
            name: cells for name, cells in super().rebuilt(plain).items() if cells is not None
        }
        rows = np.zeros(max(map(len, columns.values()), default=0), self._dtype)
        for name, cells in columns.items():
            require(name, cells.shape == rows[name].shape)
            rows[name] = cells
        return rows


def unless_zero(column: NDArray[Any]) -> NDArray[Any] | None:
    """A copy. The bytes are tested, since a checksum tells -0.0 from 0.0."""
    cells = column.copy()
    return cells if cells.view(np.uint8).any() else None


class MaterialName(Form):
    def __init__(self) -> None:
        super().__init__(lambda plain: isinstance(plain, str))

    def remapped(self, where: str, plain: Any, materials: MaterialMap) -> Any:
        return materials.name(where, plain)


def whole(low: int, high: int) -> Form:
    return Form(lambda value: type(value) is int and low <= value <= high)


def number(low: float, high: float) -> Form:
    return Form(lambda value: type(value) in (int, float) and low <= value <= high)


def one_of(words: Collection[str]) -> Form:
    return Form(lambda value: isinstance(value, str) and value in words)


FLAG = Form(lambda value: type(value) is bool)
TEXT = Form(lambda value: type(value) is str)
COUNT = whole(0, 2**53)
NEXT_ID = whole(1, 2**53).by_default(1)
FINITE = number(-sys.float_info.max, sys.float_info.max)
# A shape may reach well past the coordinates that users can give.
FARTHEST = 4 * MAX_COORDINATE
CELL = whole(-FARTHEST, FARTHEST)
