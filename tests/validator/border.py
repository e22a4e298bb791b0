"""The accounts of a move of the window, which take in the chunks that come and go."""

from collections import Counter

import numpy as np

from pixelcore.core.resources import Load, tally
from validator.changes import matter_of
from validator.ledger import Change, amounts, tallied


def holdings(sim, chunks):
    """All that is loaded, waits at the border, or is in these chunks.

    A chunk is given as the archive has it, or as the ids of a new one.
    """
    total, parcels = amounts(sim), list(sim.outside.waiting)
    for arrival in chunks:
        if isinstance(arrival, np.ndarray):
            total += tallied(sim, arrival)
        else:
            chunk, _ = arrival
            total += tallied(sim, chunk.planes["material"])
            parcels += chunk.parcels
    for packed in parcels:
        contents = dict(sim.parts.unpacked(packed).contents)
        # A memory names the material that it belongs to, and is no matter itself.
        contents.pop("memory", None)
        if np.any(contents.get("inert")):
            del contents["pixels"]
        total += _matter_in(sim, contents)
    return total


def dropped(sim):
    """A body that does not persist may go, and then it goes whole."""
    fleeting = (body for body in sim.bodies.loaded if not sim.bodies[body]["persist"])
    return [
        Change(tuple((name, -count) for name, count in matter_of(sim, body).items()), 0, 1)
        for body in fleeting
    ]


def _matter_in(sim, value):
    """A parcel of any part holds matter as loads, and as records that have a material."""
    if isinstance(value, dict):
        value = tuple(value.values())
    if isinstance(value, tuple | list):
        return sum((_matter_in(sim, item) for item in value), Counter())
    if isinstance(value, Load):
        return tally(value)
    if isinstance(value, np.ndarray) and "material" in (value.dtype.names or ()):
        return tallied(sim, value["material"])
    return Counter()
