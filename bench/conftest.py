"""Prints the results as the Markdown tables that docs/performance.md holds.

A benchmark names its work with `benchmark.group` and who did it with `extra_info["side"]`.
`extra_info["calls"]` is how many times one round does that work. `extra_info["seconds"]` replaces
the time of a round, for a benchmark that times only a part of it. Other keys become notes.
"""

import sys
from itertools import groupby
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{number(seconds / size)} {unit}"
    return f"{number(seconds * 1e6)} µs"


def number(value):
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table(results):
    yield "| Work | Side | Time | Ratio | Notes |"
    yield "|---|---|---|---|---|"
    for work in dict.fromkeys(result.group for result in results):
        first = None
        for result in (result for result in results if result.group == work):
            notes = dict(result.extra_info)
            side, seconds = notes.pop("side"), notes.pop("seconds", result.stats.median)
            seconds /= notes.pop("calls", 1)
            title, ratio = ("", f"{number(seconds / first)}×") if first else (work, "")
            first = first or seconds
            remarks = "; ".join(
                f"{key.replace('_', ' ')}: {number(note)}" for key, note in notes.items()
            )
            yield f"| {title} | {side} | {duration(seconds)} | {ratio} | {remarks} |"


def pytest_terminal_summary(terminalreporter, config):
    results = [result for result in config._benchmarksession.benchmarks if result]
    for path, same_file in groupby(results, lambda result: result.fullname.split("::")[0]):
        heading = Path(path).stem.removeprefix("test_").capitalize()
        terminalreporter.write_line("\n".join(["", f"### {heading}", "", *table(list(same_file))]))
