"""Lays a document of materials and reactions over a set, and checks what they say of each other."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pixelcore.core.checks import shown
from pixelcore.core.materials import keys
from pixelcore.core.materials.material import (
    COOLING,
    MAX_MATERIALS,
    MAX_TEMPERATURE,
    MIN_TEMPERATURE,
    STATES,
    WARMING,
    Material,
    all_tags,
    is_conductor,
)
from pixelcore.core.materials.reaction import EFFECTS, REMEMBERED, Reaction, weights_of
from pixelcore.errors import BadTypeError, BadValueError, UnknownNameError, suggestion

_OPPOSITE = {"melts": "freezes", "freezes": "melts", "boils": "condenses", "condenses": "boils"}

Entries = dict[str, dict[str, Any]]


def merge(
    known: Mapping[str, Material], document: Any, source: str
) -> tuple[dict[str, Material], list[Reaction]]:
    """All materials after the document is applied, and the reactions that it adds."""
    sections = keys.checked_table(
        source, document, dict.fromkeys(("materials", "reactions"), lambda _, value: value)
    )
    entries = _entries(sections.get("materials", {}), source)
    names = list({**known, **entries})
    if len(names) > MAX_MATERIALS:
        raise BadValueError(
            f"{source}: {len(names)} materials in all; the limit is {MAX_MATERIALS}"
        )

    materials = dict(known)
    done: set[str] = set()

    def resolve(name: str, chain: tuple[str, ...]) -> None:
        if name in done or name not in entries:
            return
        where = f"{source}: materials.{name}"
        if name in chain:
            raise BadValueError(f"{where}: like goes in a circle: {' → '.join((*chain, name))}")
        parent = entries[name].get("like", name)
        if parent != name or (name not in known and "like" in entries[name]):
            _require_known(f"{where}: like", parent, names)
            resolve(parent, (*chain, name))
        materials[name] = _derive(
            materials.get(parent), name, names.index(name), entries[name], where
        )
        done.add(name)

    for name in entries:
        resolve(name, ())
    _point_phases_back(materials, entries)
    for name in entries:
        _check_material(materials[name], names, f"{source}: materials.{name}")
    for name in entries:
        _check_models(materials, name, f"{source}: materials.{name}: reacts_like")
    ordered = {name: materials[name] for name in names}
    _check_controls(ordered, entries, source)
    return ordered, _reactions(sections.get("reactions", []), ordered, source)


def _entries(table: Any, source: str) -> Entries:
    if not isinstance(table, Mapping):
        raise BadTypeError(f"{source}: write each material under [materials.NAME]")
    if len(table) > MAX_MATERIALS:
        raise BadValueError(f"{source}: {len(table)} materials; the limit is {MAX_MATERIALS}")
    by_key = {key: declared.check for key, declared in keys.keys_of(Material).items()}
    by_key = {"like": keys.material_name, **by_key}
    entries: Entries = {}
    for spelling, entry in table.items():
        name = keys.material_name(f"{source}: a material's name", spelling)
        if name in entries:
            raise BadValueError(f"{source}: the material {name!r} is defined twice")
        entries[name] = keys.checked_table(f"{source}: materials.{name}", entry, by_key)
    return entries


def _derive(
    parent: Material | None, name: str, material_id: int, entry: dict[str, Any], where: str
) -> Material:
    """The material that an entry describes. What it leaves out is the parent's, or the default."""
    fields: dict[str, Any] = {"id": material_id, "name": name}
    if "color" in entry:
        fields["accent"] = None  # An inherited accent would not suit the new colour.
    if entry.get("like", name) != name:
        fields["description"] = ""  # The parent's describes another material.
    # A material has one change when warmed and one when cooled, so a new one replaces the parent's.
    for changes in (WARMING, COOLING):
        for change, other in (changes, changes[::-1]):
            if entry.get(f"{change}_at") is not None:
                fields[f"{other}_at"] = fields[f"{other}_into"] = None
    fields |= {key: value for key, value in entry.items() if key != "like"}
    for change in _OPPOSITE:
        if f"{change}_at" in entry and entry[f"{change}_at"] is None:
            fields[f"{change}_into"] = None
    if parent:
        return replace(parent, **fields)
    for key, declared in keys.keys_of(Material).items():
        if declared.required and key not in fields:
            raise BadValueError(f"{where}: the key {key!r} is missing; give it, or give 'like'")
    return Material(**fields)


def _point_phases_back(materials: dict[str, Material], entries: Entries) -> None:
    """Goo that freezes into a new material like ice thaws as goo again, not as water."""
    for name, entry in entries.items():
        for change, opposite in _OPPOSITE.items():
            form = entry.get(f"{change}_into", "")
            back = f"{opposite}_into"
            form_entry = entries.get(form, {})
            if "like" in form_entry and back not in form_entry and getattr(materials[form], back):
                changes: dict[str, Any] = {back: name}
                if entry.get(f"{change}_at") is not None and f"{opposite}_at" not in form_entry:
                    # The way back moves to the declared point too, or the forms would flicker.
                    point, side = entry[f"{change}_at"], 1 if change in WARMING else -1
                    changes[f"{opposite}_at"] = _possible(point - side)
                    changes["temperature"] = form_entry.get(
                        "temperature", _possible(point + 10 * side)
                    )
                materials[form] = replace(materials[form], **changes)


def _possible(celsius: float) -> float:
    return min(max(celsius, MIN_TEMPERATURE), MAX_TEMPERATURE)


def _check_material(material: Material, names: list[str], where: str) -> None:
    for key, declared in keys.keys_of(Material).items():
        if declared.names_material and getattr(material, key) is not None:
            _require_known(f"{where}: {key}", getattr(material, key), names)
    if material.reacts_like:
        _require_known(f"{where}: reacts_like", material.reacts_like, names)
    for change in _OPPOSITE:
        if (getattr(material, f"{change}_at") is None) != (
            getattr(material, f"{change}_into") is None
        ):
            raise BadValueError(f"{where}: {change}_at and {change}_into go together")
    points = []
    for changes in (COOLING, WARMING):
        given = [f"{c}_at" for c in changes if getattr(material, f"{c}_at") is not None]
        if len(given) > 1:
            raise BadValueError(f"{where}: give {given[0]} or {given[1]}, not both")
        points += given
    if len(points) == 2 and getattr(material, points[0]) >= getattr(material, points[1]):
        raise BadValueError(f"{where}: {points[0]} must be below {points[1]}")
    if material.blast and material.ignites_at is None:
        raise BadValueError(f"{where}: blast needs ignites_at, or nothing sets it off")
    if (material.id == 0) != (material.name == "air"):
        raise BadValueError(f"{where}: the first material must be air")
    if material.id == 0:
        _check_air(material, points, where)


def _check_models(materials: Mapping[str, Material], name: str, where: str) -> None:
    chain = [name]
    while model := materials[chain[-1]].reacts_like:
        if "air" in (name, model):
            raise BadValueError(f"{where}: air is empty space, so nothing reacts as it does")
        if model in chain:
            raise BadValueError(f"{where} goes in a circle: {' → '.join((*chain, model))}")
        chain.append(model)


def _check_controls(materials: Mapping[str, Material], entries: Entries, source: str) -> None:
    for name, entry in entries.items():
        for key in ("closed_by", "opened_by"):
            if control := entry.get(key):
                where = f"{source}: materials.{name}: {key}"
                tags = set().union(*map(all_tags, materials.values()))
                _require_known(where, control, [*materials, *sorted(f"#{tag}" for tag in tags)])
                if control == name:
                    raise BadValueError(f"{where}: a relay cannot be its own control")


def _check_air(air: Material, phase_keys: list[str], where: str) -> None:
    if is_conductor(air):
        raise BadValueError(f"{where}: air is empty space, so it cannot conduct charge")
    changing = [key for key in ("ignites_at", "lifetime") if getattr(air, key) is not None]
    if air.state != "gas" or air.temperature != Material.temperature or changing or phase_keys:
        raise BadValueError(
            f"{where}: air is empty space, so it must stay a gas at 20 °C that never changes"
        )


def _reactions(items: Any, materials: Mapping[str, Material], source: str) -> list[Reaction]:
    if not isinstance(items, list | tuple):
        raise BadTypeError(f"{source}: write each reaction under [[reactions]], not {shown(items)}")
    tags = {"flammable", "explosive", *STATES}.union(*map(all_tags, materials.values()))
    sides = [*materials, *sorted(f"#{tag}" for tag in tags)]
    products = [*materials, keys.UNCHANGED, REMEMBERED]
    by_key = {key: declared.check for key, declared in keys.keys_of(Reaction).items()}
    reactions = []
    for number, item in enumerate(items, 1):
        where = f"{source}: reaction {number}"
        entry = keys.checked_table(where, item, by_key)
        for key in ("between",) if entry.keys() & EFFECTS else ("between", "into"):
            if key not in entry:
                raise BadValueError(f"{where}: the key {key!r} is missing")
        reactions.append(Reaction(**entry))
        _check_reaction(reactions[-1], sides, products, where)
    return reactions


def _check_reaction(reaction: Reaction, sides: list[str], products: list[str], where: str) -> None:
    for name in reaction.between:
        _require_known(f"{where}: between", name, sides)
    for product in reaction.into:
        for name, _ in weights_of(product):
            _require_known(f"{where}: into", name, products)
    for key, name in reaction.given(("near", "not_near")).items():
        _require_known(f"{where}: {key}", name, sides)
    if reaction.between == ("air", "air"):
        raise BadValueError(f"{where}: air is empty space, so it cannot react with itself")
    for quantity in ("temperature", "memory"):
        if getattr(reaction, f"min_{quantity}") > getattr(reaction, f"max_{quantity}"):
            raise BadValueError(f"{where}: min_{quantity} must not be above max_{quantity}")


def _require_known(where: str, name: str, names: list[str]) -> None:
    if name not in names:
        noun = "tag" if name.startswith("#") else "material"
        raise UnknownNameError(f"{where}: unknown {noun} {name!r}; {suggestion(name, names)}")
