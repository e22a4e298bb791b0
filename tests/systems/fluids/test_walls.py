"""Neither liquid nor a wave passes a wall one cell thick, wherever it lies in the blocks."""

import numpy as np
import pytest

import pixelcore as pc
from fluid_rig import dynamic, shown

WIDTH, HEIGHT = 224, 96
ROWS, COLUMNS = np.indices((HEIGHT, WIDTH))


def divided(place, lean, kind, level):
    """A broken dam left of a wall, and a pool of that level right of it. Gives that side too."""
    world = dynamic(WIDTH, HEIGHT, physics=None)
    line = place + lean * (ROWS - HEIGHT // 2)
    water = (line < COLUMNS) & (HEIGHT - level <= ROWS) | (COLUMNS < 40) & (ROWS > 10)
    world.write(water * world.materials["water"].id)
    wall = line == COLUMNS
    if kind == "terrain":
        world.write(np.where(wall, world.materials["bedrock"].id, world.read()))
    else:
        # Pixels that touch only at their corners would fall apart.
        world.spawn(
            wall | (lean != 0) & (line - 1 == COLUMNS), (WIDTH / 2, HEIGHT / 2), material="metal"
        )
    return world, line < COLUMNS


@pytest.mark.parametrize("level", [0, 30])
@pytest.mark.parametrize(
    ("place", "lean", "kind"),
    [(112 + shift, lean, "terrain") for shift in range(4) for lean in (-1, 0, 1)]
    + [(113, 0, "body"), (114, 0, "body"), (113, 1, "body"), (115, -1, "body")],
)
def test_nothing_passes_a_thin_wall(place, lean, kind, level):
    world, beyond = divided(place, lean, kind, level)
    before, amount, fastest = shown(world)[beyond], world.count("water"), 0
    for _ in range(30):
        world.step(6)
        flow = world.flow()
        fastest = max(fastest, abs(flow).max())
        assert (shown(world)[beyond] == before).all()
        assert abs(flow[beyond]).max() < 0.5
    assert fastest > 100
    assert world.count("water") == amount


@pytest.mark.parametrize("place", range(112, 116))
def test_a_push_does_not_reach_through_a_wall(place):
    world = dynamic(WIDTH, HEIGHT)
    world.fill(pc.Rect(0, 50, WIDTH, 46), "water")
    world.fill(pc.Rect(place, 0, 1, HEIGHT), "bedrock")
    world.push(pc.Rect(60, 40, place - 60, 56), (150, -80))
    world.step(20)
    assert abs(world.flow()[:, :place]).max() > 30
    assert abs(world.flow()[:, place:]).max() < 0.5
