"""Counts the calls that a test makes on worlds and handles. Properties do not count."""

from collections import Counter
from functools import wraps
from inspect import getmembers_static, isfunction

import pixelcore as pc

CLASSES = pc.World, pc.Body, pc.Joint, pc.Character, pc.Hand, pc.Store, pc.Emitter


def counted_calls(monkeypatch):
    """Gives a counter by name. What one public call asks of another is left out."""
    calls, under_way = Counter(), []

    def counting(method, name):
        @wraps(method)
        def call(*args, **kwargs):
            calls[name] += not under_way
            under_way.append(name)
            try:
                return method(*args, **kwargs)
            finally:
                under_way.pop()

        return call

    for cls in CLASSES:
        for name, method in getmembers_static(cls, isfunction):
            if not name.startswith("_"):
                monkeypatch.setattr(cls, name, counting(method, name))
    return calls
