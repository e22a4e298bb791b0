"""Each `test_NAME.py` here fills one table, which is printed at the end of the run.

    def test_a_lake(table):
        sides = {"simple": lambda: lake("simple").step, "dynamic": lambda: lake("dynamic").step}
        table.time("a tick of a lake", sides, calls=200, notes={"dynamic": "It has waves too"})

`tables.Table` has the rest. With `--write-docs` the table also replaces what stands between these
two lines, in the README or a page of the docs:

    <!-- figures: NAME -->
    <!-- end of figures -->
"""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))

from pages import ROOT, conditions, write_table
from tables import Table

TABLES = {}


def name_of(path):
    return Path(path).stem.removeprefix("test_")


def pytest_addoption(parser):
    parser.addoption("--write-docs", action="store_true", help="put the tables into the docs")
    parser.addoption("--rounds", type=int, help="at most this many rounds, for a quick look")


def pytest_configure(config):
    picks_tests = config.option.keyword or any("::" in argument for argument in config.args)
    if config.option.write_docs and picks_tests:
        raise pytest.UsageError("--write-docs replaces whole tables, so give it whole files")


@pytest.fixture
def table(request):
    return TABLES.setdefault(name_of(request.path), Table(request.config.option.rounds))


def pytest_terminal_summary(terminalreporter, exitstatus, config):
    reports = terminalreporter.getreports("failed") + terminalreporter.getreports("error")
    failed = {name_of(report.fspath) for report in reports}
    finished = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
    measured_on = conditions(config.option.rounds) if TABLES else None
    for name, table in TABLES.items():
        text = f"{table.markdown()}\n\nFrom `make bench ONLY={name}`, on {measured_on}."
        terminalreporter.write_line(f"\n### {name.capitalize()}\n\n{text}")
        if config.option.write_docs and finished and name not in failed:
            page = write_table(name, text).relative_to(ROOT)
            terminalreporter.write_line(f"Written to {page}.")
