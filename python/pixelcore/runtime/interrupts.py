"""Holds Ctrl-C back until the world is between ticks."""

import signal
import threading
from importlib import import_module
from types import FrameType
from typing import Any, Self

# The wrappers in `signal` convert handlers to enums and back, which costs more than a quiet tick.
_raw: Any = import_module("_signal")


class DeferredInterrupt:
    """In the block, SIGINT only sets `pending`. Its handler runs at `deliver` or on exit."""

    __slots__ = ("_handler", "pending")

    def __enter__(self) -> Self:
        self.pending = False
        self._handler = _raw.getsignal(signal.SIGINT)
        if callable(self._handler) and threading.current_thread() is threading.main_thread():
            _raw.signal(signal.SIGINT, self._note)
        else:
            self._handler = None
        return self

    def __exit__(self, *_: object) -> None:
        if self._handler:
            _raw.signal(signal.SIGINT, self._handler)
            if self.pending:
                self.deliver()

    def deliver(self) -> None:
        self.pending = False
        self._handler(signal.SIGINT, None)

    def _note(self, _number: int, _frame: FrameType | None) -> None:
        self.pending = True
