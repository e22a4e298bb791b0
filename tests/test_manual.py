"""The manual's examples run in a scratch folder, and what it links to or names exists."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pixelcore as pc
from pixelcore import scenes
from pixelcore.cli import main
from pixelcore.core.materials.keys import keys_of
from pixelcore.core.materials.reaction import Reaction
from pixelcore.viewer.app import App

ROOT = Path(__file__).parents[1]
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *DOCS]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# Added to a command to keep it short. The last of two options wins.
SHORTER = {"run": ["--seconds", "0.1"], "diorama": ["--size", "16", "16", "16"]}


def blocks(page, language):
    return [code for kind, code in FENCED.findall(page.read_text("utf-8")) if kind == language]


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def quoted(page):
    return re.findall(r"`([^`]+)`", prose(page))


def commands(page):
    """The arguments of each `pixelcore` command, but not of a synopsis such as `info FILE`."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()] + quoted(page)
    found = (re.match(r"(?:\.venv/bin/)?pixelcore (.+)", line, re.DOTALL) for line in lines)
    calls = [shlex.split(match[1], comments=True) for match in found if match]
    return [words for words in calls if not any(word.isupper() for word in words)]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def each(pages):
    return pytest.mark.parametrize("page", list(pages), ids=lambda page: page.name)


@pytest.fixture
def readers_files(tmp_path, monkeypatch):
    """The files that the manual's commands take the reader to have."""
    monkeypatch.chdir(tmp_path)
    for name in "castle.pxw", "pond.pxw":
        pc.World(32, 32).save_copy(name)
    Path("mine.toml").write_text(blocks(ROOT / "docs/viewer.md", "toml")[0], "utf-8")
    Path("level.tmx").write_text(
        '<map orientation="orthogonal" width="4" height="3" tilewidth="8" tileheight="8"/>'
    )
    Image.fromarray(np.array([[0, 65535], [9000, 0]], np.uint16)).save("island16.png")


@each(page for page in PAGES if blocks(page, "python"))
def test_the_examples_of_a_page_run(page, tmp_path):
    script = tmp_path / "page.py"
    script.write_text("\n".join(blocks(page, "python")), "utf-8")
    result = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@each(page for page in PAGES if blocks(page, "toml"))
def test_the_materials_files_of_a_page_load(page, tmp_path):
    for block in blocks(page, "toml"):
        (tmp_path / "page.toml").write_text(block, "utf-8")
        assert pc.Materials.load(tmp_path / "page.toml") != pc.Materials.default()


@each(page for page in PAGES if commands(page))
@pytest.mark.usefixtures("readers_files")
def test_the_commands_of_a_page_run(page, monkeypatch):
    # The viewer lays out one frame, with no window.
    monkeypatch.setattr("pixelcore.viewer.launch.show", lambda *given: App(*given).frame(0))
    monkeypatch.setattr("pixelcore.cli.diorama._FRAMES", 2)
    for words in commands(page):
        assert main(words + SHORTER.get(words[0], [])) == 0, words
        if "-o" in words:
            assert Path(words[words.index("-o") + 1]).stat().st_size


@each(PAGES)
def test_every_link_leads_to_a_file_and_its_heading(page):
    def is_there(file, heading):
        target = page.parent / file if file else page
        return target.exists() and (not heading or heading in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    assert [link for link in links if not is_there(*link)] == []


@each(PAGES)
def test_the_paths_and_make_targets_of_a_page_exist(page):
    names = quoted(page)
    paths = [n for n in names if re.fullmatch(r"(python|cpp|bindings|tests|bench|examples)/\S*", n)]
    assert [path for path in paths if not (ROOT / path).exists()] == []

    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text("utf-8"), re.MULTILINE)
    named = re.findall(r"^make ([\w-]+)", "\n".join(names + blocks(page, "sh")), re.MULTILINE)
    assert [target for target in named if target not in targets] == []


def test_the_readme_lists_every_page_once():
    listed = re.findall(r"^\| \[.+?\]\(docs/(\w+\.md)\)", prose(ROOT / "README.md"), re.MULTILINE)
    assert sorted(listed) == [page.name for page in DOCS]


def test_the_viewers_page_names_every_scene():
    assert set(scenes.NAMES) - set(quoted(ROOT / "docs/viewer.md")) == set()


def test_the_reference_names_every_key():
    keys = {*keys_of(pc.Material), *keys_of(Reaction)}
    assert keys - set(quoted(ROOT / "docs/api.md")) == set()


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


def test_the_materials_page_names_every_built_in_material():
    names = {material.name for material in pc.Materials.default()}
    assert names - set(quoted(ROOT / "docs/materials.md")) == set()
