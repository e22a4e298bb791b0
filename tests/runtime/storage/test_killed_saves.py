"""Saves that hold every kind of state are killed. `make test-long` kills 200."""

import multiprocessing
import shutil
import signal
import time
from itertools import count

import numpy as np

import pixelcore as pc
from lengths import by_length
from released import make_data_0_2 as workshop

KILLS = by_length(short=6, long=200)
AUTOSAVE = 300


def reopened(path):
    return pc.World.open(path, threads=1, history=60, autosave=AUTOSAVE)


def saves(world):
    """Plays up to each save in turn, and gives the call that makes it."""

    def walk(*stops):
        for x in stops:
            world.focus(x, 0)
            world.fill(pc.Circle(x, -50, 3), "water")
            world.data["stop"] = x
            world.step()

    early = world.snapshot()
    walk(0, -128)
    yield world.save
    walk(128)
    assert world.tick == AUTOSAVE - 1
    yield world.step
    # The next save must delete chunks that the autosave wrote, and bring back older ones.
    world.rewind(3)
    yield world.save
    walk(256, 64)
    assert world.tick == AUTOSAVE - 1
    yield world.step
    world.restore(early)
    yield world.save


def save_until_killed(path, pipe):
    for save in saves(reopened(path)):
        pipe.send("begun")
        save()
        pipe.send("done")
    signal.pause()


def kill_a_save(path, number, wait):
    """Gives how many saves the process was seen to finish."""
    context = multiprocessing.get_context("fork")
    listen, tell = context.Pipe(duplex=False)
    child = context.Process(target=save_until_killed, args=(path, tell))
    child.start()
    try:
        tell.close()
        for _ in range(2 * number + 1):
            listen.recv()
        wait(listen)
    finally:
        child.kill()
        child.join()
    assert child.exitcode == -signal.SIGKILL
    try:
        return number + (listen.recv() == "done")
    except EOFError:
        return number


def contents(world):
    """The checksum covers what no call shows, and the tour reads the chunks outside."""
    twin = world.copy()
    return twin.checksum(), workshop.tour(twin), twin.checksum()


def test_a_killed_save_of_every_part_leaves_that_save_or_the_one_before(tmp_path):
    start, path, journal = (tmp_path / name for name in ("start.pxw", "a.pxw", "a.pxw-journal"))
    world = pc.World.infinite(window=(256, 128), **workshop.options())
    world.step(AUTOSAVE - 4 - workshop.TICKS)
    workshop.furnish(world).focus(128, 0)
    world.save_copy(start)
    with reopened(shutil.copy(start, path)) as witness:
        expected, seconds = [contents(witness)], []
        for save in saves(witness):
            began = time.process_time()
            save()
            seconds.append(time.process_time() - began)
            expected.append(contents(witness))

    rng, interrupted, in_transaction = np.random.default_rng(0), 0, 0

    def at_any_time(_):
        time.sleep(rng.uniform(0, max(seconds)))

    def while_writing(pipe):
        while not journal.exists() and not pipe.poll(1e-4):
            pass
        time.sleep(rng.uniform(0, 0.002))

    for turn in count():
        if interrupted >= KILLS and in_transaction:
            break
        assert turn < 10 * KILLS + 50, "the kills come too late"
        journal.unlink(missing_ok=True)
        shutil.copy(start, path)
        number = turn % len(seconds)
        finished = kill_a_save(path, number, while_writing if turn % 3 else at_any_time)
        interrupted += finished == number
        in_transaction += journal.exists()
        with reopened(path) as world:
            allowed = expected[number : number + 2] if finished == number else expected[finished:]
            assert contents(world) in allowed
    print(f"{turn} kills: {interrupted} in a save, and {in_transaction} in its transaction")
