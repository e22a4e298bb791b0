"""State can grow. A throw-away system adds a part, two body columns and a plane, in one line."""

import pickle
import sqlite3
from contextlib import closing

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block
from pixelcore.core.forms import COUNT, ById, MaterialName, Maybe, Record, TupleOf, whole
from pixelcore.core.grid.moves import Parcel, fits
from pixelcore.core.grid.planes import Plane
from pixelcore.core.part import Part
from pixelcore.core.stages import Stage
from pixelcore.runtime.wiring import Wiring
from pixelcore.systems.bodies.columns import Column
from runtime.history.scenes import flat

PLACE = TupleOf(whole(-999, 999), whole(-999, 999))


class Flags(Part):
    """Flags stand at places, and count the ticks for which any has been loaded."""

    name = "flags"
    form = Record(places=ById(PLACE), ticks=COUNT.by_default(0), cloth=Maybe(MaterialName()))
    parcel_form = Record(place=PLACE)

    def __init__(self, context, bodies):
        self.places, self.ticks, self.cloth = {}, 0, None
        bodies.add_column(Column("team", whole(0, 9).by_default(0), inherited=True))
        bodies.add_column(Column("medals", COUNT.by_default(1)))
        context.grid.add_plane(Plane("chalk", np.uint16, limits=(0, 900)))

    def work(self):
        return {Stage.EMITTERS: self._wave}

    def _wave(self, tick):
        self.ticks += bool(self.places)

    def count(self, census):
        census.resources["flag"] += len(self.places)

    def leave(self, move):
        gone = [id_ for id_, place in self.places.items() if not fits(place * 2, move.new)]
        return [Parcel(self.places[id_] * 2, id_, {"place": self.places.pop(id_)}) for id_ in gone]

    def enter(self, move, returning):
        self.places |= {parcel.id: parcel.contents["place"] for parcel in returning}


def wire_in(monkeypatch):
    wire = Wiring.__init__

    def with_flags(self, settings):
        wire(self, settings)
        self.flags = self.parts.add(Flags(self.context, self.bodies))

    monkeypatch.setattr(Wiring, "__init__", with_flags)


@pytest.fixture
def wired(monkeypatch):
    wire_in(monkeypatch)


def plant(sim):
    sim.flags.places[1], sim.flags.cloth = (-100, 3), "wax"


def enlist(sim):
    sim.bodies[1]["team"], sim.bodies[1]["medals"] = 7, 3


def chalk(sim, value=800):
    sim.grid.writable("chalk")[70, 5] = value
    sim.grid.planes.mark(5, 70, 1, 1)


# Each input, what it changes, and that before and after.
CHANGES = {
    "part": (plant, lambda sim: sim.flags.places, {}, {1: (-100, 3)}),
    "column": (
        enlist,
        lambda sim: (sim.bodies[1]["team"], sim.bodies[1]["medals"]),
        (0, 1),
        (7, 3),
    ),
    "plane": (chalk, lambda sim: np.argwhere(sim.grid.writable("chalk")).tolist(), [], [[70, 5]]),
}
each_change = pytest.mark.parametrize(
    ("change", "look", "before", "after"), CHANGES.values(), ids=CHANGES
)


def field(**options):
    world = pc.World.infinite(flat, window=(256, 128), **options)
    world.spawn(block(20, 6), (-100, 30))
    return world


def seen(world, look):
    with world._session as sim:
        return look(sim)


@each_change
def test_it_is_checksummed_copied_and_rewound(wired, change, look, before, after):
    world = field(history=50)
    world.step(5)
    unchanged, snapshot = world.checksum(), world.snapshot()
    moment = world.moment
    world._session.submit(change)
    assert world.checksum() != unchanged
    world.step(5)
    changed = world.checksum()
    world.seek(moment)
    assert (seen(world, look), world.checksum()) == (before, unchanged)
    world.seek(10)
    for twin in (world, world.copy(), pickle.loads(pickle.dumps(world))):
        assert (seen(twin, look), twin.checksum()) == (after, changed)
    world.restore(snapshot)
    assert (seen(world, look), world.checksum()) == (before, unchanged)


@each_change
@pytest.mark.parametrize("focus", [0, 64, 640], ids=["loaded", "just outside", "far outside"])
def test_it_is_saved_and_streamed(wired, tmp_path, focus, change, look, before, after):
    with field(path=tmp_path / "a.pxw") as world:
        world._session.submit(change)
        world.focus(focus, 0)
        assert not focus or not (world.bodies or world.census().get("flag"))
        assert not focus or not seen(world, CHANGES["plane"][1])
    with pc.World.open(world.path, generator=flat) as opened:
        assert opened.checksum() == world.checksum()
        opened.focus(0, 0)
        assert seen(opened, look) == after


@each_change
def test_what_lacks_it_opens_with_its_default(tmp_path, monkeypatch, change, look, before, after):
    with field(path=tmp_path / "a.pxw") as world:
        world.focus(640, 0)
        pickled = pickle.dumps(world)
    wire_in(monkeypatch)
    for opened in (pc.World.open(world.path, generator=flat), pickle.loads(pickled)):
        assert opened.checksum() == world.checksum()
        opened.focus(0, 0)
        assert seen(opened, look) == before


@each_change
def test_a_version_without_it_says_so(tmp_path, monkeypatch, change, look, before, after):
    wire_in(monkeypatch)
    with field(path=tmp_path / "a.pxw") as world:
        world._session.submit(change)
        snapshot = world.snapshot()
    monkeypatch.undo()
    with pytest.raises(OSError, match=r"newer pixelcore: it holds '.*(flags|medals|chalk)'"):
        pc.World.open(world.path, generator=flat)
    other = field()
    unchanged = other.checksum()
    with pytest.raises(ValueError, match="newer pixelcore"):
        other.restore(snapshot)
    assert other.checksum() == unchanged


def test_at_its_default_it_takes_no_memory_and_no_room_in_a_file(wired, tmp_path):
    def records():
        world.save(tmp_path / "a.pxw")
        with closing(sqlite3.connect(world.path)) as db:
            return db.execute("SELECT name, digest FROM records WHERE name != 'world'").fetchall()

    world = field()
    plain, snapshot = sorted(records()), world.snapshot()
    with world._session as sim:
        assert not hasattr(sim.grid.planes, "chalk") and not sim.bodies._table.sparse["team"]
    world._session.submit(plant)
    assert "state/flags" in dict(records()).keys() - dict(plain).keys()
    world.restore(snapshot)
    assert sorted(records()) == plain


def test_a_fragment_takes_only_the_inherited_columns(wired):
    world = field()
    world._session.submit(enlist)
    world.erase(pc.Rect(-97, 0, 1, 39))
    assert seen(world, lambda sim: (sim.bodies[2]["team"], sim.bodies[2]["medals"])) == (7, 1)


def test_a_part_works_counts_and_is_checked_like_the_rest(wired, tmp_path):
    with field(path=tmp_path / "a.pxw") as world:
        world._session.submit(plant)
        world.step(4)
        assert (seen(world, lambda sim: sim.flags.ticks), world.count("flag")) == (4, 1)
        world._session.submit(chalk, 901)
    with pytest.raises(OSError, match="chalk has an impossible value"):
        pc.World.open(world.path, generator=flat)
