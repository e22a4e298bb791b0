"""Puts tables into the README and the docs, each between the markers that bear its name."""

import platform
import re
from pathlib import Path

import psutil
from cpuinfo import get_cpu_info

from pixelcore import _native

ROOT = Path(__file__).parents[1]
END = "<!-- end of figures -->"


def conditions(most_rounds):
    """Where the figures were taken, and any reason to doubt them."""
    vectors = _native.grid.vector_builds()[0].upper()
    text = f"{get_cpu_info()['brand_raw']} with {vectors} and Python {platform.python_version()}"
    if most_rounds:
        text += f", with `--rounds {most_rounds}`"
    if psutil.getloadavg()[0] > psutil.cpu_count():
        text += ". Other programs kept every core busy, so the times are too long"
    return text


def write_table(name, text):
    """Gives the page. A table with no place yet gets a section at the end of performance.md."""
    start = f"<!-- figures: {name} -->"
    block = f"{start}\n\n{text}\n\n{END}"
    place = re.compile(f"{re.escape(start)}.*?{re.escape(END)}", re.DOTALL)
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))):
        renewed, found = place.subn(lambda _: block, page.read_text("utf-8"))
        if found:
            page.write_text(renewed, "utf-8")
            return page
    page = ROOT / "docs/performance.md"
    page.write_text(f"{page.read_text('utf-8')}\n## {name.capitalize()}\n\n{block}\n", "utf-8")
    return page
