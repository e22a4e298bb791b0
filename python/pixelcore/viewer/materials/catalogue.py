"""What the viewer says and shows of each material of a set, and how it is searched."""

from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from pixelcore.api.world import World
from pixelcore.core.materials import Material, Materials
from pixelcore.core.materials.files import read_toml
from pixelcore.core.materials.keys import fold
from pixelcore.core.materials.material import all_tags
from pixelcore.core.regions import Rect
from pixelcore.rendering.palette import rgb
from pixelcore.viewer.drawing import Picture
from pixelcore.viewer.materials.describing import describe, spoken

_USERS_GROUP = "Yours"


class Entry(NamedTuple):
    name: str
    label: str
    group: str
    description: str
    swatch: Picture
    # All that a search looks through, in one letter case.
    words: str


@lru_cache(maxsize=2)
def catalogue(materials: Materials) -> dict[str, Entry]:
    """By name, group after group, and without air. Users' own groups come first."""
    sample, built_in = World(32, 32, materials=materials, physics=None), built_in_lines()
    groups: dict[str, str] = {fold(group): group for group, _ in built_in.values()}
    usual_groups, usual_names = list(groups.values()), list(built_in)
    entries = []
    for material in list(materials)[1:]:
        group, line = built_in.get(material.name, (_USERS_GROUP, ""))
        group = groups.setdefault(fold(material.group or group), material.group or group)
        if material.description or not (line and _is_as_built_in(material)):
            line = material.description or describe(material, materials)
        label = spoken(material.name)
        words = fold(" ".join((label, group, line, *all_tags(material))))
        entries.append(Entry(material.name, label, group, line, _swatch(sample, material), words))

    def place(entry: Entry) -> tuple[int, str, int]:
        group = usual_groups.index(entry.group) if entry.group in usual_groups else -1
        return group, entry.group, usual_names.index(entry.name) if entry.name in built_in else -1

    return {entry.name: entry for entry in sorted(entries, key=place)}


def search(entries: dict[str, Entry], query: str) -> list[Entry]:
    """Those that have every word of the query. A match in the name counts for most."""
    wanted = " ".join(fold(spoken(query)).split())
    found = (e for e in entries.values() if all(word in e.words for word in wanted.split()))
    return sorted(
        found,
        key=lambda e: (e.label != wanted, not e.label.startswith(wanted), wanted not in e.label),
    )


@cache
def built_in_lines() -> dict[str, tuple[str, str]]:
    """The group and the description of each material of the extended set."""
    groups = read_toml(Path(__file__).with_name("catalogue.toml"))
    return {name: (group, line) for group, lines in groups.items() for name, line in lines.items()}


def _is_as_built_in(material: Material) -> bool:
    """The built-in line may be untrue of a material that a user has changed, but for its looks."""
    for materials in (Materials.default, Materials.extended):
        if material.name in materials():
            usual = materials()[material.name]
            looks = {key: getattr(usual, key) for key in ("id", "color", "accent", "group")}
            if replace(material, **looks) == usual:
                return True
    return False


def _swatch(sample: World, material: Material) -> Picture:
    patch = Rect(8, 8, 12, 12)
    sample.fill(patch, material)
    picture = Picture(sample.render(patch))
    if material.state == "gas":
        # Most are too faint, and flames too bright, to be told apart as they are drawn.
        picture.rgba[..., :3] = (picture.rgba[..., :3] + 3 * rgb(material.color)) // 4
    return picture
