"""Ids for the things in a world, and a way to tell apart two things that were given the same one.

Ids are part of the state, so after a rewind the same ones are given out again. Each time that the
world leaves its recorded future, the ids not yet given out therefore join a new branch, and a
handle is only good for the branch that its id belonged to when the handle was made.
"""

import secrets
from bisect import bisect_right

# An id that nothing is ever given.
GONE = 0
# The first id of each branch, in rising order, and the branch's name.
Branches = tuple[tuple[int, int], ...]


class Ids:
    """Counts up from 1. Each kind of thing has its own count."""

    def __init__(self) -> None:
        self.next = 1
        # Not state: it decides nothing, and differs between runs.
        self.branches: Branches = ()
        self.branch_at(1)

    def take(self) -> int:
        self.next += 1
        return self.next - 1

    def branch_at(self, first: int) -> None:
        # A random name, since snapshots carry branches to other worlds and processes.
        kept = (branch for branch in self.branches if branch[0] < first)
        self.branches = (*kept, (first, secrets.randbits(64)))

    def branch_of(self, id_: int) -> int:
        return self.branches[bisect_right(self.branches, id_, key=lambda pair: pair[0]) - 1][1]
