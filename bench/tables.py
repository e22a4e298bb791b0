"""A table of figures: how a benchmark adds rows to it, and how it looks in Markdown."""

import numpy as np
from timing import in_turns

FIRST_COLUMNS = "Work", "Side", "Median", "Worst", "Mean", "Ratio"


def number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{number(seconds / size)} {unit}"
    return f"{number(seconds * 1e6)} µs"


class Table:
    def __init__(self, most_rounds):
        self._most_rounds = most_rounds
        self._rows = []
        self._first_means = {}

    def rounds(self, wanted):
        """How many rounds to run, once `--rounds` has had its say."""
        return min(wanted, self._most_rounds or wanted)

    def time(self, work, sides, *, calls=200, rounds=3, turn=20, per=1, notes=""):
        """Times the sides in turns, adds a row for each, and gives their seconds by name.

        `sides` is a dict of makers by name, as `timing.in_turns` takes them, or a lone maker.
        `per` is how many times one call does the work. `notes` is a dict by side, or the text for
        the first.
        """
        sides = sides if isinstance(sides, dict) else {"": sides}
        notes = notes if isinstance(notes, dict) else {next(iter(sides)): notes}
        taken = in_turns(list(sides.values()), calls=calls, rounds=self.rounds(rounds), turn=turn)
        seconds = {side: times / per for side, times in zip(sides, taken, strict=True)}
        for side, times in seconds.items():
            self.add(work, side, times, notes.get(side, ""))
        return seconds

    def add(self, work, side="", seconds=None, note="", **columns):
        """One row. `seconds` holds the time of each call, and a row about memory has none.

        A later side of the same work gets the ratio of its mean to the first side's, so measure
        them in turns. Each further keyword is the text of a column of that name.
        """
        row = {"Work": work, "Side": side, "Notes": note, **columns}
        if seconds is not None:
            mean = np.mean(seconds)
            row["Median"], row["Worst"] = duration(np.median(seconds)), duration(np.max(seconds))
            row["Mean"] = duration(mean)
            if work in self._first_means:
                row["Ratio"] = f"{number(mean / self._first_means[work])}×"
            self._first_means.setdefault(work, mean)
        self._rows.append(row)

    def markdown(self):
        """Empty columns are left out, and so is a work's name after its first row."""
        used = dict.fromkeys(name for row in self._rows for name, text in row.items() if text)
        own = [name for name in used if name not in (*FIRST_COLUMNS, "Notes")]
        names = [name for name in (*FIRST_COLUMNS, *own, "Notes") if name in used]
        lines, above = ["| " + " | ".join(names) + " |", "|---" * len(names) + "|"], None
        for row in self._rows:
            shown = row | {"Work": ""} if row["Work"] == above else row
            lines.append("| " + " | ".join(shown.get(name, "") for name in names) + " |")
            above = row["Work"]
        return "\n".join(lines)
