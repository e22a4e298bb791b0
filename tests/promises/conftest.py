"""Says how many calls the crowds made, whichever processes ran them."""

from collections import Counter


def pytest_terminal_summary(terminalreporter):
    calls = Counter()
    for report in terminalreporter.getreports("passed"):
        calls.update(dict(report.user_properties).get("calls"))
    if calls:
        kinds = ", ".join(f"{count:,} {name}" for name, count in (+calls).most_common())
        terminalreporter.write_line(f"{calls.total():,} calls passed the validator: {kinds}")
