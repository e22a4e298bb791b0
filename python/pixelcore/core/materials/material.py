"""What a material is. The fields of `Material` are the keys of a materials file.

A key is declared here alone. Checking, `like`, saves and pickles all follow from its field.

Saves and pickles leave out a key that is at its default, and older ones lack the keys that came
later. So a default can never change, and a new key goes last, with a default that does nothing.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pixelcore.core.checks import flag, point
from pixelcore.core.materials import keys
from pixelcore.core.materials.keys import STATES as STATES
from pixelcore.core.materials.keys import (
    key,
    keys_of,
    material_name,
    one_of,
    or_false,
    share,
    whole_within,
    within,
)

ROOM_TEMPERATURE = 20.0
MIN_TEMPERATURE = -273.15
MAX_TEMPERATURE = 3800.0
MAX_MATERIALS = 256  # An id is a byte, and the kernels' tables have a row for each value.
MAX_MEMORY = 255
MAX_BELT_SPEED = 480
MAX_DESCRIPTION = 200
FIRM_STATES, FLUID_STATES = ("solid", "powder"), ("liquid", "gas")
TEXTURES = ("grains", "smooth", "rock", "layers", "fibres", "bricks", "crystal", "plates")
# The changes of phase. Each has the two keys `*_at` and `*_into`.
WARMING, COOLING = ("melts", "boils"), ("freezes", "condenses")

_FASTEST_FAN = 360  # In cells a second.
celsius = within(MIN_TEMPERATURE, MAX_TEMPERATURE)
_seconds = within(0.01, 3600)


@dataclass(frozen=True, kw_only=True)
class Material:
    """One material of a set. docs/materials.md gives the meaning and range of each field."""

    id: int
    name: str
    state: str = key(one_of(*STATES))
    density: float = key(within(0.001, 100_000))
    tags: tuple[str, ...] = key(keys.tags, ())

    color: str = key(keys.color)
    accent: str | None = key(or_false(keys.color), None)
    texture: str = key(one_of(*TEXTURES), "grains", states=FIRM_STATES)
    opacity: float = key(share, 1.0)
    glow: float = key(share, 0.0)

    hardness: float = key(within(0, 100), 0.0)
    anchor: bool = key(flag, False)
    friction: float = key(within(0, 2), 0.6)
    bounce: float = key(share, 0.0)
    repose: float = key(within(27, 63), 40.0, states=FIRM_STATES)
    viscosity: float = key(share, 0.0, states=FLUID_STATES)

    temperature: float = key(celsius, ROOM_TEMPERATURE)
    thermal: str = key(one_of("passive", "source", "stable"), "passive")
    conductivity: float = key(share, 0.2)
    heat_capacity: float = key(within(1, 32), 2.0)
    cooling: float = key(share, 0.03)
    melts_at: float | None = key(or_false(celsius), None)
    melts_into: str | None = key(material_name, None)
    boils_at: float | None = key(or_false(celsius), None)
    boils_into: str | None = key(material_name, None)
    freezes_at: float | None = key(or_false(celsius), None)
    freezes_into: str | None = key(material_name, None)
    condenses_at: float | None = key(or_false(celsius), None)
    condenses_into: str | None = key(material_name, None)

    ignites_at: float | None = key(or_false(celsius), None)
    flammability: float = key(share, 0.1)
    burn_time: float = key(_seconds, 2.0)
    burn_temperature: float = key(celsius, 850.0)
    flame: str = key(material_name, "fire")
    burns_into: str = key(material_name, "smoke")
    burn_yield: float = key(share, 0.25)
    needs_air: bool = key(flag, True)
    feeds_fire: bool = key(flag, False)
    quenches: bool = key(flag, False)
    blast: float = key(within(0, 16), 0.0)
    critical_mass: int = key(whole_within(1, 25), 1)

    lifetime: float | None = key(or_false(_seconds), None)
    decays_into: str = key(material_name, "air")
    decay_yield: float = key(share, 1.0)

    corrosion: float = key(share, 0.0)
    spent_into: str = key(material_name, "air")
    acid_proof: bool = key(flag, False)

    memory: int = key(whole_within(0, MAX_MEMORY), 0, states=("solid",))
    reacts_like: str | None = key(or_false(material_name), None)

    conducts_charge: bool = key(flag, False)
    battery: bool = key(flag, False)
    charged_heat: float | None = key(or_false(celsius), None)
    charged_glow: float = key(share, 0.0)
    closed_by: str | None = key(or_false(keys.word), None)
    opened_by: str | None = key(or_false(keys.word), None)
    conveys: float = key(within(-MAX_BELT_SPEED, MAX_BELT_SPEED), 0.0, states=("solid",))

    # For dynamic fluids. `None` stands for what follows from the other keys: see airborne.py.
    blows: tuple[float, float] = key(
        partial(point, limit=_FASTEST_FAN), (0.0, 0.0), states=("solid",)
    )
    drag: float | None = key(or_false(share), None)
    expands: float | None = key(or_false(within(1, 100)), None, states=("gas",))

    # For the viewer's picker. No rule reads them.
    description: str = key(keys.line_of(MAX_DESCRIPTION), "")
    group: str = key(keys.line_of(keys.MAX_NAME_LENGTH), "")


def all_tags(material: Material) -> set[str]:
    """The tags that a material declares, and those that follow from its other keys."""
    tags = {*material.tags, material.state}
    if material.ignites_at is not None:
        tags.add("flammable")
    if material.blast:
        tags.add("explosive")
    return tags


def is_conductor(material: Material) -> bool:
    """Every key of electricity makes a conductor, since none means anything without charge."""
    plain = material.conducts_charge or material.battery or material.charged_glow
    return bool(plain or is_relay(material)) or material.charged_heat is not None


def is_relay(material: Material) -> bool:
    return bool(material.closed_by or material.opened_by)


def entry_of(material: Material) -> dict[str, Any]:
    """The keys that are not at their defaults, as a materials file would give them."""
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, declared in keys_of(Material).items()
        if (value := getattr(material, name)) != declared.default
    }


def as_applied(material: Material) -> Material:
    """The material with each key that does not apply to its state put back to the default.

    Such a key is no mistake: `like` can bring it along, or pass it on to a material that uses it.
    """
    unused = {
        name: declared.default
        for name, declared in keys_of(Material).items()
        if material.state not in declared.states and getattr(material, name) != declared.default
    }
    return replace(material, **unused) if unused else material
