"""A slow test has a short form for every change, and a long one for `make test-long`."""

import os

IS_LONG_RUN = bool(os.environ.get("LONG_TESTS"))


def by_length(*, short, long):
    return long if IS_LONG_RUN else short
