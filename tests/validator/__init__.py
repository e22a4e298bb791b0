"""`validated(world)` checks a world after each stage of its ticks, and around each edit.

| To add | |
|---|---|
| A way in which amounts change | A function in `changes.py`, or in `chemistry.py` for a pass |
| A rule that two tables must keep | A function in `agreement.py` |
| A stage that skips what sleeps | Nothing, if it comes after the blit: see `sleep.py` |
"""

from validator.violation import Violation
from validator.watcher import validated

__all__ = ["Violation", "validated"]
