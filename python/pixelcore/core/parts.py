"""All the parts of one world, treated alike."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from pixelcore.core.forms import CELL, COUNT, TEXT, Form, ListOf, Record, TupleOf
from pixelcore.core.grid.moves import Parcel
from pixelcore.core.material_map import MaterialMap
from pixelcore.core.part import Part
from pixelcore.core.stages import Stage
from pixelcore.core.state import VERSION, State
from pixelcore.errors import DamageError, PixelcoreError, UnknownStateError

AnyPart = TypeVar("AnyPart", bound=Part)

# Parcels as chunks and the state hold them. The part that each names describes its contents.
PACKED_PARCELS = ListOf(
    Record(
        part=TEXT,
        box=TupleOf(CELL, CELL, CELL, CELL),
        id=COUNT,
        contents=Form(lambda contents: isinstance(contents, dict)),
    )
)


class Parts:
    """They are restored, and work within a stage, in the order in which they were added.

    A tree is the plain state of a whole world: the tick, and each part that is not at its default.
    """

    def __init__(self) -> None:
        self._by_name: dict[str, Part] = {}
        self.work: dict[Stage, list[Callable[[int], None]]] = {stage: [] for stage in Stage}

    def add(self, part: AnyPart) -> AnyPart:
        self._by_name[part.name] = part
        for stage, call in part.work().items():
            self.work[stage].append(call)
        return part

    @contextmanager
    def changing_work(self, part: Part) -> Iterator[None]:
        """For a block after which a part's `work` differs. It then comes last in its stages."""
        for stage, call in part.work().items():
            self.work[stage].remove(call)
        yield
        self.add(part)

    def __iter__(self) -> Iterator[Part]:
        return iter(self._by_name.values())

    def __getitem__(self, name: str) -> Part:
        if name not in self._by_name:
            raise UnknownStateError(name)
        return self._by_name[name]

    def capture(self) -> State:
        """Its arrays may be the live ones."""
        return {part.name: plain for part in self if (plain := part.form.stored(part.capture()))}

    def prepare_restore(self, tree: State) -> State:
        """All of `restore` that can be refused. It gives the live state of each part."""
        states = self._rebuilt(tree)
        for part in self:
            part.prepare_restore(states[part.name])
        return states

    def restore(self, tree: State) -> None:
        states = self.prepare_restore(tree)
        for part in self:
            part.restore(states[part.name])

    def upgraded(self, tree: State, version: int) -> State:
        """The one way back in for saves, pickles and snapshots."""
        if version < VERSION:
            tree = dict(tree)
            for part in self:
                part.upgrade(tree, version)
        if unknown := tree.keys() - self._by_name.keys() - {"tick"}:
            raise UnknownStateError(min(unknown))
        return tree

    def admitted(self, tree: State, version: int, materials: MaterialMap) -> State:
        """A file's tree, upgraded, carried over to the world's materials and checked in full."""
        with _untrusted("its state"):
            tree = dict(self.upgraded(tree, version))
            COUNT.check("tick", tree["tick"])
            for part in self:
                part.form.check(part.name, plain := tree.get(part.name, {}))
                tree[part.name] = part.remap(part.name, plain, materials)
            states = self._rebuilt(tree) | {"tick": tree["tick"]}
            for part in self:
                part.check(states[part.name], states)
        return tree

    def packed(self, part: Part, parcel: Parcel) -> State:
        contents = part.parcel_form.stored(parcel.contents)
        return {"part": part.name, "box": list(parcel.box), "id": parcel.id, "contents": contents}

    def unpacked(self, packed: State) -> Parcel:
        contents = self[packed["part"]].parcel_form.rebuilt(packed["contents"])
        return Parcel(tuple(packed["box"]), packed["id"], contents)

    def upgraded_parcels(self, parcels: list[State], version: int) -> list[State]:
        def contents(packed: State) -> State:
            parcel = Parcel(packed["box"], packed["id"], packed["contents"])
            return self[packed["part"]].upgrade_parcel(parcel, version)

        return [p | {"contents": contents(p)} for p in parcels] if version < VERSION else parcels

    def admitted_parcels(
        self, where: str, parcels: Any, version: int, materials: MaterialMap
    ) -> list[State]:
        """As `admitted`, for a file's parcels."""
        PACKED_PARCELS.check(where, parcels)
        admitted = []
        with _untrusted(where):
            for packed in self.upgraded_parcels(parcels, version):
                part = self[packed["part"]]
                part.parcel_form.check(where, packed["contents"])
                contents = part.remap_parcel(where, packed["contents"], materials)
                admitted.append(packed | {"contents": contents})
                part.check_parcel(where, self.unpacked(admitted[-1]))
        return admitted

    def _rebuilt(self, tree: State) -> State:
        return {part.name: part.form.rebuilt(tree.get(part.name, {})) for part in self}


@contextmanager
def _untrusted(what: str) -> Iterator[None]:
    """An upgrade reads a file's state before it is checked, so nonsense can trip it anywhere."""
    try:
        yield
    except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError) as error:
        if isinstance(error, PixelcoreError):
            raise
        raise DamageError(f"{what} makes no sense ({type(error).__name__}: {error})") from error
