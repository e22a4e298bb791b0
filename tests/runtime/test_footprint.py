"""A world pays no memory for what it does not use."""

import tracemalloc

import pixelcore as pc


def test_a_world_without_bodies_holds_little_beyond_its_cells():
    pc.World(8, 8).step(2)  # What worlds share is made once.
    tracemalloc.start()
    try:
        world = pc.World(512, 512)
        world.fill(pc.Rect(0, 0, 100, 100), "sand")
        world.step(2)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    planes_with_borders = 6 * (512 + 64) * (512 + 16)
    assert planes_with_borders < held < planes_with_borders + 100_000
