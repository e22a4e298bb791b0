"""A program's own values, which a world carries as JSON text and never reads."""

import json
import math
from typing import Any

import numpy as np

from pixelcore.core import checks
from pixelcore.core.forms import Form, Record
from pixelcore.core.part import Part
from pixelcore.errors import BadTypeError, BadValueError

EMPTY = "{}"
MAX_DEPTH = 64
# In characters of JSON. With history, the values are compared at every step.
MAX_SIZE, MAX_SIZE_WITH_HISTORY = 64 * 2**20, 256 * 2**10
_LONGEST_INTEGER = 10_000  # In bits. Python refuses to print one much longer.


def _holds_a_dict(text: Any) -> bool:
    try:
        _check("data", values := json.loads(text), 0)
    except (ValueError, TypeError, RecursionError):
        return False
    return isinstance(values, dict)


class Data(Part):
    """`values` is the program's dict, which it may change at any time, even to what is no JSON.

    So the state is only `text`. The session calls `seal` before it takes the state, and `unseal`
    after it has restored one.
    """

    name = "data"
    form = Record(text=Form(_holds_a_dict).by_default(EMPTY))
    checksummed = False

    def __init__(self, *, with_history: bool) -> None:
        self.values: dict[str, Any] = {}
        self.text = self._checked_text = EMPTY
        self._limit = MAX_SIZE_WITH_HISTORY if with_history else MAX_SIZE

    def encoded(self, values: Any) -> str:
        """Refuses what would not come back as it was, and names its key."""
        if not isinstance(values, dict):
            raise BadTypeError(f"data must be a dict, not {checks.shown(values)}")
        if not values:
            return EMPTY
        try:
            text = _ENCODER.encode(values)
        except (ValueError, TypeError, RecursionError):
            _check("data", values, 0)
            raise
        if len(text) > self._limit:
            largest = max(values, key=lambda key: len(_ENCODER.encode(values[key])))
            when = " in a world with history" if self._limit < MAX_SIZE else ""
            raise BadValueError(
                f"data takes {len(text):,} characters of JSON, most of all in"
                f" data[{checks.shown(largest)}]; the limit is {self._limit:,}{when}"
            )
        # JSON would turn a key such as 1 into "1" and say nothing.
        if text != self._checked_text:
            _check("data", values, 0)
            self._checked_text = text
        return text

    def assign(self, values: Any) -> None:
        """Takes a copy, so that a rewind never changes a dict that is not the world's."""
        text = self.encoded(values)
        if values is not self.values:
            self.values = json.loads(text)

    def seal(self) -> str:
        """Brings the state up to date with the program's dict."""
        self.text = self.encoded(self.values)
        return self.text

    def unseal(self, text: str | None = None) -> None:
        """The inverse. The dict stays the same object, since the program may hold on to it."""
        self.text = self.text if text is None else text
        self.values.clear()
        self.values.update(json.loads(self.text))


def _plain(value: Any) -> Any:
    if isinstance(value, np.integer | np.float16 | np.float32 | np.bool_):
        return value.item()
    raise TypeError


_ENCODER = json.JSONEncoder(allow_nan=False, separators=(",", ":"), default=_plain)


def _check(where: str, value: Any, depth: int) -> None:
    if isinstance(value, dict | list | tuple):
        if depth == MAX_DEPTH:
            raise BadValueError(f"{where[:200]} holds itself, or is over {MAX_DEPTH} levels deep")
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(value, dict) and not isinstance(key, str):
                raise BadTypeError(f"{where} has the key {checks.shown(key)}; keys must be strings")
            if type(item) not in (str, bool):
                _check(f"{where}[{key!r}]", item, depth + 1)
    elif isinstance(value, float | np.float16 | np.float32):
        if not math.isfinite(value):
            raise BadValueError(f"{where} is {value}, which JSON cannot hold")
    elif isinstance(value, int):
        if value.bit_length() > _LONGEST_INTEGER:
            raise BadValueError(f"{where} is {checks.shown(value)}, which is too long for JSON")
    elif not (value is None or isinstance(value, str | np.integer | np.bool_)):
        kind = type(value).__name__
        raise BadTypeError(f"{where} is of type {kind}, which JSON cannot hold")
