"""The keys of a reaction, as files and `add_reaction` give them."""

import pickle
import re
from pathlib import Path

import pytest

import pixelcore as pc
from pixelcore.core.materials.keys import keys_of
from pixelcore.core.materials.reaction import Reaction

EVERY_KEY = """
[materials.tip]
like = "grass"
memory = 9
reacts_like = "vine"

[[reactions]]
between = ["tip", "#liquid"]
into = ["wood", {tip = 9, "*" = 1.5, "#remembered" = 1}]
chance = 0.5
side = ["above", "below_left"]
near = "#organic"
not_near = "air"
min_temperature = -5
max_temperature = 40.5
min_memory = 1
max_memory = 200
charged = false
terrain = true
set_memory = ["#second", "first - 1"]
add_heat = -20
blast_radius = 2.5
swap = true
fixed = true
"""


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "garden.toml"
    path.write_bytes(text.encode(encoding))
    return pc.Materials.load(path)


def test_a_file_of_every_key_reads_the_same_however_it_was_saved(tmp_path):
    assert all(re.search(rf"^{key} = ", EVERY_KEY, re.MULTILINE) for key in keys_of(Reaction))
    plain = load(tmp_path, EVERY_KEY)
    shouted = EVERY_KEY.upper().replace("TRUE", "true").replace("FALSE", "false")
    assert load(tmp_path, shouted) == plain
    for encoding in ("utf-8-sig", "utf-16"):
        assert load(tmp_path, EVERY_KEY.replace("\n", "\r\n"), encoding) == plain
    assert load(tmp_path, EVERY_KEY.replace("- 1", "- 2")) != plain


def test_python_pickles_and_saves_keep_every_key(tmp_path):
    materials = load(tmp_path, EVERY_KEY)
    entry = materials._document["reactions"][-1]
    added = pc.Materials.default().add("tip", like="grass", memory=9, reacts_like="vine")
    assert added.add_reaction(**entry) == materials == pickle.loads(pickle.dumps(materials))
    with pc.World(8, 8, materials=materials) as world:
        world.save(tmp_path / "world.pxw")
    with pc.World.open(tmp_path / "world.pxw") as world:
        assert world.materials == materials


def test_the_manual_has_every_key():
    manual = (Path(__file__).parents[2] / "docs/materials.md").read_text("utf-8")
    assert [key for key in keys_of(Reaction) if f"`{key}`" not in manual] == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("min_temprature = 3", "unknown key 'min_temprature'; did you mean 'min_temperature'"),
        ('side = "abvoe"', "unknown side 'abvoe'; did you mean 'above'"),
        ('side = ["left", "above-right"]', "did you mean 'above_right'"),
        ("side = []", "at least one side"),
        ("side = 3", "side must be a name"),
        ('near = "watr"', "near: unknown material 'watr'; did you mean 'water'"),
        ('not_near = "#organik"', "not_near: unknown tag '#organik'; did you mean '#organic'"),
        ('into = ["*", {wod = 1}]', "into: unknown material 'wod'; did you mean 'wood'"),
        ('into = ["*", "#remember"]', "did you mean '#remembered'"),
        ('into = ["*", {}]', "1 to 16 products"),
        ('into = ["*", {wood = 0}]', "a weight above 0"),
        ('into = ["*", {wood = -1}]', "the weight of 'wood' must be from 0"),
        ('into = ["*", {wood = 1, WOOD = 2}]', "weighs 'wood' twice"),
        ('set_memory = [0, "frist-1"]', "unknown source 'frist'; did you mean 'first'"),
        ('set_memory = [0, "first-"]', 'such as "first-1"'),
        ('set_memory = [0, "first+256"]', "the offset must be from -255 to 255"),
        ("set_memory = [0, 256]", "set_memory must be from 0 to 255"),
        ("set_memory = 3", "a list of two memories"),
        ("min_memory = 1.5", "a whole number"),
        ("min_memory = 5\nmax_memory = 4", "min_memory must not be above max_memory"),
        ("min_temperature = 5\nmax_temperature = 4", "must not be above max_temperature"),
        ("blast_radius = 65", "from 0 to 64"),
        ("add_heat = nan", "finite"),
        ('charged = "yes"', "True or False"),
    ],
)
def test_a_mistake_names_the_file_the_reaction_and_the_nearest_word(tmp_path, line, message):
    start = '[[reactions]]\nbetween = ["ice", "oil"]\nswap = true\n'
    with pytest.raises(pc.PixelcoreError) as caught:
        load(tmp_path, start + start + line)
    assert "garden.toml: reaction 2" in str(caught.value) and message in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[materials.oil]\nreacts_like = "watr"', "did you mean 'water'"),
        ('[materials.oil]\nreacts_like = "air"', "air is empty space"),
        ('[materials.oil]\nreacts_like = "ice"\n[materials.ice]\nreacts_like = "oil"', "oil → ice"),
        ("[materials.ice]\nmemory = 256", "memory must be from 0 to 255"),
        ('[[reactions]]\nbetween = ["ice", "oil"]\nside = "left"', "the key 'into' is missing"),
    ],
)
def test_other_mistakes(tmp_path, text, message):
    with pytest.raises(pc.PixelcoreError, match=r"garden\.toml") as caught:
        load(tmp_path, text)
    assert message in str(caught.value)


def test_the_limits(tmp_path):
    def many(count, first="ice", second="oil", kinds=256):
        reaction = '[[reactions]]\nbetween = ["{}", "{}"]\nswap = true\nmin_memory = {}\n'
        return "".join(reaction.format(first, second, 1 + n % kinds) for n in range(count))

    full = load(tmp_path, many(32))
    with pytest.raises(
        ValueError, match="ice and oil have 33 reactions; the limit for a pair is 32"
    ):
        full.add_reaction(["oil", "ice"], swap=True, side="left")
    load(tmp_path, many(1024, kinds=2))
    with pytest.raises(ValueError, match="the limit for a set is 1,024"):
        load(tmp_path, many(1025, kinds=2))
    with pytest.raises(ValueError, match="the limit is 200,000"):
        load(tmp_path, many(1000, "#solid", "#solid", kinds=2))
    # The release took any number of plain ones.
    load(tmp_path, '[[reactions]]\nbetween = ["ice", "oil"]\ninto = ["*", "fog"]\n' * 1100)
