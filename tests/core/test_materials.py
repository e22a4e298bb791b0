import codecs
import pickle

import pytest

import pixelcore as pc
from scenery import cells_of, settle

GOO = """
[materials.goo]
like = "water"
color = "#7fd13b"
density = 1300  # kg/m³

[materials."Crème"]
like = "Goo"
viscosity = 0.9
freezes_at = false

[[reactions]]
between = ["goo", "lava"]
into = ["steam", "stone"]
chance = 0.3
"""


def load(tmp_path, text):
    path = tmp_path / "mes matériaux.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return pc.Materials.load(path)


def test_the_built_in_materials_are_many_and_each_plays_differently():
    looks = {"id", "name", "color", "accent", "texture", "opacity", "glow"}
    behaviours = {
        tuple(value for key, value in vars(material).items() if key not in looks)
        for material in pc.Materials.default()
    }
    assert len(behaviours) == len(pc.Materials.default()) >= 30


def test_a_file_extends_the_built_in_set_and_keeps_its_ids(tmp_path):
    materials, default = load(tmp_path, GOO), pc.Materials.default()
    assert list(materials)[: len(default)] == list(default)
    goo, cream = materials["GOO"], materials["CRE\u0300ME"]
    assert (goo.id, goo.state, goo.density, goo.boils_into) == (
        len(default),
        "liquid",
        1300,
        "steam",
    )
    assert (cream.color, cream.viscosity, cream.freezes_into) == ("#7fd13b", 0.9, None)
    assert pickle.loads(pickle.dumps(materials)) == materials != default


def test_a_users_material_moves_and_reacts(tmp_path):
    world = pc.World(20, 40, materials=load(tmp_path, GOO))
    world.fill(pc.Rect(0, 30, 20, 10), "water")
    world.fill(pc.Rect(0, 25, 20, 5), "goo")
    settle(world)
    assert cells_of(world, "goo")[35:].all()
    world.fill(pc.Rect(0, 38, 20, 2), "lava")
    world.step(10)
    assert world.count("stone") and world.count("goo") < 60


def test_overriding_changes_only_the_keys_given():
    materials = pc.Materials.default().add("Sand", density=500)
    assert (materials["sand"].density, materials["sand"].state) == (500, "powder")
    assert pc.Materials.default()["sand"].density == 1600


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + GOO.encode(),
        GOO.replace("\n", "\r\n").encode(),
        GOO.replace("\n", "\r").encode(),
        GOO.encode("utf-16"),
        codecs.BOM_UTF16_BE + GOO.encode("utf-16-be"),
        GOO.encode("utf-16-le"),
        GOO.upper().replace("FALSE", "false").encode(),
    ],
    ids=["bom", "crlf", "cr", "utf-16", "big-endian", "no mark", "capitals"],
)
def test_an_ordinary_file_reads_like_a_clean_one(tmp_path, saved):
    assert load(tmp_path, saved) == load(tmp_path, GOO)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            '[materials.a]\nlike = "watr"',
            "materials.a: like: unknown material 'watr'; did you mean 'water'",
        ),
        (
            "[materials.sand]\ndensty = 3",
            "materials.sand: unknown key 'densty'; did you mean 'density'",
        ),
        ('[materials.sand]\nstate = "liqid"', "unknown state 'liqid'; did you mean 'liquid'"),
        ("[material.sand]", "unknown key 'material'; did you mean 'materials'"),
        ('[materials.sand]\ndensity = "3"', "materials.sand: density must be a number, not '3'"),
        ("[materials.sand]\ndensity = nan", "density must be finite"),
        ("[materials.sand]\nrepose = 80", "repose must be from 27 to 63, not 80"),
        ('[materials.sand]\ncolor = "tan"', "color must be a colour such as"),
        ('[materials.a]\nstate = "gas"', "materials.a: the key 'density' is missing"),
        ('[materials.a]\nlike = "b"\n[materials.b]\nlike = "a"', "a → b → a"),
        ("[materials.gold]\nmelts_at = 5", "melts_at and melts_into go together"),
        ("[materials.water]\nfreezes_at = 200", "freezes_at must be below boils_at"),
        (
            '[materials.wood]\nburns_into = "ahs"',
            "burns_into: unknown material 'ahs'; did you mean 'ash'",
        ),
        ('[materials.air]\nstate = "solid"', "air is empty space"),
        ("[materials.Sand]\n[materials.SAND]", "'sand' is defined twice"),
        (
            '[[reactions]]\nbetween = ["#flamable", "ice"]\ninto = ["*", "*"]',
            "did you mean '#flammable'",
        ),
        ('[[reactions]]\nbetween = ["ice"]', "reaction 1: between must be a list of two names"),
        (
            '[[reactions]]\nbetween = ["air", "air"]\ninto = ["fog", "*"]',
            "cannot react with itself",
        ),
        ("[materials.sand", "not valid TOML"),
        ("# café".encode("cp1252"), "line 1: not UTF-8"),
        (b" " * (4 * 2**20 + 1), "limit of 4 MiB"),
        ("".join(f'[materials.m{n}]\nlike = "ice"\n' for n in range(250)), "the limit is 256"),
    ],
    ids=lambda value: None if len(value) < 200 else "long",
)
def test_a_mistake_names_the_file_the_key_and_the_nearest_word(tmp_path, text, message):
    with pytest.raises(pc.PixelcoreError) as caught:
        load(tmp_path, text)
    assert "mes matériaux.toml" in str(caught.value)
    assert message in str(caught.value)


def test_a_missing_file_is_the_error_that_python_users_catch(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"nowhere\.toml does not exist"):
        pc.Materials.load(tmp_path / "nowhere.toml")


def test_a_full_set_still_orders_matter_by_density(tmp_path):
    extra = 256 - len(pc.Materials.default())
    text = "".join(
        f'[materials.m{n}]\nlike = "mercury"\ndensity = {5001 + 9 * n}\n' for n in range(extra)
    )
    world = pc.World(4, 8, materials=load(tmp_path, text))
    world.fill(pc.Rect(0, 0, 4, 4), f"m{extra - 1}")
    world.fill(pc.Rect(0, 4, 4, 4), f"m{extra - 9}")
    settle(world)
    assert (world.read()[4:] == 255).all()


@pytest.mark.parametrize("key", ["Gelée", '"Gelée"', "溶岩", "лёд_2"])
def test_a_name_in_any_script_needs_no_quotes(tmp_path, key):
    path = tmp_path / "materials.toml"
    path.write_text(f'[Materials.{key}]  # new\nlike = "water"\ndensity = 1300\n', "utf-8")
    assert pc.Materials.load(path)[key.strip('"').upper()].density == 1300
