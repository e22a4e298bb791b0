"""A line on what a material does, worked out from its keys and reactions."""

from collections.abc import Iterator

from pixelcore.core.materials import Material, Materials
from pixelcore.core.materials.material import COOLING, WARMING, as_applied, is_conductor

_MOST_FACTS, _MOST_PARTNERS = 3, 3


def spoken(name: str) -> str:
    return name.replace("_", " ")


def describe(material: Material, materials: Materials) -> str:
    facts = list(_facts(as_applied(material), materials))[:_MOST_FACTS]
    return ". ".join([f"A {material.state} of {material.density:,g} kg/m³", *facts])


def _facts(material: Material, materials: Materials) -> Iterator[str]:
    """The most telling come first."""
    if partners := _partners(material, materials):
        more = " and more" * (len(partners) > _MOST_PARTNERS)
        yield f"Reacts with {', '.join(partners[:_MOST_PARTNERS])}{more}"
    if material.reacts_like:
        yield f"Reacts like {spoken(material.reacts_like)}"
    if material.ignites_at is not None:
        yield f"{'Explodes' if material.blast else 'Burns'} from {material.ignites_at:,g} °C"
    if material.corrosion:
        yield "Eats solids and powders"
    if is_conductor(material):
        yield _electric_role(material)
    if material.conveys:
        yield f"Carries things to the {'right' if material.conveys > 0 else 'left'}"
    if any(material.blows):
        yield "Blows wind"
    if material.lifetime:
        into = f" into {spoken(material.decays_into)}" * (material.decays_into != "air")
        yield f"Fades{into} in {material.lifetime:g} s"
    for change in (*WARMING, *COOLING):
        if (celsius := getattr(material, f"{change}_at")) is not None:
            into = spoken(getattr(material, f"{change}_into"))
            yield f"{change.capitalize()} into {into} at {celsius:,g} °C"
    if material.quenches:
        yield "Puts fires out"
    if material.glow:
        yield "Glows"


def _partners(material: Material, materials: Materials) -> list[str]:
    pairs = (each.between for each in materials._reactions if each.chance)
    others = (b if a == material.name else a for a, b in pairs if material.name in (a, b))
    return [spoken(name).replace("#", "anything ") for name in dict.fromkeys(others)]


def _electric_role(material: Material) -> str:
    if material.battery:
        return "A source of charge"
    if control := material.closed_by or material.opened_by:
        return f"A relay that {spoken(control)} {'closes' if material.closed_by else 'opens'}"
    if material.charged_heat is not None:
        return f"Is held at {material.charged_heat:,g} °C while charged"
    return "Shines while charged" if material.charged_glow else "Conducts charge"
