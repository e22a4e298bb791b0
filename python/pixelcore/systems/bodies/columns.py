"""All that is known of a body but its pixels. Each column is declared here, or by a system.

Checksums, files, snapshots, parcels and fragments all follow from the declarations.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from pixelcore.core.forms import FARTHEST, FINITE, FLAG, Form, Maybe, TupleOf, number, whole
from pixelcore.systems.physics.port import BodyKind

LARGEST_BODY = 768
# The unit of `lift`. Kernels sum densities, in kg/m³ for cells of a litre, in 256ths of a cell.
LIFT_PER_KG = 256_000


class Column(NamedTuple):
    """A sparse column: it takes room only for the bodies that differ from its form's default."""

    name: str
    form: Form
    inherited: bool = False  # Whether a fragment takes it from the body that it broke off.
    travels: bool = True  # Whether it leaves the window with a body, or starts afresh on return.


class KernelColumn(NamedTuple):
    """A field of the rows that kernels read, in the order of `Body` in C++. Its default is zero."""

    name: str
    dtype: DTypeLike
    # The lowest and highest value. None is for what follows from the rest, and so is not state.
    limits: tuple[float, float] | None
    shape: tuple[int, ...] = ()
    inherited: bool = False
    travels: bool = True


_KIND = whole(0, max(BodyKind))
COLUMNS = (
    Column("pickable", FLAG.by_default(True), inherited=True),
    Column("persist", FLAG.by_default(True), inherited=True),
    # Its source may have been in several pieces, which the next tick takes apart.
    Column("unsplit", FLAG.by_default(False)),
    # A `BodyKind`. A hand imposes another for a while, and does so again if the body returns.
    Column("own_kind", _KIND.by_default(int(BodyKind.DYNAMIC))),
    Column("imposed_kind", Maybe(_KIND), travels=False),
    # Bodies of one group pass through each other. Users name it with a number or a text.
    Column("own_group", Maybe(Form(lambda name: type(name) in (int, str))), inherited=True),
    Column("upright", FLAG.by_default(False)),
    # The speed of an impact above which it breaks into shards.
    Column("shatters_at", Maybe(number(0, FARTHEST))),
    # While it is held still for the rest of its machine, the vx, vy and spin that it goes on with.
    Column("paused", Maybe(TupleOf(FINITE, FINITE, FINITE))),
)

_ANYWHERE, _FLAG = (-FARTHEST, FARTHEST), (0, 1)
KERNEL_COLUMNS = (
    KernelColumn("id", np.int64, (1, 2**53)),
    # A `Motion`, of the centre of its pixel grid.
    KernelColumn("motion", np.float64, _ANYWHERE, (7,)),
    # Its pose at the last blit.
    KernelColumn("shown", np.float64, _ANYWHERE, (4,), travels=False),
    # The pose near which it has floated for `calm` ticks.
    KernelColumn("mooring", np.float64, _ANYWHERE, (4,), travels=False),
    # Of mass, from the centre of its pixel grid.
    KernelColumn("center", np.float64, (-LARGEST_BODY, LARGEST_BODY), (2,), travels=False),
    KernelColumn("mass", np.float64, (1e-4, 1e9), travels=False),
    KernelColumn("inertia", np.float64, (1e-5, 1e15), travels=False),
    # The mass that liquid has borne for it of late: its own, and that of bodies on it.
    KernelColumn("borne", np.float64, (0, 1e15), travels=False),
    # Its buoyancy, as last measured while it was awake.
    KernelColumn("lift", np.int64, (-(2**60), 2**60)),
    # One more than its lift when it was lulled with its heap, for a short while after. Else 0.
    KernelColumn("lulled", np.int64, (0, 2**61), travels=False),
    # For a lid, the row of the world at which liquid stops it.
    KernelColumn("seat", np.int64, _ANYWHERE),
    # Before this tick, its pixels take no part in reactions, heat or fire.
    KernelColumn("sheltered_until", np.int64, (0, 2**54), inherited=True, travels=False),
    # Left, top, right and bottom of the last blit.
    KernelColumn("box", np.int32, (1 - 2**24, 2**24 - 1), (4,), travels=False),
    # For a lid, the box round the liquid that it closes in. A change there can move it.
    KernelColumn("sounded", np.int32, None, (4,)),
    # Where its pixels start in the arena.
    KernelColumn("offset", np.int32, None),
    KernelColumn("width", np.int32, (1, LARGEST_BODY)),
    KernelColumn("height", np.int32, (1, LARGEST_BODY)),
    # How many pixels have changed since its mass and centre were worked out.
    KernelColumn("wear", np.int32, (0, 2**30), travels=False),
    KernelColumn("calm", np.int32, (0, 2**30), travels=False),
    # The kind in force: the imposed one, or else its own.
    KernelColumn("kind", np.uint8, None),
    KernelColumn("awake", np.uint8, _FLAG),
    # It is held still in the ground.
    KernelColumn("buried", np.uint8, _FLAG, travels=False),
    # Its pixels are only a picture, and not matter.
    KernelColumn("inert", np.uint8, _FLAG, inherited=True),
    # It closes a shaft, in which it has met liquid.
    KernelColumn("lid", np.uint8, _FLAG),
    # The material that gives it its friction and bounce, as of when its mass was worked out.
    KernelColumn("commonest", np.uint8, None),
    # The last three let kernels skip work. Setting one needlessly costs time, and changes nothing.
    KernelColumn("unplaced", np.uint8, None),  # The next blit must place it, moved or not.
    KernelColumn("grounded", np.uint8, None),  # Ground may lie over some of its pixels.
    KernelColumn("hidden", np.uint32, None),  # A bit for each row, modulo 32, that hides a pixel.
)
STORED_KERNEL_COLUMNS = tuple(column for column in KERNEL_COLUMNS if column.limits)
_FIELDS: Any = [(column.name, column.dtype, column.shape) for column in KERNEL_COLUMNS]
ROW = np.dtype(_FIELDS, align=True)

# A pixel's colour is clear if it takes its material's. Where there is no pixel, all is zero.
PIXEL = np.dtype(
    [("material", np.uint8), ("look", np.uint8), ("heat", np.int16), ("color", np.uint8, 4)]
)
