"""Worlds that are small enough for the twins are too small to be given threads."""

from contextlib import contextmanager

from pixelcore import _native


@contextmanager
def threads_for_any_size():
    usual = _native.automaton.share_tiles_from(1)
    was_sharing = _native.physics.always_share(True)
    try:
        yield
    finally:
        _native.automaton.share_tiles_from(usual)
        _native.physics.always_share(was_sharing)
