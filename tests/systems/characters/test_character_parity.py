import numpy as np
import pytest

import pixelcore as pc
from body_rig import blob, block
from character_rig import hills, level
from pixelcore.reference.core.cells import Cells
from pixelcore.reference.systems import characters as twin
from pixelcore.reference.systems.bodies.body_arrays import BodyArrays

pytestmark = pytest.mark.parity
MATERIALS = pc.Materials.default().add("belt", like="bedrock", conveys=-45)


class Both:
    """Runs each kernel and its twin on the same input. The twin also finds a wrong nap."""

    def __init__(self, world):
        with world._session as sim:
            self._sim, self._native = sim, sim.grid.kernels.characters
            sim.grid.kernels.characters = self
        self.strikes = self.loads = self.naps = 0

    def _twins_of_handles(self):
        grid, table = self._sim.grid, self._sim.bodies._table
        cells = Cells(grid.planes, grid.rules, grid.seed, grid.left, grid.top, 1, "")
        return cells, BodyArrays(table.rows, None, table.padded_owner, grid.width, None)

    def step(self, cells, bodies, belts, field, wind, rows, changes, stamps):
        expected = rows.copy()
        wanted = twin.step(*self._twins_of_handles(), belts, field, wind, expected, None, None)
        outcome = self._native.step(cells, bodies, belts, field, wind, rows, changes, stamps)
        assert rows.tobytes() == expected.tobytes(), (
            rows[rows != expected],
            expected[rows != expected],
        )
        assert [part.tobytes() for part in outcome or ()] == [p.tobytes() for p in wanted or ()]
        self.naps += np.count_nonzero(stamps)
        if outcome:
            self.loads += len(outcome[0])
            self.strikes += len(outcome[1])
        return outcome

    def place(self, cells, bodies, belts, rows):
        twin.place(*self._twins_of_handles(), belts, expected := rows.copy())
        self._native.place(cells, bodies, belts, rows)
        assert rows.tobytes() == expected.tobytes()

    def touch(self, cells, box, grains):
        found = self._native.touch(cells, box, grains)
        assert found == twin.touch(self._twins_of_handles()[0], box, grains)
        return found


def meddle(world, rng, hero):
    at, velocity = hero.position + rng.normal(0, 6, 2), rng.normal(0, 150, 2)
    match rng.integers(9):
        case 0:
            material = rng.choice(["sand", "stone", "air", "water", "honey"])
            world.fill(pc.Circle(*at, rng.uniform(1, 9)), material)
        case 1:
            velocity *= rng.choice([1, 8])
            world.spawn(blob(rng, 12), at - velocity / 25, velocity=velocity, angle=rng.normal())
        case 2:
            world.push(pc.Circle(*at, 20), velocity * 2)
        case 3:
            hero.position = rng.uniform((0, 60), (160, 110))
        case 4:
            hero.velocity = velocity
        case 5:
            world.explode(*at, 3)
        case _:
            hero.jump(rng.uniform(50, 150))
    hero.walk(rng.choice([0, 0, rng.normal(0, 80)]))


def play(seed, beats):
    rng = np.random.default_rng(seed)
    world = level(160, seed=seed, materials=MATERIALS, fluids=("simple", "dynamic")[seed % 2])
    both = Both(world)
    hills(world, rng.integers(-2, 3, 160).cumsum().clip(0) * (np.arange(160) < 60))
    world.fill(pc.Rect(60, 110, 25, 1), "belt")
    world.fill(pc.Rect(110, 85, 2, 25), "bedrock")
    world.fill(pc.Rect(112, 90, 48, 20), "water")
    world.spawn(block(20, 3), (90, 100), kinematic=True, velocity=rng.normal(0, 10, 2), spin=0.2)
    heroes = [
        world.add_character(
            (12 + 27 * n, 80),
            rng.integers(1, (10, 15)),
            step_height=rng.integers(5),
            mass=rng.choice([None, 10, 200]),
        )
        for n in range(6)
    ]
    for _ in range(beats):
        hero = heroes[rng.integers(6)]
        meddle(world, rng, hero)
        assert "air" not in hero.touching
        world.step(4)
    return both


@pytest.mark.parametrize("seed", range(4))
def test_the_kernels_and_their_twins_agree(seed):
    both = play(seed, 50)
    assert both.strikes and both.loads and (both.naps or seed % 2)


def test_they_agree_under_a_torrent_of_sand_and_in_hot_air():
    world = level(160)
    Both(world)
    world.emit(pc.Rect(66, 20, 28, 2), "sand", rate=2000)
    heroes = [world.add_character((x, 106), (7, 8)) for x in (20, 62, 80)]
    heroes[0].walk(40)
    world.step(130)
    world.heat(heroes[0].rect, 300)
    assert heroes[0].position[0] > 70 and heroes[0].temperature == 300


def test_a_whole_world_runs_alike_on_both_backends():
    checksums = set()
    for backend in ("native", "reference"):
        world = pc.World(48, 32, backend=backend)
        world.fill(pc.Rect(0, 28, 48, 4), "water")
        world.spawn(block(8, 8), (22, 28))
        world.add_character((12, 24)).walk(60)
        world.step(12)
        checksums.add(world.checksum())
    assert len(checksums) == 1
