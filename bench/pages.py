"""Puts tables into the README and the docs, each between the markers that bear its name."""

import platform
import re
from pathlib import Path

from cpuinfo import get_cpu_info

from pixelcore import _native

ROOT = Path(__file__).parents[1]
END = "<!-- end of figures -->"


def machine():
    vectors = _native.grid.vector_builds()[0].upper()
    return f"{get_cpu_info()['brand_raw']} with {vectors}, Python {platform.python_version()}"


def write_table(name, text, root=ROOT):
    """Gives the page. A table with no place yet gets a section at the end of performance.md."""
    start = f"<!-- figures: {name} -->"
    block = f"{start}\n\n{text}\n\n{END}"
    place = re.compile(f"{re.escape(start)}.*?{re.escape(END)}", re.DOTALL)
    for page in (root / "README.md", *sorted(root.glob("docs/*.md"))):
        renewed, found = place.subn(lambda _: block, page.read_text("utf-8"))
        if found:
            page.write_text(renewed, "utf-8")
            return page
    page = root / "docs/performance.md"
    page.write_text(f"{page.read_text('utf-8')}\n## {name.capitalize()}\n\n{block}\n", "utf-8")
    return page
