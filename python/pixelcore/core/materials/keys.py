"""Checks the keys and values of one material or reaction, on their own."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from pixelcore.core import checks
from pixelcore.core.checks import shown
from pixelcore.core.materials.material import MAX_TEMPERATURE, MIN_TEMPERATURE, STATES, TEXTURES
from pixelcore.errors import BadTypeError, BadValueError, UnknownNameError, suggestion

Check = Callable[[str, Any], Any]
MAX_NAME_LENGTH = 64
UNCHANGED = "*"

WARMING = ("melts", "boils")
COOLING = ("freezes", "condenses")
FLAG_KEYS = ("anchor", "needs_air", "feeds_fire", "quenches", "acid_proof")
PRODUCT_KEYS = (
    *(f"{change}_into" for change in WARMING + COOLING),
    *("flame", "burns_into", "decays_into", "spent_into"),
)


def fold(word: str) -> str:
    """The one spelling that all letter cases and Unicode forms of a name share."""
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


def _tags(where: str, value: Any) -> list[str]:
    if not isinstance(value, list | tuple):
        raise BadTypeError(f"{where} must be a list of words, not {shown(value)}")
    return [word(where, word(where, tag).lstrip("#")) for tag in value]


def _pair(where: str, value: Any) -> list[str]:
    if not isinstance(value, list | tuple):
        raise BadTypeError(f"{where} must be a list of two names, not {shown(value)}")
    if len(value) != 2:
        raise BadValueError(f"{where} must be a list of two names, not {shown(value)}")
    return [word(where, item) for item in value]


def _within(low: float, high: float) -> Check:
    return partial(checks.number, low=low, high=high)


def _or_false(check: Check) -> Check:
    """TOML has no null, so `false` switches off what `like` brought along."""
    return lambda where, value: False if value is False or value is None else check(where, value)


_SHARE = _within(0, 1)
_CELSIUS = _within(MIN_TEMPERATURE, MAX_TEMPERATURE)

MATERIAL_KEYS: dict[str, Check] = {
    "like": material_name,
    "state": partial(checks.choice, allowed=STATES),
    "density": _within(0.001, 100_000),
    "tags": _tags,
    "color": color,
    "accent": _or_false(color),
    "texture": partial(checks.choice, allowed=TEXTURES),
    "hardness": _within(0, 100),
    "friction": _within(0, 2),
    "repose": _within(27, 63),
    "temperature": _CELSIUS,
    "thermal": partial(checks.choice, allowed=("passive", "source", "stable")),
    "heat_capacity": _within(1, 32),
    "ignites_at": _or_false(_CELSIUS),
    "burn_time": _within(0.01, 3600),
    "burn_temperature": _CELSIUS,
    "blast": _within(0, 16),
    "critical_mass": partial(checks.integer, low=1, high=25),
    "lifetime": _or_false(_within(0.01, 3600)),
    **{f"{change}_at": _or_false(_CELSIUS) for change in WARMING + COOLING},
    **dict.fromkeys(PRODUCT_KEYS, material_name),
    **dict.fromkeys(("opacity", "glow", "bounce", "viscosity", "conductivity", "cooling"), _SHARE),
    **dict.fromkeys(("flammability", "burn_yield", "decay_yield", "corrosion"), _SHARE),
    **dict.fromkeys(FLAG_KEYS, checks.flag),
}
REACTION_KEYS: dict[str, Check] = {"between": _pair, "into": _pair, "chance": _SHARE}


def checked_table(where: str, table: Any, by_key: Mapping[str, Check]) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise BadTypeError(f"{where} must be a table of keys, not {shown(table)}")
    result = {}
    for spelling, value in table.items():
        key = word(f"{where}: a key", spelling)
        if key not in by_key:
            raise UnknownNameError(f"{where}: unknown key {spelling!r}; {suggestion(key, by_key)}")
        if key in result:
            raise BadValueError(f"{where}: the key {key!r} is given twice")
        try:
            result[key] = by_key[key](key, value)
        except (BadTypeError, BadValueError, UnknownNameError) as error:
            raise type(error)(f"{where}: {error}") from None
    return result
