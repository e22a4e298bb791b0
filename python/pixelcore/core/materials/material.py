"""What a material and a reaction are. The fields of `Material` are the keys of a materials file."""

from dataclasses import dataclass

ROOM_TEMPERATURE = 20.0
MIN_TEMPERATURE = -273.15
MAX_TEMPERATURE = 3800.0
STATES = ("solid", "powder", "liquid", "gas")
TEXTURES = ("grains", "smooth", "rock", "layers", "fibres", "bricks", "crystal", "plates")


@dataclass(frozen=True, kw_only=True)
class Material:
    """One material of a set. docs/materials.md gives the meaning and range of each field."""

    id: int
    name: str
    state: str
    density: float
    tags: tuple[str, ...] = ()

    color: str
    accent: str | None = None
    texture: str = "grains"
    opacity: float = 1.0
    glow: float = 0.0

    hardness: float = 0.0
    anchor: bool = False
    friction: float = 0.6
    bounce: float = 0.0
    repose: float = 40.0
    viscosity: float = 0.0

    temperature: float = ROOM_TEMPERATURE
    thermal: str = "passive"
    conductivity: float = 0.2
    heat_capacity: float = 2.0
    cooling: float = 0.03
    melts_at: float | None = None
    melts_into: str | None = None
    boils_at: float | None = None
    boils_into: str | None = None
    freezes_at: float | None = None
    freezes_into: str | None = None
    condenses_at: float | None = None
    condenses_into: str | None = None

    ignites_at: float | None = None
    flammability: float = 0.1
    burn_time: float = 2.0
    burn_temperature: float = 850.0
    flame: str = "fire"
    burns_into: str = "smoke"
    burn_yield: float = 0.25
    needs_air: bool = True
    feeds_fire: bool = False
    quenches: bool = False
    blast: float = 0.0
    critical_mass: int = 1

    lifetime: float | None = None
    decays_into: str = "air"
    decay_yield: float = 1.0

    corrosion: float = 0.0
    spent_into: str = "air"
    acid_proof: bool = False


@dataclass(frozen=True)
class Reaction:
    """Each side is a name or a `#tag`. A product of `None` leaves its side as it is."""

    between: tuple[str, str]
    into: tuple[str | None, str | None]
    chance: float


def all_tags(material: Material) -> set[str]:
    """The tags that a material declares, and those that follow from its other keys."""
    tags = {*material.tags, material.state}
    if material.ignites_at is not None:
        tags.add("flammable")
    if material.blast:
        tags.add("explosive")
    return tags
