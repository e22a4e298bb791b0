"""A key is declared once, and sets that were stored before it existed still load."""

import pickle
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

import numpy as np
import pytest
from numpy.lib import recfunctions

import pixelcore as pc
from pixelcore.core.materials import keys, material, merging

# Stored sets leave these values out, so changing one would change what old saves mean.
DEFAULTS = (
    "Material(id=0, name='x', state='gas', density=1, tags=(), color='#000', accent=None,"
    " texture='grains', opacity=1.0, glow=0.0, hardness=0.0, anchor=False, friction=0.6,"
    " bounce=0.0, repose=40.0, viscosity=0.0, temperature=20.0, thermal='passive',"
    " conductivity=0.2, heat_capacity=2.0, cooling=0.03, melts_at=None, melts_into=None,"
    " boils_at=None, boils_into=None, freezes_at=None, freezes_into=None, condenses_at=None,"
    " condenses_into=None, ignites_at=None, flammability=0.1, burn_time=2.0,"
    " burn_temperature=850.0, flame='fire', burns_into='smoke', burn_yield=0.25, needs_air=True,"
    " feeds_fire=False, quenches=False, blast=0.0, critical_mass=1, lifetime=None,"
    " decays_into='air', decay_yield=1.0, corrosion=0.0, spent_into='air', acid_proof=False"
)


@dataclass(frozen=True, kw_only=True)
class LaterMaterial(pc.Material):
    stickiness: float = keys.key(keys.share, 0.0, states=("liquid",))
    dries_into: str | None = keys.key(keys.material_name, None)


@pytest.fixture
def later(monkeypatch):
    """Adds two keys. Gives the built-in set as it is then, and pickles made before."""
    today = pc.Materials.default()
    pickles = pickle.dumps(today), pickle.dumps(today["water"])
    for module in (material, merging):
        monkeypatch.setattr(module, "Material", LaterMaterial)
    return pc.Materials.default.__wrapped__(), pickles


def test_defaults_and_the_order_of_fields_never_change():
    plain = pc.Material(id=0, name="x", state="gas", density=1, color="#000")
    assert repr(plain).startswith(DEFAULTS)


def test_the_manual_has_every_key():
    manual = (Path(__file__).parents[2] / "docs/materials.md").read_text("utf-8")
    assert [each.name for each in fields(pc.Material) if f"`{each.name}`" not in manual] == []


def test_a_stored_set_leaves_defaults_out_and_one_with_every_key_is_equal():
    materials = pc.Materials.default().add(
        "goo", state="liquid", density=9, color="#0f0", glow=0, needs_air=False, tags=["wet"]
    )
    assert materials._document["materials"]["goo"] == {
        "state": "liquid",
        "density": 9,
        "color": "#00ff00",
        "needs_air": False,
        "tags": ["wet"],
    }
    in_full = {
        each.name: {
            key: value
            for key, value in asdict(each).items()
            if value is not None and key not in ("id", "name")
        }
        for each in materials
    }
    for document in (materials._document, materials._document | {"materials": in_full}):
        assert pc.Materials._from_document(document, "a test") == materials


def test_a_new_key_is_checked_inherited_and_stored(later):
    base, _ = later
    materials = base.add("glue", like="honey", stickiness=0.5, dries_into="Wax")
    materials = materials.add("resin", like="glue", state="solid")
    assert (materials["resin"].stickiness, materials["resin"].dries_into) == (0.5, "wax")
    assert material.as_applied(materials["glue"]).stickiness == 0.5
    assert material.as_applied(materials["resin"]).stickiness == 0
    assert pickle.loads(pickle.dumps(materials)) == materials
    for mistake, message in [
        ({"stickiness": 2}, "stickiness must be from 0 to 1"),
        ({"stickyness": 1}, "did you mean 'stickiness'"),
        ({"dries_into": "waxx"}, "dries_into: unknown material 'waxx'"),
    ]:
        with pytest.raises(pc.PixelcoreError, match=message):
            base.add("honey", **mistake)


def test_pickles_from_before_a_key_load_equal(later):
    base, pickles = later
    materials, water = map(pickle.loads, pickles)
    assert materials == base and materials._document == base._document
    assert water == base["water"] and hash(water) == hash(base["water"])
    assert water.stickiness == 0 and repr(water) == repr(base["water"])


def test_kernels_take_columns_by_name_and_refuse_a_table_with_others():
    def world_with(change):
        materials = pc.Materials.default().add("goo", like="water")
        rules = materials._rules
        materials._rules = replace(rules, materials=change(rules.materials))
        world = pc.World(16, 16, materials=materials)
        world.fill(pc.Rect(4, 0, 8, 4), "goo")
        world.step(20)
        return world.read()

    def reverse(table):
        return recfunctions.repack_fields(table[list(table.dtype.names[::-1])])

    assert np.array_equal(world_with(reverse), world_with(lambda table: table))
    with pytest.raises(ValueError, match="columns of rules"):
        world_with(lambda table: recfunctions.drop_fields(table, "slope"))


def test_a_description_is_one_line_that_like_does_not_copy_and_no_checksum_sees():
    plain = pc.Materials.default().add("goo", like="water")
    told = plain.add("goo", description=" Sticks\n to  Wood ", group="Slimes")
    told = pickle.loads(pickle.dumps(told.add("goo", density=1000).add("ooze", like="goo")))
    assert (told["goo"].description, told["goo"].group) == ("Sticks to Wood", "Slimes")
    assert (told["ooze"].description, told["ooze"].group) == ("", "Slimes")
    worlds = [pc.World(16, 16, materials=materials) for materials in (plain, told)]
    for world in worlds:
        world.fill(pc.Rect(4, 0, 8, 4), "goo")
        world.step(20)
    assert worlds[0].checksum() == worlds[1].checksum()
    for mistake in ("x" * 201, 7, "\0"):
        with pytest.raises(pc.PixelcoreError, match="description must be"):
            plain.add("goo", description=mistake)
