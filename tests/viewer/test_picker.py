"""Groups, descriptions and the search."""

import pytest

import pixelcore as pc
from pixelcore.viewer.materials.catalogue import catalogue, search
from viewer.rig import app_on, click, floored, labels, tap, type_in


@pytest.fixture
def app():
    return app_on(floored(materials=pc.Materials.extended()))


def listed(app):
    return [button.label for button, _ in app.chrome.buttons() if button.icon]


@pytest.mark.parametrize("materials", [pc.Materials.default, pc.Materials.extended])
def test_every_built_in_material_has_a_group_and_a_written_line(materials):
    entries = catalogue(materials()).values()
    assert len(entries) == len(materials()) - 1
    assert [e.name for e in entries if e.group == "Yours" or "kg/m³" in e.description] == []


def test_users_materials_are_described_by_their_own_words_or_else_by_their_keys():
    entries = catalogue(
        pc.Materials.default()
        .add("goo", like="oil")
        .add_reaction(["#organic", "goo"], ["goo", "goo"])
        .add("dust", like="sand", description="Gets everywhere", group="powders")
        .add("seed", state="gas", density=2, color="#fff", lifetime=3, group="Spores")
        .add("wood", ignites_at=False)
        .add("sand", color="#f00")
    )
    assert entries["goo"][2:4] == (
        "Yours",
        "A liquid of 820 kg/m³. Reacts with anything organic. Burns from 230 °C",
    )
    assert entries["dust"][2:4] == ("Powders", "Gets everywhere")
    assert entries["seed"][2:4] == ("Spores", "A gas of 2 kg/m³. Fades in 3 s")
    assert entries["wood"].description == "A solid of 600 kg/m³"
    assert entries["sand"].description == "Piles up, and melts into glass"


@pytest.mark.parametrize(
    ("query", "first", "also"),
    [
        ("SAND", "sand", "quicksand"),
        ("molten_c", "molten_copper", "molten_copper"),
        (" ice  dry", "dry_ice", "dry_ice"),
        ("explodes", "hydrogen", "tnt"),
    ],
)
def test_a_search_puts_names_before_descriptions(query, first, also):
    found = [entry.name for entry in search(catalogue(pc.Materials.extended()), query)]
    assert found[0] == first and also in found


def test_a_group_lists_only_its_own(app):
    click(app, "Machines")
    assert listed(app) == ["cloner", "drain", "sponge", "fan", "conveyor", "conveyor left"]
    click(app, "fan")
    assert "fan: Blows to the right" in labels(app)


def test_typing_narrows_the_list_and_fires_no_key(app, tmp_path):
    keys = [key for group in app.controls().values() for c in group for key in c.actions]
    before = app.mode.world.checksum(), labels(app)[:22]
    app.key_down("d")
    type_in(app, "/")
    tap(app, *(set(keys) - {"ctrl+q", "ctrl+s", "escape"}))
    type_in(app, "prwd 8.lgh")
    assert (listed(app), app.stage.held, app.help, app.page) == ([], set(), None, "")
    assert (app.mode.world.checksum(), labels(app)[:22]) == before
    assert not (app.mode.clock.paused or app.mode.display.is_dark or any(tmp_path.iterdir()))
    for _ in range(12):
        app.edit("backspace")
    type_in(app, "molten")
    assert listed(app)[:2] == ["molten metal", "molten glass"]
    app.edit("arrow_down")
    type_in(app, "\n ")
    assert (app.mode.tools.brush.material, app.mode.clock.paused) == ("molten_glass", True)


def test_a_world_with_few_materials_says_where_more_are(app):
    few = app_on(floored())
    type_in(few, "/battery")
    assert labels(few)[-1].startswith("New starts a canvas")
    assert labels(app)[-1] == "conveyor left"


def test_escape_or_no_match_leaves_the_choice_alone(app):
    type_in(app, "/zzz\n/lava")
    tap(app, "escape")
    assert (app.mode.tools.brush.material, len(listed(app))) == ("sand", 128)


def test_a_material_that_is_chosen_by_key_is_scrolled_into_sight(app):
    type_in(app, "/drain\n")
    place = next(area for button, area in app.chrome.buttons() if button.label == "drain")
    assert app.chrome.list.area.holds(place.x, place.y + place.height - 1)
