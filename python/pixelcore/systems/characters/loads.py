"""Hands on to bodies what characters do to them."""

import numpy as np

from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.characters.state import PRESS, Records

_NO_PRESSES: Records = np.zeros(0, PRESS)
_NO_FORCE = [0.0, 0.0, 0.0]
# A sleeper wakes if the force on it changes by this share, or moves by this many cells.
_WAKING_SHARE, _WAKING_SHIFT = 0.05, 0.5


class Loads:
    """A force acts only on a body that is awake, so one that has settled under it sleeps on."""

    def __init__(self, bodies: Bodies) -> None:
        self._bodies, self.presses = bodies, _NO_PRESSES

    def take(self, loads: Records) -> None:
        for body, (vx, vy, spin) in zip(loads["id"].tolist(), loads["kick"].tolist(), strict=True):
            if vx or vy or spin:
                struck = self._bodies[body]
                struck.reshape()
                was = struck.motion
                struck.change_speeds(vx=was.vx + vx, vy=was.vy + vy, spin=was.spin + spin)
        presses = np.empty(len(loads), PRESS)
        presses["id"], presses["force"] = loads["id"], loads["force"]
        if presses.tobytes() != self.presses.tobytes():
            self._change_to(presses)

    def release(self) -> None:
        if len(self.presses):
            self._change_to(_NO_PRESSES)

    def impose(self, presses: Records) -> None:
        self.presses = presses
        self._bodies.impose_forces(presses["id"], presses["force"], source="characters")

    def _change_to(self, presses: Records) -> None:
        old, new = (
            dict(zip(each["id"].tolist(), each["force"].tolist(), strict=True))
            for each in (self.presses, presses)
        )
        bodies = self._bodies
        startled = [
            body
            for body in sorted(old.keys() | new.keys())
            if body in bodies
            and not bodies[body]["awake"]
            and _differ(old.get(body, _NO_FORCE), new.get(body, _NO_FORCE))
        ]
        if startled:
            bodies.wake(startled)
        self.impose(presses)


def _differ(old: list[float], new: list[float]) -> bool:
    size = max(abs(old[0]) + abs(old[1]), abs(new[0]) + abs(new[1]))
    across, down, turning = (abs(after - before) for before, after in zip(old, new, strict=True))
    return across + down > _WAKING_SHARE * size or turning > _WAKING_SHIFT * size
