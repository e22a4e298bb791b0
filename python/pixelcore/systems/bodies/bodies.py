"""All bodies, as the rest of the world sees them. Places count from the window's corner."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pixelcore.core.checks import Box
from pixelcore.core.context import Context
from pixelcore.core.forms import ById, Form, Record
from pixelcore.core.grid.body_cells import BodyCells
from pixelcore.core.grid.grains import GrainArray
from pixelcore.core.grid.moves import Move, Parcel
from pixelcore.core.held import Held
from pixelcore.core.ids import Ids
from pixelcore.core.material_map import MaterialMap
from pixelcore.core.part import Census, Part, upgraded_ids
from pixelcore.core.stages import Stage, Work
from pixelcore.core.state import State
from pixelcore.systems.bodies import state as stored
from pixelcore.systems.bodies.body import LoadedBody
from pixelcore.systems.bodies.columns import Column
from pixelcore.systems.bodies.cycle import Cycle, Edit
from pixelcore.systems.bodies.drifts import Drifts
from pixelcore.systems.bodies.table import Pixels
from pixelcore.systems.bodies.travel import Travel
from pixelcore.systems.physics.joints import Joints, Loads
from pixelcore.systems.physics.port import BodyKind, Impact, Limits, Motion

if TYPE_CHECKING:
    from pixelcore._native.bodies import BodyArrays


class Bodies(Part):
    name = "bodies"
    form, parcel_form = stored.TABLE_FORM, stored.PARCEL_FORM
    ids: Ids

    def __init__(self, context: Context) -> None:
        self._grid, self.ids = context.grid, Ids()
        self._cycle = cycle = Cycle(context, self.ids)
        self._table, self._dynamics = cycle.table, cycle.dynamics
        self._travel = Travel(cycle, context)
        # The bodies outside the window that must wake when they return.
        self._unsettled: NDArray[np.int64] = np.zeros(0, np.int64)
        context.hooks.cells_changed.add(cycle.after_change)
        context.hooks.traded.add(cycle.read_back)
        context.hooks.describe_bodies.add(self._describe)
        context.hooks.blast.add(cycle.meet_blast)
        context.hooks.paint_colors.add(self._paint_colors, needed=lambda: self._table.ids)

    def add_column(self, column: Column) -> Mapping[int, Any]:
        """Gives a live view of its values by body, without those that are at the default."""
        self.form = _with_column(self.form, column.name, column.form)
        if column.travels:
            self.parcel_form = _with_column(self.parcel_form, column.name, column.form)
        return self._table.add_column(column)

    # Looking

    def __contains__(self, body: int) -> bool:
        """Whether it is alive and loaded."""
        return body in self._table

    def __getitem__(self, body: int) -> LoadedBody:
        return LoadedBody(self._cycle, body)

    @property
    def loaded(self) -> Sequence[int]:
        """The ids, in order."""
        return self._table.ids

    @property
    def simulated(self) -> bool:
        """Whether the world has physics."""
        return self._dynamics.simulated

    @property
    def maybe_awake(self) -> bool:
        """False only if no body has moved or changed since the last blit."""
        return self._dynamics.active

    @property
    def limits(self) -> Limits:
        return self._dynamics.port.limits

    @property
    def impacts(self) -> tuple[Impact, ...]:
        """Of the latest step."""
        return self._cycle.impacts

    @property
    def joint_loads(self) -> Loads:
        """Of the latest step."""
        return self._dynamics.joint_loads

    @property
    def paused(self) -> Collection[int]:
        return self._table.sparse["paused"].keys()

    @property
    def arrays(self) -> "BodyArrays":
        """For a kernel of another system, which must only read them."""
        return self._table.arrays

    def gather(self, column: str, bodies: NDArray[np.int64] | None = None) -> NDArray[Any]:
        """A kernel column of some bodies, or of all. It must not be written to."""
        rows = self._table.rows
        return rows[column] if bodies is None else rows[column][rows["id"].searchsorted(bodies)]

    @property
    def owners(self) -> NDArray[np.uint32]:
        """For each cell, the index of the pixel that it shows, or 0. Rows may be padded."""
        return self._table.padded_owner

    def near(self, box: Box) -> list[int]:
        """All with a collider in the box, and perhaps some close to it."""
        return self._dynamics.query(box)

    def find_in(self, x: int, y: int, mask: NDArray[np.bool_]) -> list[int]:
        """Those that have a pixel in a mask, shown or not."""
        grid, table = self._grid, self._table
        rows = grid.kernels.bodies.find_in(grid.cells, table.arrays, x, y, mask)
        return [table.ids[row] for row in rows]

    def owners_at(self, x: NDArray[np.int32], y: NDArray[np.int32]) -> NDArray[np.uint32]:
        """The pixel that each of some cells shows, or 0."""
        owners: NDArray[np.uint32] = self._table.owner[y, x]
        return owners

    def owning(self, pixels: NDArray[Any]) -> NDArray[np.int64]:
        """The body that each of some pixels belongs to."""
        ids: NDArray[np.int64] = self._table.rows["id"][self._table.rows_showing(pixels)]
        return ids

    def owning_or(self, pixels: NDArray[Any], nobody: int) -> NDArray[np.int64]:
        """As `owning`, where a pixel may be 0."""
        ids, owned = np.full(len(pixels), nobody), pixels != 0
        if owned.any():
            ids[owned] = self.owning(pixels[owned])
        return ids

    def pixel_span(self, body: int) -> tuple[int, int]:
        """Its first pixel, and one past its last."""
        record = self._table.record(body)
        return int(record["offset"]), int(record["offset"] + record["width"] * record["height"])

    def ground_edges(self) -> NDArray[np.float64]:
        """Both ends of each edge of the ground that physics has."""
        return self._dynamics.ground.edges()

    # Acting

    def spawn(self, pixels: Pixels, motion: Motion, columns: Mapping[str, Any]) -> int:
        return self._cycle.spawn(pixels, motion, columns)

    def loosen(self, tick: int, spots: NDArray[np.int32]) -> None:
        """Makes a body of the terrain at some x and y, as if it had broken loose."""
        self._cycle.loosen(tick, spots)

    def edit(
        self, x: int, y: int, mask: NDArray[np.bool_], action: Edit, heat: int = 0
    ) -> list[int]:
        """Acts on the pixels in a mask, shown or not, and gives the bodies that had any.

        Give those that lost pixels to `break_up`, once the cells have been edited too.
        """
        return self._cycle.edit(x, y, mask, action, heat)

    def take(
        self, x: int, y: int, mask: NDArray[np.bool_], chosen: NDArray[np.bool_]
    ) -> tuple[list[int], GrainArray]:
        """As an edit that erases, for the materials that are `chosen`. Gives the pixels too."""
        grid, table = self._grid, self._table
        rows, taken = grid.kernels.bodies.take(grid.cells, table.arrays, x, y, mask, chosen)
        return [table.ids[row] for row in rows], taken

    def break_up(self, tick: int, bodies: list[int]) -> None:
        """Splits, destroys or reshapes bodies whose pixels were erased."""
        self._cycle.break_up(tick, bodies)

    def keep_awake(self, spots: NDArray[np.int32]) -> None:
        """For the free bodies that some cells show, which something drives. It lasts a tick."""
        table = self._table
        rows = np.unique(table.rows_showing(table.owner[spots[:, 1], spots[:, 0]]))
        found = table.rows[["id", "kind", "awake", "buried"]][rows]
        free = (found["kind"] == BodyKind.DYNAMIC) & (found["buried"] == 0)
        table.rows["calm"][rows[free]] = 0
        self._dynamics.wake(found["id"][free & (found["awake"] == 0)].tolist())

    def impose_groups(self, groups: dict[int, int]) -> None:
        """Overrides the own groups of these bodies, and no others. It is the caller's state."""
        self._dynamics.impose_groups(groups)

    # Physics forgets joints whenever it is rebuilt. Give them again at `hooks.physics_built`.

    def set_joints(self, joints: Joints) -> None:
        self._dynamics.set_joints(joints)

    def remove_joint(self, joint: int) -> None:
        self._dynamics.remove_joint(joint)

    def set_motor(self, joint: int, speed: float, force: float) -> None:
        self._dynamics.set_motor(joint, speed, force)

    def wake(self, bodies: list[int]) -> None:
        self._dynamics.wake(bodies)

    def impose_forces(
        self, bodies: NDArray[np.int64], forces: NDArray[np.float64], source: str = "air"
    ) -> None:
        """A force and a torque on each of these, while it is awake. It is the caller's state."""
        self._dynamics.forces.pop(source, None)
        if len(bodies):
            self._dynamics.forces[source] = bodies, forces

    def impose_drifts(self, bodies: NDArray[np.int64], motions: NDArray[np.float64]) -> None:
        """The velocity and spin of the liquid round these bodies. It is the caller's state."""
        self._dynamics.drifts = Drifts(bodies, motions) if len(bodies) else None

    # The protocol of a part

    def work(self) -> Work:
        cycle = self._cycle
        return {
            Stage.HANDS: cycle.claim_physics,
            Stage.PHYSICS: cycle.simulate,
            Stage.BLIT: cycle.show,
            Stage.READBACK: cycle.finish,
        }

    def may_refuse_ticks(self) -> bool:
        return self._dynamics.port.may_refuse_claim()

    def count(self, census: Census) -> None:
        census.matter += self._table.census()

    def capture(self) -> State:
        return self._table.capture() | {"next_id": self.ids.next, "unsettled": self._unsettled}

    def prepare_restore(self, state: State) -> None:
        if len(state["pixels"]):
            self._dynamics.port.claim()

    def restore(self, state: State) -> None:
        self.ids.next, self._unsettled = state["next_id"], state["unsettled"]
        self._cycle.restore(state)

    def checkpoint(self) -> None:
        self._cycle.checkpoint()

    def at_checkpoint(self) -> bool:
        return not self._dynamics.built

    def can_hold(self) -> bool:
        port = self._dynamics.port
        return port.has_snapshots() or not (self._table.ids or self._dynamics.built)

    def held(self) -> Held:
        return self._dynamics.hold()

    def take_up(self, held: Held) -> None:
        self._dynamics.take_up(held)

    def held_bytes(self) -> int:
        return self._dynamics.port.snapshot_bytes()

    def close(self) -> None:
        self._dynamics.port.close()

    def upgrade(self, tree: State, version: int) -> None:
        table = stored.table_of_version_1(tree[self.name])
        tree[self.name] = table | upgraded_ids(tree, "body_ids")

    def remap(self, where: str, plain: State, materials: MaterialMap) -> State:
        plain = super().remap(where, plain, materials)
        stored.require_solid(where, plain, materials)
        return plain

    def check(self, state: State, tree: State) -> None:
        stored.check_table(state, tree[self._grid.name])

    def unsettle(self, away: list[int]) -> None:
        self._dynamics.wake(self._table.ids)
        self._unsettled = np.array(away, np.int64)

    def prepare_enter(self) -> None:
        self._dynamics.port.claim()

    def leave(self, move: Move) -> list[Parcel]:
        return self._travel.leave(move)

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        self._travel.enter(move, returning)
        if len(self._unsettled):
            back = np.isin(self._unsettled, [parcel.id for parcel in returning])
            self._dynamics.wake(self._unsettled[back].tolist())
            self._unsettled = self._unsettled[~back]

    def upgrade_parcel(self, parcel: Parcel, version: int) -> State:
        return stored.parcel_of_version_1(parcel)

    def remap_parcel(self, where: str, plain: State, materials: MaterialMap) -> State:
        plain = super().remap_parcel(where, plain, materials)
        stored.require_solid(where, plain, materials)
        return plain

    def check_parcel(self, where: str, parcel: Parcel) -> None:
        stored.check_parcel(where, parcel)

    def _describe(self, tick: int, cells: BodyCells) -> None:
        if not (self._table.has_rows and self._table.ids):
            return
        cells.owner, rows = self._table.owner, self._table.rows
        (chosen,) = ((rows["sheltered_until"] > tick) | rows["inert"]).nonzero()
        if len(chosen):
            first, area = rows["offset"][chosen], (rows["width"] * rows["height"])[chosen]
            sheltered = rows["inert"][chosen] == 0
            cells.inert = np.column_stack((first, first + area, rows["box"][chosen], sheltered))

    def _paint_colors(self, layer: NDArray[np.uint8], x: int, y: int) -> None:
        self._grid.kernels.bodies.paint_colors(self._table.arrays, x, y, layer)


@lru_cache(maxsize=64)
def _with_column(form: Record, name: str, values: Form) -> Record:
    """Every world adds the same columns, so all of them share the forms."""
    return form.extended(**{name: ById(values)})
