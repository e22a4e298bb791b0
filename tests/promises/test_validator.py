"""The validator finds each kind of fault that is planted, and changes no result."""

import numpy as np
import pytest

import pixelcore as pc
from body_rig import block
from pixelcore.core.grid.planes import AIR, BODY, FLUID, TERRAIN, Mark
from pixelcore.core.stages import Stage
from pixelcore.runtime.commands import cells
from pixelcore.systems.bodies.table import words
from validator import Violation, validated
from validator.agreement import AGENTS, WARM

UNBALANCED = "the ledger does not balance"


def yard(**options):
    """A stone floor with a crate on it, and a sealed pocket of warm acid."""
    world = pc.World(128, 64, threads=1, **options)
    world.fill(pc.Rect(0, 56, 128, 8), "stone")
    world.fill(pc.Rect(100, 46, 10, 10), "glass")
    world.fill(pc.Rect(102, 48, 6, 6), "acid")
    world.heat(pc.Rect(102, 48, 6, 6), 60)
    world.spawn(block(8, 8), (20, 52))
    return world


def void(rect, materials, seed):
    return np.zeros((rect.height, rect.width), np.uint8)


def plant(world, stage, fault):
    """Makes a fault the last work of a stage. The validator must come after."""
    sim = world._session._sim
    sim.parts.work[stage].append(lambda tick: fault(sim))


def plant_in_kernel(monkeypatch, world, module, name, fault):
    sim = world._session._sim
    kernels = getattr(sim.grid.kernels, module)
    kernel = getattr(kernels, name)

    def faulty(*args):
        result = kernel(*args)
        fault(sim)
        return result

    monkeypatch.setattr(kernels, name, faulty)


def put(sim, x, y, material):
    """Changes a cell as a kernel would, with its marks and with no word to anybody."""
    ids = np.full((1, 1), sim.settings.materials[material].id, np.uint8)
    sim.grid.kernels.grid.paint(sim.grid.cells, sim.tick, x, y, block(1, 1), ids)


def test_it_changes_no_result():
    def checksums(world):
        world.spawn(block(9, 5), (60, 20), material="ice", spin=3)
        world.emit(pc.Rect(40, 0, 30, 2), "oil", rate=200)
        world.ignite(pc.Circle(20, 50, 6))
        world.explode(70, 56, 8)
        return [(world.step(10), world.checksum())[1] for _ in range(6)]

    assert checksums(validated(yard())) == checksums(yard())


def test_each_edit_that_changes_an_amount_has_declared_it():
    world = validated(pc.World.infinite(void, window=(128, 128), threads=1))
    barn = world.add_storehouse(pc.Rect(0, 0, 9, 9), capacity=8, accepts=["grain"])
    image = np.full((4, 4, 4), 200, np.uint8)
    edits = [
        lambda: world.spawn(block(9, 9), (20, 20), angle=0.7),
        lambda: world.spawn(block(4, 4), (-50, 20), persist=False),
        lambda: world.spawn(block(4, 4), (40, 20), payload={"grain": 3}),
        lambda: world.fill(pc.Rect(10, 20, 20, 1), "sand"),
        lambda: world.write(np.ones((3, 3), np.uint8), (20, 16)),
        lambda: world.stamp(image, (17, 21)),
        lambda: world.erase(pc.Circle(20, 20, 3)),
        lambda: world.focus(64, 0),
        lambda: world.add_pile((9, 9), {"grain": 5}),
        lambda: barn.deposit("grain", 20) + barn.deposit("sand", 1),
        lambda: barn.withdraw("grain", 3),
        barn.remove,
        lambda: [body.remove() for body in world.bodies],
    ]
    for edit in edits:
        before = world.census()
        edit()
        assert world.census() != before


# The ledger


@pytest.mark.parametrize("stage", Stage)
@pytest.mark.parametrize("cell", [(5, 60, "air"), (5, 5, "stone"), (5, 60, "brick")], ids=str)
def test_matter_that_is_lost_made_or_changed_in_any_stage(stage, cell):
    world = yard()
    plant(world, stage, lambda sim: put(sim, *cell))
    with pytest.raises(Violation, match=f"tick 0, the (stage {stage}|pass burn): {UNBALANCED}"):
        validated(world).step()


@pytest.mark.parametrize("cell", [(5, 5, "dirt"), (5, 5, "acid"), (5, 5, "smoke")], ids=str)
def test_corrosion_that_is_out_by_one_cell_beside_a_fire(monkeypatch, cell):
    world = yard()
    world.fill(pc.Rect(50, 46, 30, 10), "dirt")
    world.fill(pc.Rect(50, 40, 30, 6), "acid")
    world.ignite(pc.Circle(20, 50, 6))
    sound = validated(world.copy())
    sound.step(12)
    assert sound.count("dirt") < 300 and sound.count("fire") and sound.count("smoke")
    world.step(10)
    plant_in_kernel(monkeypatch, world, "automaton", "react", lambda sim: put(sim, *cell))
    with pytest.raises(Violation, match=f"the pass react: {UNBALANCED}"):
        validated(world).step()


@pytest.mark.parametrize(
    "cell",
    [(5, 60, "lava"), (5, 5, "fire"), (5, 5, "smoke"), (103, 50, "air"), (20, 52, "ash")],
    ids=str,
)
def test_melting_flames_and_ash_with_no_heat(monkeypatch, cell):
    world = yard()
    plant_in_kernel(monkeypatch, world, "automaton", "burn", lambda sim: put(sim, *cell))
    with pytest.raises(
        Violation, match=f"the pass burn: 1 cells of .* into {cell[2]} with no cause"
    ):
        validated(world).step()


def test_a_pixel_that_melts_into_two_cells(monkeypatch):
    world = yard()
    world.spawn(block(8, 8), (60, 52), material="wax")
    world.heat(pc.Rect(56, 48, 8, 2), 200)
    sim = world._session._sim
    sim.hooks.cells_changed.add(
        lambda tick, cuts: world.count("molten_wax") and put(sim, 5, 5, "molten_wax")
    )
    with pytest.raises(Violation, match=f"the pass burn: {UNBALANCED}.* {{'molten_wax': 17, 'wax'"):
        validated(world).step()


@pytest.mark.parametrize("kernel", ["detonate", "shatter", "scatter"])
def test_a_blast_that_destroys(monkeypatch, kernel):
    world = yard()
    world.fill(pc.Rect(60, 52, 4, 4), "tnt")
    world.ignite(pc.Rect(60, 52, 4, 4))
    plant_in_kernel(monkeypatch, world, "automaton", kernel, lambda sim: put(sim, 5, 60, "air"))
    with pytest.raises(Violation, match=f"the pass {kernel}: {UNBALANCED}"):
        validated(world).step()


@pytest.mark.parametrize("cell", [(5, 5, "sand"), (60, 5, "air")], ids=["too much", "too little"])
def test_an_emitter_that_is_out_by_one_cell(cell):
    world = yard()
    world.emit(pc.Rect(60, 5, 1, 1), "sand", rate=60)
    plant(world, Stage.EMITTERS, lambda sim: put(sim, *cell))
    with pytest.raises(Violation, match=f"the stage emitters: {UNBALANCED}"):
        validated(world).step()


@pytest.mark.parametrize(
    "edit",
    [
        lambda world: world.erase(pc.Rect(10, 50, 8, 10)),
        lambda world: world.fill(pc.Rect(10, 50, 8, 10), "sand"),
        lambda world: world.write(np.zeros((3, 3), np.uint8), (15, 55)),
        lambda world: world.heat(world.window, 30),
        lambda world: world.ignite(world.window),
    ],
)
def test_an_edit_that_takes_a_cell_too_many(edit):
    edit(validated(yard()))
    world = validated(yard())
    sim = world._session._sim
    sim.hooks.cells_changed.add(lambda tick, cuts: put(sim, 70, 60, "air"))
    with pytest.raises(Violation, match=f"the edit .*: {UNBALANCED}"):
        edit(world)


def test_an_erase_that_takes_a_pixel_too_many(monkeypatch):
    world, paint = validated(yard()), cells.paint
    monkeypatch.setattr(
        cells, "paint", lambda sim, *args: (paint(sim, *args), paint(sim, 20, 50, *args[2:]))
    )
    with pytest.raises(Violation, match=f"the edit fill: {UNBALANCED}"):
        world.erase(pc.Rect(16, 48, 1, 1))


def test_a_refused_edit_that_changed_something():
    def refusing(sim):
        put(sim, 5, 60, "air")
        raise pc.PixelcoreError("refused")

    with pytest.raises(Violation, match=f"the edit refusing: {UNBALANCED}"):
        validated(yard())._session.submit(refusing)


def test_a_store_that_leaks():
    world = yard()
    pile = world.add_pile((60, 56), {"grain": 5})
    plant(world, Stage.HANDS, lambda sim: sim.stores.depots[pile.id].load.take(1))
    with pytest.raises(Violation, match=f"{UNBALANCED}.*'grain': -1"):
        validated(world).step()


@pytest.mark.parametrize("part", ["grains", "bodies"])
def test_a_border_that_loses_what_crosses_it(monkeypatch, part):
    world = validated(pc.World.infinite(void, window=(128, 128), threads=1))
    world.spawn(block(6, 6), (-50, 20))
    world.spawn(block(6, 6), (-50, 0), payload={"grain": 3})
    world.fill(pc.Rect(-40, 50, 20, 6), "sand")
    world.explode(-30, 54, 6)
    for x in (64, 0):
        world.focus(x, 0)
    leaver = world._session._sim.parts[part]
    leave = leaver.leave
    monkeypatch.setattr(leaver, "leave", lambda move: leave(move)[1:])
    with pytest.raises(Violation, match=f"a move of the window: {UNBALANCED}"):
        world.focus(64, 0)


# Planes and tables


def setting(name, x, y, value):
    return lambda sim: sim.grid.planes.window(name).__setitem__((y, x), value)


def unmarking(marks):
    return lambda sim: sim.grid.planes.tiles.__iand__(Mark.ALL ^ marks)


def table(sim):
    return sim.bodies._table


def swap_two_pixels(sim):
    owner = table(sim).owner
    owner[48, 16], owner[55, 23] = owner[55, 23], owner[48, 16]
    for name in ("look", "heat"):
        plane = sim.grid.planes.window(name)
        plane[48, 16], plane[55, 23] = plane[55, 23], plane[48, 16]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (setting("rank", 5, 60, 0), "a rank does not suit"),
        (setting("rank", 103, 50, TERRAIN), "a rank does not suit"),
        (setting("motion", 103, 50, 0), "a motion does not suit"),
        (setting("motion", 5, 60, FLUID), "a motion does not suit"),
        (setting("motion", 5, 60, 3), "a fixed cell has motion"),
        (setting("heat", 103, 50, -30_000), "a heat is out of range"),
        (setting("rank", 5, 5, BODY), "a rank does not suit"),
        (setting("heat", 20, 52, 1), "a warm tile is not marked|a cell's heat is not its pixel's"),
        (lambda sim: sim.grid.planes["rank"].__setitem__((0, 0), 0), "the border of the rank"),
        (unmarking(WARM), "a warm tile is not marked"),
        (unmarking(AGENTS), "agent is not marked"),
        (lambda sim: table(sim).owner.__setitem__((52, 20), 0), "owners and the ranks disagree"),
        (lambda sim: table(sim).owner.__setitem__((52, 20), 999), "owner is no body's pixel"),
        (lambda sim: words(table(sim).pixels(1))[3].__ixor__(1 << 8), "look is not its pixel's"),
        (lambda sim: table(sim).rows["box"].__iadd__(3), "outside its box"),
        (swap_two_pixels, "a pixel that lies elsewhere"),
        (lambda sim: table(sim).set(7, "persist", False), "persist has a body that is gone"),
        (lambda sim: table(sim).set(1, "kind", 1), "not the one in force"),
    ],
)
def test_planes_and_tables_that_disagree(fault, message):
    world = yard()
    world.step(4)
    plant(world, Stage.HANDS, fault)
    with pytest.raises(Violation, match=f"the stage hands: .*({message})"):
        validated(world).step()


def test_a_grain_of_air():
    world = yard()
    world.explode(60, 56, 8)
    world._session._sim.grains.flying["material"][0] = AIR
    with pytest.raises(Violation, match="a grain is of air"):
        validated(world)


# Sleep


@pytest.mark.parametrize(
    ("material", "message"),
    [
        ("sand", "the stage motion: something slept"),
        ("lava", "the stage motion: something slept"),
        ("molten_wax", "something slept"),
    ],
)
def test_a_tile_that_sleeps_while_it_would_change(material, message):
    world = pc.World(128, 64, threads=1)
    world.fill(pc.Rect(60, 5, 9, 9), material)
    plant(world, Stage.HANDS, unmarking(Mark.AWAKE))
    with pytest.raises(Violation, match=message):
        validated(world).step(2)


def test_a_tile_that_sleeps_while_it_could_change_by_a_rare_chance():
    rare = pc.Materials.default().add_reaction(["gold", "glass"], ["rust", "*"], chance=1e-6)
    world = pc.World(128, 64, threads=1, materials=rare)
    world.fill(pc.Rect(60, 62, 1, 2), "gold")
    world.fill(pc.Rect(61, 62, 1, 2), "glass")
    validated(world.copy()).step(4)
    plant(world, Stage.HANDS, unmarking(Mark.AWAKE))
    with pytest.raises(Violation, match="a tile sleeps that could change by chance"):
        validated(world).step()


def test_a_hidden_pixel_that_sleeps_on_when_its_cover_goes():
    world = pc.World(64, 64, threads=1, physics=None)
    world.spawn(block(8, 8), (20, 20), material="metal")
    world.spawn(block(8, 8), (24, 20), material="metal")
    world.step(2)
    world.bodies[0].remove()
    sim = world._session._sim
    table(sim).rows["hidden"] = 0
    with pytest.raises(Violation, match="the stage blit: something slept"):
        validated(world).step()
