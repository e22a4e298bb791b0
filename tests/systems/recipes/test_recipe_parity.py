"""Random reactions that use every key, on terrain, loose matter and turned bodies."""

import numpy as np
import pytest

import pixelcore as pc
from pixelcore import _native
from pixelcore.core.materials.reaction import SIDES
from thread_rig import threads_for_any_size
from validator import validated

STATES = {"s1": "solid", "p": "powder", "s2": "solid", "l": "liquid", "g": "gas", "s3": "solid"}


def invent(rng):
    def pick(*choices):
        return choices[rng.integers(len(choices))]

    def name():
        return pick(*STATES, "s1", "s2", "#solid", "#liquid")

    def product():
        return pick(*STATES, "*", "*", "*", "*", "air", "#remembered", {"s1": 2, "*": 3, "l": 1})

    def memory():
        return pick("*", "*", 2, "first+1", "first-1", "second+1", "#second", "#first")

    makers = {
        "side": lambda: list(rng.choice(list(SIDES), pick(1, 3))),
        "near": lambda: pick(name(), "air"),
        "not_near": lambda: pick(name(), "air"),
        "min_temperature": lambda: pick(0, 25),
        "max_temperature": lambda: pick(25, 90),
        "min_memory": lambda: pick(1, 2),
        "max_memory": lambda: pick(2, 5),
        "charged": lambda: pick(False, False, False, True),
        "terrain": lambda: pick(False, True),
        "add_heat": lambda: pick(-30, 40),
        "swap": lambda: True,
        "fixed": lambda: True,
    }
    tables = {
        each: {"state": state, "color": "#888", "density": pick(2, 900, 2000), "memory": pick(0, 2)}
        for each, state in STATES.items()
    }
    tables["s3"] |= {"reacts_like": "s1", "thermal": "stable", "temperature": 30}
    reactions = []
    for _ in range(pick(8, 24)):
        keys = {key: make() for key, make in makers.items() if rng.random() < 0.15}
        keys |= {"set_memory": [memory(), memory()]} if rng.random() < 0.5 else {}
        keys |= {"between": [name(), pick(name(), name(), "air")], "into": [product(), product()]}
        reactions.append(keys | {"chance": pick(0.01, 0.05, 0.3, 1)})
    reactions.append({"between": ["p", "s2"], "chance": 0.002, "blast_radius": 3})
    return pc.Materials.default()._extended({"materials": tables, "reactions": reactions}, "test")


def history(seed, watch=lambda world: world, **options):
    rng = np.random.default_rng(seed)
    materials = invent(rng)
    world = watch(pc.World(50, 36, seed=seed, materials=materials, **options))
    ids = rng.choice([0, 0, 0, *(materials[name].id for name in STATES)], (3, 10))
    world.write(ids.repeat(3, 0).repeat(5, 1), (0, 27))
    for x, material in ((10, "s1"), (22, "s2"), (33, "s3")):
        world.spawn(np.ones((5, 8), bool), (x, 24), material=material, angle=rng.random())
    world.heat(pc.Circle(32, 32, 6), 200)
    checksums = []
    for _ in range(4):
        world.step(3)
        checksums.append(world.checksum())
    return checksums


@pytest.mark.parity
@pytest.mark.parametrize("seed", range(6))
def test_every_build_and_thread_count_matches_the_twin(seed, monkeypatch):
    expected = history(seed, backend="reference")
    with threads_for_any_size():
        assert history(seed, threads=3) == expected
    for vectors in _native.grid.vector_builds():
        monkeypatch.setenv("PIXELCORE_VECTORS", vectors)
        assert history(seed, threads=1) == expected, vectors


@pytest.mark.parametrize("seed", range(6, 9))
def test_the_promises_hold(seed):
    assert history(seed, validated) == history(seed)
