"""How the validator says that a world broke a promise."""

import numpy as np


class Violation(AssertionError):
    pass


def require(holds, fault):
    """`holds` is a flag, or an array of them. For a plane, the message gives the first bad cell."""
    if holds is not True and not np.asarray(holds).all():
        bad = np.argwhere(np.logical_not(holds))
        place = f" ({len(bad)} in all, first at {bad[0][::-1].tolist()})" if bad.size else ""
        raise Violation(fault + place)
