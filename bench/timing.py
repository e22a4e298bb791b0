"""Times each call by itself, with the sides of a comparison in turns."""

import gc
from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

import numpy as np


class Timed(NamedTuple):
    """A call to time, and what must be done before each one, off the clock."""

    call: Callable
    before: Callable = lambda: None


def seconds_of(call):
    started = perf_counter()
    call()
    return perf_counter() - started


def in_turns(makers, *, calls, rounds, turn):
    """The seconds of each call, as an array for each maker.

    A maker sets up one side, and gives the call to time, or a `Timed`. Each side makes `turn` calls
    and then waits for the others, so that a machine's drift cancels. Every round starts afresh and
    does the same work, so a call's median over the rounds keeps the engine's own spikes, and drops
    the interruptions of a busy machine.
    """
    seconds = np.empty((rounds, len(makers), calls))
    for this_round in seconds:
        sides = [make() for make in makers]
        sides = [side if isinstance(side, Timed) else Timed(side) for side in sides]
        # No side should pay for freeing the worlds of the round before.
        gc.collect()
        for first in range(0, calls, turn):
            for side, times in zip(sides, this_round, strict=True):
                for index in range(first, min(first + turn, calls)):
                    side.before()
                    times[index] = seconds_of(side.call)
    return list(np.median(seconds, axis=0))
