"""Declares a key of a materials file, and checks the values of one material or reaction."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import MISSING, field, fields
from functools import cache, partial
from typing import Any, NamedTuple

from pixelcore.core import checks
from pixelcore.core.checks import shown
from pixelcore.errors import BadTypeError, BadValueError, UnknownNameError, suggestion

# Takes a key's name and what was written for it, and gives the value to keep.
Check = Callable[[str, Any], Any]
MAX_NAME_LENGTH = 64
UNCHANGED = "*"
STATES = ("solid", "powder", "liquid", "gas")


class Key(NamedTuple):
    check: Check
    default: Any
    states: Collection[str]

    @property
    def required(self) -> bool:
        return self.default is MISSING

    @property
    def names_material(self) -> bool:
        return self.check is material_name


def key(check: Check, default: Any = MISSING, *, states: Collection[str] = STATES) -> Any:
    """A dataclass field that a file can set. Kernels see its default outside `states`."""
    return field(default=default, metadata={"key": Key(check, default, states)})


@cache
def keys_of(record: type) -> dict[str, Key]:
    return {each.name: each.metadata["key"] for each in fields(record) if "key" in each.metadata}


def fold(word: str) -> str:
    """The one spelling that all letter cases and Unicode forms of a name share."""
    if word.isascii():
        return word.strip().lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", word.strip()).casefold())


def word(where: str, value: Any) -> str:
    if not isinstance(value, str):
        raise BadTypeError(f"{where} must be a name, not {shown(value)}")
    folded = fold(value)
    if not 0 < len(folded) <= MAX_NAME_LENGTH or not folded.isprintable():
        raise BadValueError(
            f"{where} must be 1 to {MAX_NAME_LENGTH} printable characters, not {shown(value)}"
        )
    return folded


def material_name(where: str, value: Any) -> str:
    name = word(where, value)
    if name.startswith("#") or name == UNCHANGED:
        raise BadValueError(f"{where} cannot be {name!r}: '#' starts a tag and '*' means no change")
    return name


def color(where: str, value: Any) -> str:
    if not isinstance(value, str):
        raise BadTypeError(f'{where} must be a colour such as "#8b5a2b", not {shown(value)}')
    match = re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", value.strip().lower())
    if not match:
        raise BadValueError(f'{where} must be a colour such as "#8b5a2b", not {shown(value)}')
    digits = match[1]
    return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))


def tags(where: str, value: Any) -> tuple[str, ...]:
    if not isinstance(value, list | tuple):
        raise BadTypeError(f"{where} must be a list of words, not {shown(value)}")
    return tuple(word(where, word(where, tag).lstrip("#")) for tag in value)


def line_of(longest: int) -> Check:
    """Text that keeps its letter case. Any run of spaces and line breaks becomes one space."""

    def check(where: str, value: Any) -> str:
        if not isinstance(value, str):
            raise BadTypeError(f"{where} must be text, not {shown(value)}")
        line = " ".join(value.split())
        if len(line) > longest or not line.isprintable():
            raise BadValueError(
                f"{where} must be up to {longest} printable characters, not {shown(value)}"
            )
        return line

    return check


def within(low: float, high: float) -> Check:
    return partial(checks.number, low=low, high=high)


def whole_within(low: int, high: int) -> Check:
    return partial(checks.integer, low=low, high=high)


def one_of(*allowed: str) -> Check:
    return partial(checks.choice, allowed=allowed)


def or_false(check: Check) -> Check:
    """TOML has no null, so `false` switches off what `like` brought along."""
    return lambda where, value: None if value is False or value is None else check(where, value)


share = within(0, 1)


def checked_table(where: str, table: Any, by_key: Mapping[str, Check]) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise BadTypeError(f"{where} must be a table of keys, not {shown(table)}")
    result = {}
    for spelling, value in table.items():
        name = word(f"{where}: a key", spelling)
        if name not in by_key:
            raise UnknownNameError(f"{where}: unknown key {spelling!r}; {suggestion(name, by_key)}")
        if name in result:
            raise BadValueError(f"{where}: the key {name!r} is given twice")
        try:
            result[name] = by_key[name](name, value)
        except (BadTypeError, BadValueError, UnknownNameError) as error:
            raise type(error)(f"{where}: {error}") from None
    return result
