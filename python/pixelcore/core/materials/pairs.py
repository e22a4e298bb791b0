"""Works out which reactions each pair of materials has, once later ones have replaced earlier."""

from collections.abc import Hashable, Sequence
from itertools import product
from typing import NamedTuple

from pixelcore.core.materials.material import Material, all_tags
from pixelcore.core.materials.reaction import CONDITIONS, SIDES, Reaction
from pixelcore.errors import BadValueError

MAX_FOR_A_PAIR = 32
# Plain reactions count towards neither of these.
MAX_FOR_A_SET = 1024
MAX_PAIRS_NAMED = 200_000

# Of a pair of materials, the later is the agent, since the common ones come first.
AGENT_FIRST, AGENT_SECOND = 1, 2
_OPPOSITE = dict(zip(SIDES, reversed(SIDES), strict=True))

Members = dict[str, list[int]]


class Entry(NamedTuple):
    """One reaction of a pair. Entries are tried, and compete for a cell, in the order of turns."""

    turn: int
    reaction: int  # Its place in the set.
    roles: int


# By agent and partner. A pair that has only a plain reaction is left out.
Pairs = dict[tuple[int, int], list[Entry]]


def members_by_name(materials: Sequence[Material]) -> Members:
    """The ids that each name and `#tag` stands for in a reaction. Air has no tag."""
    by_name = {material.name: material for material in materials}
    members: Members = {materials[0].name: [0]}
    for material in materials[1:]:
        names: set[str] = set()
        model: Material | None = material
        while model:
            names |= {model.name, *(f"#{tag}" for tag in all_tags(model))}
            model = by_name.get(model.reacts_like or "")
        for name in names:
            members.setdefault(name, []).append(material.id)
    return members


def pairs_of(materials: Sequence[Material], reactions: Sequence[Reaction], source: str) -> Pairs:
    """Refuses a set that is past a limit."""
    plain = [reaction.is_plain for reaction in reactions]
    if all(plain):
        return {}
    members = members_by_name(materials)
    sides = [[members.get(name, []) for name in reaction.between] for reaction in reactions]
    _check_size([len(a) * len(b) for (a, b), p in zip(sides, plain, strict=True) if not p], source)
    # For each pair, its entries by their conditions. `None` stands for no conditions.
    found: dict[tuple[int, int], dict[Hashable, Entry]] = {}
    for number, (reaction, (firsts, seconds)) in enumerate(zip(reactions, sides, strict=True)):
        conditions = _conditions(reaction)
        for first, second in product(firsts, seconds) if found or not plain[number] else ():
            pair = (first, second) if first > second else (second, first)
            roles = AGENT_FIRST * (first >= second) | AGENT_SECOND * (first <= second)
            key = conditions[first < second]
            if key is None and not reaction.chance:
                found.pop(pair, None)
            elif plain[number] or not reaction.chance:
                found.get(pair, {}).pop(key, None)
            else:
                entries = found.setdefault(pair, {})
                old = entries.get(key, Entry(len(reactions) if key is None else number, number, 0))
                roles |= old.roles if old.reaction == number else 0
                entries[key] = Entry(old.turn, number, roles)
    pairs = {pair: _in_turn(entries) for pair, entries in sorted(found.items()) if entries}
    for (agent, partner), in_turn in pairs.items():
        if len(in_turn) > MAX_FOR_A_PAIR:
            raise BadValueError(
                f"{source}: {materials[partner].name} and {materials[agent].name} have"
                f" {len(in_turn)} reactions; the limit for a pair is {MAX_FOR_A_PAIR}"
            )
    return pairs


def _check_size(pairs_named: list[int], source: str) -> None:
    which = "reactions with conditions, effects or weights"
    if len(pairs_named) > MAX_FOR_A_SET:
        raise BadValueError(
            f"{source}: {len(pairs_named):,} {which}; the limit for a set is {MAX_FOR_A_SET:,}"
        )
    if sum(pairs_named) > MAX_PAIRS_NAMED:
        raise BadValueError(
            f"{source}: the {which} name {sum(pairs_named):,} pairs of materials through their"
            f" tags; the limit is {MAX_PAIRS_NAMED:,}"
        )


def _conditions(reaction: Reaction) -> tuple[Hashable, Hashable]:
    """What a later reaction must share to replace it, where the agent is first and is second."""
    given = reaction.given(CONDITIONS)
    if not given:
        return None, None
    if given.keys() == {"side"}:
        # Sand above water is water below sand.
        return frozenset(reaction.side), frozenset(_OPPOSITE[side] for side in reaction.side)
    return (AGENT_FIRST, *given.items()), (AGENT_SECOND, *given.items())


def _in_turn(entries: dict[Hashable, Entry]) -> list[Entry]:
    """Where tags overlap, one reaction fits a pair both ways round. It still gets one try."""
    by_reaction: dict[int, Entry] = {}
    for entry in sorted(entries.values()):
        first = by_reaction.setdefault(entry.reaction, entry)
        by_reaction[entry.reaction] = first._replace(roles=first.roles | entry.roles)
    return list(by_reaction.values())
