"""Limits, Ctrl-C, threads and forks."""

import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import pixelcore as pc
from signal_rig import stopped_by_ctrl_c


def run_python(source, folder):
    result = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(source)],
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def busy(**options):
    world = pc.World(256, 256, seed=1, **options)
    world.write(np.random.default_rng(0).choice([0, 0, 2, 3], (200, 256)))
    world.spawn(np.ones((12, 12), bool), (100, 230))
    return world


def test_each_limit_is_refused_before_memory_or_time_is_taken(tmp_path):
    refusals = run_python(
        """
        import resource, struct, zlib
        import numpy as np
        import pixelcore as pc
        from pixelcore.diorama import Diorama

        def chunk(kind, data):
            check = struct.pack(">I", zlib.crc32(kind + data))
            return struct.pack(">I", len(data)) + kind + data + check

        header = struct.pack(">IIBBBBB", 16000, 16000, 8, 6, 0, 0, 0)
        with open("huge.png", "wb") as file:
            file.write(b"\\x89PNG\\r\\n\\x1a\\n" + chunk(b"IHDR", header) + chunk(b"IDAT", b""))
        with open("huge.toml", "wb") as file:
            file.truncate(2**33)
        world = pc.World(8, 8, threads=1)
        with open("/proc/self/statm") as status:
            in_use = int(status.read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (in_use + 48 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        vast = np.broadcast_to(np.uint8(1), (16384, 16384))
        for call in (
            lambda: pc.World(16385, 1),
            lambda: pc.World(16384, 4097),
            lambda: pc.World.infinite(window=(16384, 8192)),
            lambda: world.stamp("huge.png"),
            lambda: world.spawn("huge.png", (0, 0)),
            lambda: world.spawn(vast[:769, :9], (0, 0)),
            lambda: world.write(vast),
            lambda: world.read(pc.Rect(0, 0, 9000, 9000)),
            lambda: world.render(scale=4000),
            lambda: pc.Materials.load("huge.toml"),
            lambda: Diorama((1025, 8, 8)),
            lambda: Diorama((1024, 257, 1024)),
            lambda: Diorama(heightmap="huge.png"),
            lambda: world.fill(pc.Circle(2**30 + 1, 0, 1), "sand"),
        ):
            try:
                call()
            except pc.PixelcoreError as error:
                print(error)
        """,
        tmp_path,
    )
    assert len(refusals.splitlines()) == 14


def test_ctrl_c_stops_a_long_step_between_two_ticks():
    world, twin = busy(), busy()
    world.emit(pc.Rect(0, 0, 9, 1), "smoke", rate=60)
    twin.emit(pc.Rect(0, 0, 9, 1), "smoke", rate=60)
    with stopped_by_ctrl_c():
        world.step(10**9)
    world.step(5)
    twin.step(world.tick)
    assert world.checksum() == twin.checksum()


def test_threads_that_share_a_world_take_turns():
    world, twin = busy(threads=2), busy(threads=1)
    census = world.census()

    def use(_):
        for _ in range(20):
            world.step()
            assert world.census() == census
            world.render(), world.bodies[0].collider

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(use, range(4)))
    twin.step(80)
    assert world.checksum() == twin.checksum()


def test_worlds_on_several_threads_share_the_pool():
    def run(threads):
        world = busy(threads=threads)
        world.step(40)
        return world.checksum()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(run, (1, 2, 3, 5)))) == 1


def test_a_forked_process_steps_on_threads_of_its_own(tmp_path):
    checksums = run_python(
        """
        import os
        import numpy as np
        import pixelcore as pc

        world = pc.World(512, 512, threads=3)
        world.write(np.random.default_rng(0).choice([0, 2, 3], (400, 512)))
        world.step(5)
        child = os.fork()
        if child:
            os.waitpid(child, 0)
        world.step(20)
        print(world.checksum(), flush=True)
        """,
        tmp_path,
    ).split()
    assert len(checksums) == 2
    assert checksums[0] == checksums[1]
