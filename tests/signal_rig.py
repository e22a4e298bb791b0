"""Ctrl-C, as a user presses it."""

import os
import signal
import threading
from contextlib import contextmanager

import pytest


@contextmanager
def stopped_by_ctrl_c():
    """A suite that a shell starts in the background ignores SIGINT, so this sets the handler."""
    timer = threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            yield
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
