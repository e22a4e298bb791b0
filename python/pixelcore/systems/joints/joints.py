"""All joints. Physics moves them, and this decides when they break and where their ends go."""

from collections.abc import Iterable

import numpy as np

from pixelcore.core.checks import Point
from pixelcore.core.context import Context
from pixelcore.core.events import Happening
from pixelcore.core.forms import COUNT, NEXT_ID, Columns, ListOf, Record
from pixelcore.core.grid.moves import Move, Parcel
from pixelcore.core.hooks import Loosened, Loss, Split
from pixelcore.core.ids import Ids
from pixelcore.core.part import Part
from pixelcore.core.props import Prop
from pixelcore.core.regions import Rect
from pixelcore.core.stages import Stage, Work
from pixelcore.core.state import State
from pixelcore.errors import BadValueError
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.joints import drawing, ends
from pixelcore.systems.joints.links import (
    ENDS,
    LINK,
    MAX_JOINTS,
    LinkTable,
    check_links,
    for_physics,
)
from pixelcore.systems.joints.making import Drive, Request, new_link, set_drive
from pixelcore.systems.physics.joints import WORLD, JointKind
from pixelcore.systems.physics.port import BodyKind

_NO_LINKS = np.zeros(0, LINK)
_DRAWERS = {JointKind.ROPE: drawing.rope_props, JointKind.SPRING: drawing.spring_props}


class Joints(Part):
    """Joints stay in memory wherever the window is. One with an end outside it is *dormant*."""

    name = "joints"
    form = Record(next_id=NEXT_ID, links=Columns(LINK), unhitched=ListOf(COUNT))
    ids: Ids

    def __init__(self, context: Context, bodies: Bodies) -> None:
        self._grid, self._events, self._bodies = context.grid, context.events, bodies
        self._is_endless, self.ids = context.settings.streamed, Ids()
        self.table = LinkTable(_NO_LINKS)
        # Bodies that lost a joint while they were away, and so must wake when they return.
        self._unhitched: list[int] = []
        hooks = context.hooks
        hooks.physics_built.add(self._send_all)
        hooks.body_split.add(self._follow_split)
        hooks.terrain_loosened.add(self._follow_terrain)
        hooks.bodies_worn.add(self._check_pixels)
        hooks.cells_changed.add(self._check_terrain)
        hooks.body_gone.add(self._follow_loss)
        hooks.gather_props.add(self._add_props)

    def add(self, a: int, b: int | None, request: Request) -> int:
        if len(self.table) >= MAX_JOINTS:
            raise BadValueError(f"a world holds at most {MAX_JOINTS:,} joints")
        bodies = self._bodies
        link = new_link(self._grid, bodies[a], None if b is None else bodies[b], request)
        link["id"] = joint = self.ids.take()
        self.table.add(link)
        self._changed(joint)
        return joint

    def remove(self, joint: int) -> None:
        joined = self.bodies_of(joint)
        self._bodies.remove_joint(joint)
        self.table.remove(joint)
        self._rouse(joined)

    def set_motor(self, joint: int, drive: Drive | None) -> None:
        link = self.table[joint]
        if (link["motor_speed"], link["motor_force"]) != (drive or (0, 0)):
            self._rouse(self.bodies_of(joint))
            self._bodies.set_motor(joint, *(drive or (0, 0)))
        set_drive(link, drive)

    def bodies_of(self, joint: int) -> list[int]:
        link = self.table[joint]
        return [int(link[end]) for end in ENDS if link[end] != WORLD]

    def is_loaded(self, joint: int) -> bool:
        return all(body in self._bodies for body in self.bodies_of(joint))

    def points_of(self, joint: int) -> tuple[Point, Point]:
        """Its bodies must be loaded."""
        first, second = (
            ends.place_of(self.table[joint], e, self._grid, self._bodies) for e in ENDS
        )
        return first, second

    def passed_by(self, body: int) -> list[int]:
        """The bodies that a joint lets it pass through."""
        joints = [joint for joint in self.table.of_body(body) if not self.table[joint]["collide"]]
        return [other for joint in joints for other in self.bodies_of(joint) if other != body]

    def is_tethered(self, body: int) -> bool:
        """Whether joints lead from a body to the world, or to a body that cannot be dragged."""
        seen, frontier = {body}, [body]
        while frontier:
            for joint in self.table.of_body(frontier.pop()):
                for other in {int(self.table[joint][end]) for end in ENDS} - seen:
                    if (
                        other not in self._bodies
                        or self._bodies[other]["own_kind"] != BodyKind.DYNAMIC
                    ):
                        return True
                    seen.add(other)
                    frontier.append(other)
        return False

    # The protocol of a part

    def work(self) -> Work:
        return {Stage.PHYSICS: self._bear_loads}

    def capture(self) -> State:
        return {"next_id": self.ids.next, "links": self.table.rows, "unhitched": self._unhitched}

    def restore(self, state: State) -> None:
        self.ids.next, self._unhitched = state["next_id"], state["unhitched"]
        self.table = LinkTable(state["links"])

    def check(self, state: State, tree: State) -> None:
        loaded, away = tree[self._bodies.name]["id"], tree["outside"]["away"].get(self._bodies.name)
        known = [ids for ids in (loaded, away) if ids is not None]
        check_links(state["links"], state["next_id"], np.concatenate([_NO_LINKS["id"], *known]))

    def enter(self, move: Move, returning: list[Parcel]) -> None:
        bodies, dormant = self._bodies, filter(self._is_dormant, self.table.ids)
        to_pause = {body for joint in dormant for body in self.bodies_of(joint) if body in bodies}
        for body in sorted(to_pause):
            bodies[body].pause()
        for body in sorted(set(bodies.paused) - to_pause):
            bodies[body].resume()
        unhitched, self._unhitched = self._unhitched, []
        self._rouse(unhitched)

    # Keeping physics and the bodies in step

    def _is_dormant(self, joint: int) -> bool:
        link, grid = self.table[joint], self._grid
        if not self._is_endless:  # There, a point past the walls is simply a fixed point.
            return False
        if link["b"] == WORLD:
            x, y = grid.in_window(link["anchor_b"].tolist())
            if not (0 <= x <= grid.width and 0 <= y <= grid.height):
                return True
        return not self.is_loaded(joint)

    def _send_all(self) -> None:
        if len(links := self.table.rows):
            if self._is_endless:
                links = links[[not self._is_dormant(joint) for joint in self.table.ids]]
            self._bodies.set_joints(for_physics(links, self._grid.left, self._grid.top))

    def _changed(self, joint: int) -> None:
        self._rouse(self.bodies_of(joint))
        if not self._is_dormant(joint):
            link = self.table[joint][None]
            self._bodies.set_joints(for_physics(link, self._grid.left, self._grid.top))

    def _rouse(self, bodies: Iterable[int]) -> None:
        """Wakes bodies whose joints have changed, or holds them still for a dormant one."""
        for body in bodies:
            if body not in self._bodies:
                self._unhitched += [] if body in self._unhitched else [body]
            elif any(map(self._is_dormant, self.table.of_body(body))):
                self._bodies[body].pause()
            else:
                self._bodies[body].resume()
                self._bodies[body].wake()

    # Breaking, and following the matter that the ends hold

    def _bear_loads(self, tick: int) -> None:
        # Most worlds have never had a joint, and this runs in every tick.
        if self.ids.next == 1 or not len((loads := self._bodies.joint_loads).ids):
            return
        links = self.table.rows
        rows = links["id"].searchsorted(loads.ids)
        links["force"][rows], links["torque"][rows] = loads.forces, loads.torques
        most_force, most_torque = links["break_force"][rows], links["break_torque"][rows]
        overloaded = (most_force > 0) & (loads.forces > most_force)
        overloaded |= (most_torque > 0) & (loads.torques > most_torque)
        for joint in loads.ids[overloaded].tolist():
            self._break(joint, "force")

    def _break(self, joint: int, reason: str) -> None:
        link, joined, point = self.table[joint], self.bodies_of(joint), None
        for end in ENDS:
            if point is None and (link[end] == WORLD or int(link[end]) in self._bodies):
                point = ends.place_of(link, end, self._grid, self._bodies)
        self._events.add(
            Happening("joint_broken", tuple(joined), point, reason=reason, joint=joint)
        )
        self.remove(joint)

    def _follow_loss(self, loss: Loss) -> None:
        if joints := self.table.of_body(loss.body):
            for joint in joints:
                self._break(joint, "anchor")
            self._unhitched.remove(loss.body)

    def _check_pixels(self, worn: list[int]) -> None:
        for body in worn if len(self.table) else ():
            for joint in self.table.of_body(body):
                link = self.table[joint]
                column, row = link["pixel_a" if link["a"] == body else "pixel_b"].tolist()
                if not ends.has_pixel(self._bodies[body], column, row):
                    self._break(joint, "anchor")

    def _check_terrain(self, tick: int, cuts: object) -> None:
        if self.ids.next > 1 and self.table.has_body(WORLD):
            for joint in ends.lost_terrain(self.table.rows, self._grid).tolist():
                self._break(joint, "anchor")

    def _follow_split(self, split: Split) -> None:
        parent = self._bodies[split.body]
        joints = self.table.of_body(split.body)
        for joint in joints:
            end = "a" if self.table[joint]["a"] == split.body else "b"
            for fragment, (left, top) in split.fragments.items():
                middle = parent["width"] / 2 - left, parent["height"] / 2 - top
                if self._hand_over(joint, end, fragment, (left, top), middle):
                    break
        if joints:
            self._rouse([split.body])

    def _follow_terrain(self, loosened: Loosened) -> None:
        left, top = loosened.left + self._grid.left, loosened.top + self._grid.top
        for joint in self.table.of_body(WORLD):
            link = self.table[joint]
            if link["on_terrain"] and self._hand_over(
                joint, "b", loosened.body, (left, top), (-left, -top)
            ):
                link["on_terrain"] = False

    def _hand_over(
        self, joint: int, end: str, body: int, corner: tuple[int, int], origin: Point
    ) -> bool:
        """Moves an end to a new body, if that has its pixel.

        The body was cut out at `corner`. `origin` is where the anchor counted from, from there.
        """
        link, piece = self.table[joint], self._bodies[body]
        column, row = (link[f"pixel_{end}"] - corner).tolist()
        if not ends.has_pixel(piece, column, row):
            return False
        link[f"pixel_{end}"] = column, row
        link[f"anchor_{end}"] += origin[0] - piece["width"] / 2, origin[1] - piece["height"] / 2
        self.table.move_end(joint, end, body)
        self._changed(joint)
        return True

    def _add_props(self, rect: Rect, props: list[Prop]) -> None:
        links = self.table.rows
        for kind, draw in _DRAWERS.items() if len(links) else ():
            for joint, length in links[["id", "length"]][links["kind"] == kind].tolist():
                if self.is_loaded(joint):
                    props += draw(*self.points_of(joint), length)
