"""The table of joints: a row for each, in id order."""

from collections import defaultdict
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.forms import FARTHEST, require, require_rising, require_within
from pixelcore.errors import BadValueError, DamageError
from pixelcore.systems.physics.joints import JOINT, WORLD, Joints, check_joints

MAX_JOINTS = 20_000
# In cells: of a rope or a spring, of a slider's travel, and from a body to its end of a joint.
LONGEST = 16_384
MAX_FORCE = 1e15
MAX_MOTOR_SPEED = 1e6
ENDS = ("a", "b")

# All that physics takes, except that an anchor on the world is in world coordinates.
LINK = np.dtype(
    [
        *((name, JOINT[name]) for name in JOINT.names or ()),
        # The column and row that each end holds in its body's pixel grid, or the world's x and y.
        ("pixel_a", np.int64, 2),
        ("pixel_b", np.int64, 2),
        ("on_terrain", np.uint8),  # Whether an end on the world holds a cell at all.
        ("has_motor", np.uint8),
        ("break_force", np.float64),  # Each is 0 for never.
        ("break_torque", np.float64),
        ("force", np.float64),  # As last simulated.
        ("torque", np.float64),
    ]
)
Links: TypeAlias = NDArray[np.void]
Link: TypeAlias = Any  # A view of one row.


class LinkTable:
    def __init__(self, rows: Links) -> None:
        # A removed joint keeps its row for a while, since closing the gap costs the whole table.
        self._rows, self._count = rows.copy(), len(rows)
        self._row_of = {joint: row for row, joint in enumerate(rows["id"].tolist())}
        self._by_body: dict[int, set[int]] = defaultdict(set)
        for joint, *bodies in rows[["id", *ENDS]].tolist() if len(rows) else ():
            for body in bodies:
                self._by_body[body].add(joint)

    def __contains__(self, joint: int) -> bool:
        return joint in self._row_of

    def __len__(self) -> int:
        return len(self._row_of)

    def __getitem__(self, joint: int) -> Link:
        return self._rows[self._row_of[joint]]

    @property
    def ids(self) -> list[int]:
        return list(self._row_of)

    @property
    def rows(self) -> Links:
        if len(self) < self._count:
            self._close_gaps()
        return self._rows[: self._count]

    def has_body(self, body: int) -> bool:
        return body in self._by_body

    def of_body(self, body: int) -> list[int]:
        return sorted(self._by_body.get(body, ()))

    def add(self, link: Links) -> None:
        """`link` is one row, whose id is the highest yet."""
        if self._count == len(self._rows):
            self._rows = np.concatenate((self._rows, np.zeros(self._count + 1, LINK)))
        joint, *bodies = link[["id", *ENDS]].item()
        self._rows[self._count], self._row_of[joint] = link, self._count
        self._count += 1
        for body in bodies:
            self._by_body[body].add(joint)

    def move_end(self, joint: int, end: str, body: int) -> None:
        self._unlist(joint, end)
        self[joint][end] = body
        self._by_body[body].add(joint)

    def remove(self, joint: int) -> None:
        for end in ENDS:
            self._unlist(joint, end)
        del self._row_of[joint]

    def _unlist(self, joint: int, end: str) -> None:
        body = int(self[joint][end])
        self._by_body[body].remove(joint)
        if not self._by_body[body]:
            del self._by_body[body]

    def _close_gaps(self) -> None:
        self._rows, self._count = self._rows.take(list(self._row_of.values())), len(self)
        self._row_of = {joint: row for row, joint in enumerate(self._row_of)}


def for_physics(links: Links, left: int, top: int) -> Joints:
    """For a window with its corner at (left, top)."""
    joints = np.zeros(len(links), JOINT)
    for name in JOINT.names or ():
        joints[name] = links[name]
    joints["anchor_b"][links["b"] == WORLD] -= left, top
    return joints


def check_links(links: Links, next_joint: int, bodies: NDArray[np.int64]) -> None:
    """`bodies` are all that exist, loaded or not."""
    where = "joints"
    require(where, len(links) <= MAX_JOINTS)
    require_rising(where, links["id"].tolist(), next_joint)
    on_world = links["b"] == WORLD
    require(
        where, np.isin(links["a"], bodies).all() and np.isin(links["b"][~on_world], bodies).all()
    )
    require(where, not links["on_terrain"][~on_world].any())
    for name in ("anchor_b", "pixel_a", "pixel_b"):
        require_within(f"{where}.{name}", links[name], -FARTHEST, FARTHEST)
    for name in ("break_force", "break_torque", "force", "torque"):
        require(f"{where}.{name}", (links[name] >= 0).all())
    joints = for_physics(links, 0, 0)
    joints["anchor_b"][on_world] = 0
    try:
        check_joints(joints)
    except BadValueError as error:
        raise DamageError(str(error)) from None
