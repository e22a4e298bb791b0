"""The manual's examples run, each page's in order and in a scratch folder."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import pixelcore as pc

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p)], ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page, tmp_path):
    script = tmp_path / "page.py"
    script.write_text("\n".join(examples(page)), "utf-8")
    result = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_reference_names_all_that_is_public():
    reference = (ROOT / "docs/api.md").read_text("utf-8")
    owners = (
        pc.World,
        pc.WorldBatch,
        pc.Body,
        pc.Hand,
        pc.Store,
        pc.Joint,
        pc.Character,
        pc.Emitter,
        pc.Materials,
    )
    names = {*pc.__all__, *(name for owner in owners for name in dir(owner) if name[0] != "_")}
    assert sorted(name for name in names if not re.search(rf"[`. ]{name}[`(.]", reference)) == []


def test_the_materials_page_names_every_key_and_material():
    page = (ROOT / "docs/materials.md").read_text("utf-8")
    names = [*vars(pc.Materials.default()["air"]), *(m.name for m in pc.Materials.default())]
    assert [name for name in names if f"`{name}`" not in page] == []
