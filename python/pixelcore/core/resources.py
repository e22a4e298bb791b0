"""Resources as numbers. Every move is a `take` and an `add`, so no unit or quality is ever lost."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from pixelcore.core import checks
from pixelcore.core.forms import Form, ListOf, Record, require, whole
from pixelcore.core.material_map import MaterialMap
from pixelcore.core.materials import Material, Materials
from pixelcore.core.part import named
from pixelcore.core.state import State
from pixelcore.errors import BadTypeError, BadValueError

THOUSANDTHS = 1000
MAX_QUALITY = 1000
MAX_TIER = 255
# With the highest quality, this still fits in 64 bits.
MAX_UNITS = 10**12
# Siphoning can add to what the limit let in.
MAX_STORED_UNITS = 4 * MAX_UNITS
MAX_WORTH = MAX_QUALITY * THOUSANDTHS  # Of one unit.
MAX_NAME_LENGTH = 256


class Lot(NamedTuple):
    """Units of one resource and tier. `quality` is their mean."""

    resource: str
    amount: int
    quality: float = 1.0
    tier: int = 0


Contents: TypeAlias = Mapping[str, int] | Lot | list[Lot] | tuple[Lot, ...]


class Stack(NamedTuple):
    """A lot as it is kept: `worth` is the sum of its units' qualities, in thousandths."""

    resource: str
    tier: int
    amount: int
    worth: int


class Load:
    """Each resource and tier is kept apart, and in order of name and tier."""

    __slots__ = ("stacks", "total")

    def __init__(self, stacks: Iterable[Stack] = ()) -> None:
        self.stacks: list[Stack] = []
        self.total = 0
        self.add(stacks)

    def __bool__(self) -> bool:
        return self.total > 0

    def __iter__(self) -> Iterator[Stack]:
        return iter(self.stacks)

    def add(self, stacks: Iterable[Stack]) -> None:
        merged = {stack[:2]: stack for stack in self.stacks}
        for stack in stacks:
            if stack.amount:
                self.total += stack.amount
                if old := merged.get(stack[:2]):
                    stack = Stack(*stack[:2], old.amount + stack.amount, old.worth + stack.worth)
                merged[stack[:2]] = stack
        self.stacks = sorted(merged.values())

    def take(
        self, limit: int, resources: Collection[str] | None = None, tier: int | None = None
    ) -> list[Stack]:
        """Removes up to `limit` units, each with its share of the quality."""
        taken, kept = [], []
        for stack in self.stacks:
            wanted = (resources is None or stack.resource in resources) and (
                tier is None or stack.tier == tier
            )
            amount = min(limit, stack.amount) if wanted else 0
            worth = stack.worth * amount // stack.amount
            if amount:
                taken.append(Stack(*stack[:2], amount, worth))
            if amount < stack.amount:
                kept.append(Stack(*stack[:2], stack.amount - amount, stack.worth - worth))
            limit -= amount
            self.total -= amount
        self.stacks = kept
        return taken

    def amounts(self) -> dict[str, int]:
        return dict(tally(self.stacks))

    def quality(self, resource: str) -> float:
        stacks = [stack for stack in self.stacks if stack.resource == resource]
        return sum(s.worth for s in stacks) / (THOUSANDTHS * units(stacks)) if stacks else 0.0

    def lots(self) -> list[Lot]:
        return [
            Lot(s.resource, s.amount, s.worth / (THOUSANDTHS * s.amount), s.tier)
            for s in self.stacks
        ]


def units(stacks: Iterable[Stack]) -> int:
    return sum(stack.amount for stack in stacks)


def tally(stacks: Iterable[Stack]) -> Counter[str]:
    amounts: Counter[str] = Counter()
    for stack in stacks:
        amounts[stack.resource] += stack.amount
    return amounts


def plain(resource: str, amount: int) -> Stack:
    """Matter from the grid, which has quality 1 and tier 0."""
    return Stack(resource, 0, amount, amount * THOUSANDTHS)


def spelling(name: str, materials: Materials) -> str:
    """A material goes by its own name, in whatever letter case it is given."""
    return materials[name].name if name in materials else name


class _ResourceName(Form):
    def __init__(self) -> None:
        super().__init__(lambda name: isinstance(name, str) and 0 < len(name) <= MAX_NAME_LENGTH)

    def remapped(self, where: str, plain: Any, materials: MaterialMap) -> Any:
        return spelling(plain, materials.present)


def _checked_worth(**fields: Any) -> Stack:
    stack = Stack(**fields)
    require("a load", stack.worth <= stack.amount * MAX_WORTH)
    return stack


RESOURCE = _ResourceName()
LOAD = ListOf(
    Record(
        _checked_worth,
        resource=RESOURCE,
        tier=whole(0, MAX_TIER).by_default(0),
        amount=whole(1, MAX_STORED_UNITS),
        worth=whole(0, 2**63),
    ),
    Load,
)


def upgraded_load(rows: Any) -> list[State]:
    """From version 1."""
    return [named("resource tier amount worth", row) for row in rows]


def checked_resource(value: Any, materials: Materials) -> str:
    if isinstance(value, Material):
        value = value.name
    if not isinstance(value, str):
        raise BadTypeError(f"a resource is given by its name, not {checks.shown(value)}")
    if not 0 < len(value) <= MAX_NAME_LENGTH:
        raise BadValueError(
            f"a resource's name must have 1 to {MAX_NAME_LENGTH} characters,"
            f" not {checks.shown(value)}"
        )
    name = spelling(str(value), materials)
    if name == "air":
        raise BadValueError("air is not matter, and cannot be a resource")
    return name


def checked_stack(lot: Lot, materials: Materials) -> Stack:
    resource = checked_resource(lot.resource, materials)
    amount = checks.integer(f"the amount of {checks.shown(resource)}", lot.amount, 0, MAX_UNITS)
    quality = round(checks.number("quality", lot.quality, 0, MAX_QUALITY) * THOUSANDTHS)
    return Stack(resource, checks.integer("tier", lot.tier, 0, MAX_TIER), amount, amount * quality)


def checked_stacks(name: str, value: Any, materials: Materials) -> list[Stack]:
    if isinstance(value, Mapping):
        lots = [Lot(resource, amount) for resource, amount in value.items()]
    elif isinstance(value, Lot):
        lots = [value]
    elif isinstance(value, list | tuple) and all(isinstance(item, Lot) for item in value):
        lots = list(value)
    else:
        raise BadTypeError(
            f"{name} must map resource names to amounts, or be a list of Lot,"
            f" not {checks.shown(value)}"
        )
    return [checked_stack(lot, materials) for lot in lots]
