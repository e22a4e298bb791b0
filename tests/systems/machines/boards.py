"""A small set of electrical materials, and circuits drawn as text."""

import numpy as np

import pixelcore as pc

PART = {"state": "solid", "density": 3000, "color": "#888", "anchor": True}
MATERIALS = (
    pc.Materials.default()
    .add("cell", **PART, battery=True)
    .add("wire", **PART, conducts_charge=True)
    .add("bar", **PART | {"anchor": False}, conducts_charge=True)
    .add("gate", **PART, conducts_charge=True, tags=["signal"])
    .add("bulb", **PART | {"color": "#665522"}, charged_glow=1)
    .add("coil", **PART, charged_heat=600, conductivity=0.9)
    .add("closer", **PART, closed_by="gate")
    .add("opener", **PART, opened_by="#signal")
    .add("solder", like="wax", conducts_charge=True)
    .add("filings", like="sand", conducts_charge=True)
    .add("brine", conducts_charge=True)
    .add("belt", **PART, conveys=30, friction=1)
    .add("back_belt", like="belt", conveys=-75)
)
LETTERS = {
    ".": "air",
    "#": "glass",
    "B": "cell",
    "-": "wire",
    "g": "gate",
    "L": "bulb",
    "H": "coil",
    "C": "closer",
    "O": "opener",
}


def drawn(text):
    return np.array([[MATERIALS[LETTERS[c]].id for c in row] for row in text.split()], np.uint8)


def board(text, at=(28, 29), size=(96, 64), **options):
    """By default the drawing lies across the corner of four tiles."""
    world = pc.World(*size, materials=MATERIALS, **options)
    world.write(drawn(text), at)
    return world


def is_charged(world, x, y):
    return bool(world.charged(pc.Rect(x, y, 1, 1))[0, 0])


def put(world, x, y, material):
    world.fill(pc.Rect(x, y, 1, 1), material)
