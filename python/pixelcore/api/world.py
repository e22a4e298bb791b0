"""The public front. Each method hands on to the file for its subject, in the manual's order."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pixelcore.api import bodies, characters, editing, hands, joints, looking, pictures, rays, time
from pixelcore.api.bodies import Poses
from pixelcore.api.events import Event
from pixelcore.api.handles.body import Body
from pixelcore.api.handles.character import Character
from pixelcore.api.handles.emitter import Emitter
from pixelcore.api.handles.hand import Hand
from pixelcore.api.handles.joint import Joint
from pixelcore.api.handles.store import Store
from pixelcore.api.joint_kinds import AnyKind
from pixelcore.api.looking import AnyHandle, Cells, Stats
from pixelcore.api.rays import Hit, Hits
from pixelcore.core import checks
from pixelcore.core.checks import PathLike, Point
from pixelcore.core.materials import Material, Materials
from pixelcore.core.materials.legend import Legend
from pixelcore.core.regions import Rect, Region
from pixelcore.core.resources import Contents
from pixelcore.core.settings import Options
from pixelcore.media.film import Recording, notebook_png
from pixelcore.media.images import ImageSource
from pixelcore.rendering.looks import Background, Light
from pixelcore.runtime import origins
from pixelcore.runtime.history.record import Moment
from pixelcore.runtime.history.snapshot import Snapshot
from pixelcore.runtime.session import Session
from pixelcore.runtime.streaming.generators import Generator
from pixelcore.runtime.streaming.ungiven import Arrival

__all__ = ["World"]


class World:
    """A world of `width` by `height` cells, with walls at its edges.

    Lengths are cells, x runs right and y runs down. `physics` is "box2d3", "box2d2", or None for
    bodies that stay where they are put. `backend="reference"` runs the Python twins of the kernels.
    `history` is how many ticks can be rewound. `threads` and `backend` never change a result.
    `fluids="dynamic"` gives liquids momentum, and air wind and pressure. With `collapse=False`,
    terrain never breaks loose.
    """

    def __init__(
        self,
        width: int,
        height: int,
        *,
        seed: int = 0,
        materials: Materials | None = None,
        threads: int | None = None,
        physics: str | None = "box2d3",
        backend: str = "native",
        history: int = 0,
        fluids: str = "simple",
        collapse: bool = True,
    ) -> None:
        options = Options(
            seed=seed,
            materials=materials,
            threads=threads,
            physics=physics,
            backend=backend,
            history=history,
            fluids=fluids,
            collapse=collapse,
        )
        self._session = origins.bounded(options, width, height)

    def __repr__(self) -> str:
        return looking.description(self._session)

    # Running

    def step(self, ticks: int = 1) -> list[Event]:
        """Runs the world on, and gives what happened. Ctrl-C stops it between two ticks."""
        return time.step(self._session, ticks)

    def watch(self, *kinds: str) -> None:
        """Sets which of the further events "splash", "ignited" and "loosened" `step` gives."""
        time.watch(self._session, kinds)

    @property
    def tick(self) -> int:
        """How many ticks of 1/60 s have passed."""
        return time.tick(self._session)

    @property
    def window(self) -> Rect:
        """The cells that are loaded: all of them, in a bounded world."""
        return looking.window(self._session)

    @property
    def materials(self) -> Materials:
        return self._session.materials

    @property
    def stats(self) -> Stats:
        return looking.stats(self._session)

    # Editing

    def fill(
        self,
        region: Region,
        material: str | Material,
        *,
        only: str | Material | Iterable[str | Material] | None = None,
    ) -> None:
        """Replaces everything in the region, or `only` some materials. Solids become terrain."""
        editing.fill(self._session, region, material, only)

    def erase(self, region: Region) -> None:
        """Empties the region, of particles too."""
        self.fill(region, "air")

    def dig(self, region: Region, *, hardness: float = 99) -> dict[str, int]:
        """Removes the solids and powders that are no harder, and says how much it took of each."""
        return editing.dig(self._session, region, hardness)

    def spray(
        self, at: Point, material: str | Material, count: int, *, velocity: Point, spread: float = 0
    ) -> None:
        """Throws `count` new particles, in a cone whose full angle is `spread`."""
        editing.spray(self._session, at, material, count, velocity, spread)

    def ignite(self, region: Region) -> None:
        """Sets fire to what can burn in the region."""
        editing.ignite(self._session, region)

    def heat(self, region: Region, celsius: float) -> None:
        """Sets the temperature. Cells hold 3,800 °C at most."""
        editing.heat(self._session, region, celsius)

    def explode(self, x: float, y: float, radius: float) -> None:
        """Breaks and throws what is within `radius`, unless something hard shields it."""
        editing.explode(self._session, x, y, radius)

    def push(self, region: Region, velocity: Point) -> None:
        """Adds a velocity, in cells a second, to the liquid, powder and particles in the region.

        With dynamic fluids it adds to the wind there too.
        """
        editing.push(self._session, region, velocity)

    def emit(
        self,
        region: Region,
        material: str | Material,
        *,
        rate: float,
        velocity: Point | None = None,
    ) -> Emitter:
        """Adds a source of `rate` cells a second, which fills free cells of the region.

        With a `velocity` it is a jet, whose matter leaves those cells as particles.
        """
        return editing.emit(self._session, region, material, rate, velocity)

    @property
    def emitters(self) -> list[Emitter]:
        return editing.emitters(self._session)

    def write(self, ids: ArrayLike, at: Point = (0, 0)) -> None:
        """The inverse of `read`. It leaves alone any cell whose id already matches."""
        editing.write(self._session, ids, at)

    def stamp(
        self,
        image: ImageSource,
        at: Point = (0, 0),
        *,
        legend: Legend | None = None,
        material: str | Material | None = None,
        keep_colors: bool = False,
    ) -> None:
        """Paints a level image, with its corner at `at`. Transparent pixels change nothing.

        `legend` maps colours to materials, and other colours are of `material`. With neither, the
        nearest material colour is taken. With `keep_colors`, solids keep the image's colours.
        """
        editing.stamp(
            self._session, image, at, legend=legend, material=material, keep_colors=keep_colors
        )

    # Looking

    def read(self, rect: Rect | None = None) -> NDArray[np.uint8]:
        """A copy of the material ids, `[y, x]`. Air is 0, and so is all outside the window."""
        return looking.read(self._session, rect)

    def temperature(self, rect: Rect | None = None) -> NDArray[np.float32]:
        """In °C, `[y, x]`. Outside the window it is 20."""
        return looking.temperature(self._session, rect)

    def charged(self, rect: Rect | None = None) -> NDArray[np.bool_]:
        """Which cells conductors joined to a battery at the end of the last tick, `[y, x]`."""
        return looking.charged(self._session, rect)

    @property
    def cells(self) -> Cells:
        return Cells(self._session)

    def flow(self, rect: Rect | None = None) -> NDArray[np.float32]:
        """The velocity of liquid and wind, `[y, x, axis]`, in cells a second. Elsewhere it is 0."""
        return looking.flow(self._session, rect)

    def count(self, material: str | Material, region: "Region | None" = None) -> int:
        """How much there is of a material, or of a resource that is present. Air counts 0.

        With a region, it counts the cells that show the material there, also if that is air.
        """
        return looking.count(self._session, material, region)

    def census(self, region: "Region | None" = None) -> dict[str, int]:
        """The amount of every material and resource present, or the cells that a region shows."""
        return looking.census(self._session, region)

    def render(
        self,
        rect: Rect | None = None,
        *,
        scale: int = 1,
        background: Background = None,
        ambient: float = 1.0,
        lights: Iterable[Light] = (),
        out: NDArray[np.uint8] | None = None,
    ) -> NDArray[np.uint8]:
        """RGBA of shape (height, width, 4). What lies outside the window is transparent.

        `background` is None for the sky, "transparent", a colour, or an image of the picture's
        size. Below 1, `ambient` darkens all that neither `lights` nor glowing matter reach.
        With `out`, the picture is drawn into that array.
        """
        return pictures.render(self._session, rect, scale, background, ambient, lights, out)

    def record(
        self,
        path: PathLike,
        *,
        seconds: float,
        fps: float = 30,
        scale: int = 1,
        rect: Rect | None = None,
        background: Background = None,
        ambient: float = 1.0,
        lights: Iterable[Light] = (),
    ) -> Recording:
        """Runs the world on for `seconds`, and writes an MP4, or a looping GIF, APNG or WebP."""
        looks = pictures.recorded_looks(self._session, rect, scale, background, ambient, lights)
        return pictures.record(self, path, seconds=seconds, fps=fps, **looks)

    def find(self, cls: type[AnyHandle], id: int) -> AnyHandle:
        """The handle of a class such as `Body` with that id. It is dead if the thing is gone."""
        return looking.find(self._session, cls, id)

    def checksum(self) -> str:
        """A digest of all state. Reading it changes nothing."""
        return looking.checksum(self._session)

    def _repr_png_(self) -> bytes:
        return notebook_png(self.render())

    # Bodies

    def spawn(
        self,
        source: ImageSource,
        at: Point,
        *,
        material: str | Material = "wood",
        legend: Legend | None = None,
        angle: float = 0,
        velocity: Point = (0, 0),
        spin: float = 0,
        pickable: bool = True,
        payload: Contents | None = None,
        persist: bool = True,
        kinematic: bool = False,
        upright: bool = False,
        group: int | str | None = None,
        shatters_at: float | None = None,
    ) -> Body:
        """Makes a rigid body of an image or a boolean mask, with its centre at `at`.

        Pixels with alpha of 128 or more are solid, and keep their colours. `legend` maps colours
        to materials, and the rest are of `material`. A source in pieces splits on the next tick.

        A `kinematic` body keeps its velocity whatever hits it, and an `upright` one never turns.
        Bodies of one `group` pass through each other. An impact above `shatters_at` cells a second
        breaks it into shards.
        """
        return bodies.spawn(
            self._session,
            source,
            at,
            material=material,
            legend=legend,
            angle=angle,
            velocity=velocity,
            spin=spin,
            payload=payload,
            pickable=pickable,
            persist=persist,
            kinematic=kinematic,
            upright=upright,
            group=group,
            shatters_at=shatters_at,
        )

    @property
    def bodies(self) -> list[Body]:
        """The loaded bodies, in id order."""
        return bodies.loaded(self._session)

    def bodies_in(self, region: Region) -> list[Body]:
        """The bodies that have a pixel in the region, in id order."""
        return bodies.in_region(self._session, region)

    def poses(self) -> Poses:
        """The `id`, `position`, `angle`, `velocity` and `spin` of all loaded bodies, as arrays."""
        return bodies.poses(self._session)

    def raycast(
        self,
        start: Point,
        end: Point,
        *,
        liquids: bool = True,
        powders: bool = True,
        ignore: Iterable[Body | Character] = (),
    ) -> Hit | None:
        """The first matter or character between two points. It passes gas, and what is ignored."""
        return rays.raycast(self._session, start, end, liquids, powders, ignore)

    def raycasts(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        *,
        liquids: bool = True,
        powders: bool = True,
        ignore: Iterable[Body | Character] = (),
    ) -> Hits:
        """As `raycast`, for arrays of shape (n, 2). Either may be one point for all."""
        return rays.raycasts(self._session, starts, ends, liquids, powders, ignore)

    # Joints

    def join(
        self,
        a: Body,
        b: Body | None,
        kind: AnyKind,
        *,
        break_force: float | None = None,
        break_torque: float | None = None,
        collide: bool = False,
    ) -> Joint:
        """Joins `a` to `b`, or with `None` to the world. Each end holds on to the nearest pixel.

        It breaks when that pixel goes, or when its load passes `break_force` or `break_torque`.
        Unless they `collide`, the two bodies pass through each other.
        """
        return joints.join(
            self._session, a, b, kind, collide, break_force=break_force, break_torque=break_torque
        )

    @property
    def joints(self) -> list[Joint]:
        """In id order, those outside a streamed window too."""
        return joints.all_joints(self._session)

    # Characters

    def add_character(
        self,
        at: Point,
        size: tuple[int, int] = (8, 14),
        *,
        step_height: int = 3,
        acceleration: float = 900,
        mass: float | None = None,
        sprite: ImageSource | None = None,
    ) -> Character:
        """An upright box, centred on `at`, that moves by the cells. It is not matter.

        With no `mass` it just floats in water, and with no `sprite` it is not drawn.
        """
        return characters.add(self._session, at, size, step_height, acceleration, mass, sprite)

    @property
    def characters(self) -> list[Character]:
        """In id order, those outside the window too."""
        return characters.all_characters(self._session)

    # Hands and stores

    def add_hand(
        self,
        at: Point,
        *,
        reach: float = 24,
        holder: Body | None = None,
        throw_speed: tuple[float, float] = (120, 480),
        charge_ticks: int = 60,
        strength: float = 250,
        queue_size: int = 32,
        capacity: int | None = None,
        body_budget: int = 10,
        store_budget: int = 10,
        cell_budget: int = 16,
        interaction_radius: float = 128,
    ) -> Hand:
        """Adds a hand, which picks up, throws and siphons what is within `reach`.

        Over `charge_ticks`, a throw grows between the two speeds of `throw_speed`. A body heavier
        than `strength` goes slower. What the hand holds passes through its `holder`. It primes up
        to `queue_size` bodies, carries up to `capacity` units, and siphons or pours one budget a
        tick. Payloads that rest beyond `interaction_radius` are spared physics.
        """
        return hands.add_hand(
            self._session,
            at,
            holder,
            reach=reach,
            throw_speed=throw_speed,
            charge_ticks=charge_ticks,
            strength=strength,
            queue_size=queue_size,
            capacity=capacity,
            body_budget=body_budget,
            store_budget=store_budget,
            cell_budget=cell_budget,
            interaction_radius=interaction_radius,
        )

    @property
    def hands(self) -> list[Hand]:
        return hands.all_hands(self._session)

    def add_storehouse(
        self, rect: Rect, *, capacity: int | None = None, accepts: Iterable[str] | None = None
    ) -> Store:
        """Adds a store that takes in the payloads that hit it."""
        return hands.add_storehouse(self._session, rect, capacity, accepts)

    def add_pile(self, at: Point, contents: Contents) -> Store:
        """Adds a store that a hand can pick up whole, with its foot at `at`."""
        return hands.add_pile(self._session, at, contents)

    @property
    def stores(self) -> list[Store]:
        """Piles and storehouses, in id order, those outside a streamed window too."""
        return hands.all_stores(self._session)

    @property
    def max_active_items(self) -> int:
        """The most payload bodies that physics moves. Only those at rest make way."""
        return hands.max_active_items(self._session)

    @max_active_items.setter
    def max_active_items(self, count: int) -> None:
        hands.set_max_active_items(self._session, count)

    # Worlds, saves and time

    @classmethod
    def infinite(
        cls,
        generator: Generator | None = None,
        *,
        path: PathLike | None = None,
        window: tuple[int, int] = (1536, 1024),
        seed: int = 0,
        materials: Materials | None = None,
        threads: int | None = None,
        physics: str | None = "box2d3",
        backend: str = "native",
        history: int = 0,
        autosave: int | None = None,
        fluids: str = "simple",
        collapse: bool = True,
    ) -> Self:
        """An endless world, of which only a window around the `focus` is loaded and runs.

        `generator(rect, materials, seed)` gives the material ids of a rect; the default makes hills
        and caves. The sides of `window` are rounded up to multiples of 64, and to at least 128.
        With a `path`, which must be new, the world is saved there now, every `autosave` ticks
        (3,600 by default, 0 for never) and when it is closed.
        """
        options = Options(
            seed=seed,
            materials=materials,
            threads=threads,
            physics=physics,
            backend=backend,
            history=history,
            fluids=fluids,
            collapse=collapse,
        )
        return cls._of(origins.endless(options, generator, path, window, autosave))

    def focus(self, x: float, y: float) -> list[Arrival]:
        """Keeps a streamed world's window about a point, and gives the chunks that came in.

        The first call gives those that were in it already too. A bounded world has none.
        """
        return self._session.focus(checks.coordinate("x", x), checks.coordinate("y", y))

    @classmethod
    def open(
        cls,
        path: PathLike,
        *,
        generator: Generator | None = None,
        materials: Materials | None = None,
        threads: int | None = None,
        physics: str | None = origins.AS_SAVED,
        backend: str = "native",
        history: int = 0,
        autosave: int | None = None,
        fluids: str = origins.AS_SAVED,
    ) -> Self:
        """A world of either kind, as it was last saved.

        It has the file's own materials, or else `materials`, which are matched to them by name.
        One that was made with a generator of your own needs it again.
        """
        options = Options(
            materials=materials,
            threads=threads,
            physics=physics,
            backend=backend,
            history=history,
            fluids=fluids,
        )
        return cls._of(origins.from_file(options, path, generator, autosave))

    def save(self, path: PathLike | None = None) -> None:
        """Saves all of the world or, on an error, none. A new path becomes the world's own."""
        self._session.save(None if path is None else checks.path("path", path))

    @property
    def path(self) -> Path | None:
        """The file that the world was last saved to or opened from."""
        return self._session.backing.saver.path

    def close(self) -> None:
        """Saves a streamed world that has a path, and lets go of its files. Looking still works."""
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def save_copy(self, path: PathLike) -> None:
        """Saves all of the world to a slot: a file that never becomes the world's own."""
        self._session.save_copy(checks.path("path", path))

    @classmethod
    def open_copy(
        cls,
        path: PathLike,
        *,
        generator: Generator | None = None,
        materials: Materials | None = None,
        threads: int | None = None,
        physics: str | None = origins.AS_SAVED,
        backend: str = "native",
        history: int = 0,
        autosave: int | None = None,
        fluids: str = origins.AS_SAVED,
    ) -> Self:
        """As `open`, but the world has no path, and never needs or writes to the file."""
        options = Options(
            materials=materials,
            threads=threads,
            physics=physics,
            backend=backend,
            history=history,
            fluids=fluids,
        )
        return cls._of(origins.from_file(options, path, generator, autosave, as_copy=True))

    @property
    def data(self) -> dict[str, Any]:
        """Your own JSON values, which saves, copies and rewinds carry along with the world."""
        return time.data(self._session)

    @data.setter
    def data(self, values: dict[str, Any]) -> None:
        time.set_data(self._session, values)

    def snapshot(self) -> Snapshot:
        """All state, for `restore`. Taking one counts as an input."""
        return self._session.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        """Returns to a snapshot, and adopts its seed. History starts afresh from there."""
        time.restore(self._session, snapshot)

    def copy(self) -> "World":
        """A separate world that goes on exactly as this one does. It has no path."""
        return self._of(origins.copied(self._session))

    def __copy__(self) -> "World":
        return self.copy()

    def __deepcopy__(self, _memo: dict[int, Any]) -> "World":
        return self.copy()

    def __getstate__(self) -> origins.Bundle:
        return origins.pickled(self._session)

    def __setstate__(self, bundle: origins.Bundle) -> None:
        self._session = origins.twin(bundle)

    def reset(self, *, ids: ArrayLike | None = None, seed: int | None = None) -> None:
        """Becomes a new bounded world of the same size and options, with `ids` written.

        With no `seed` it keeps its present one. Its history, its path and all its handles go.
        """
        time.reset(self._session, ids, seed)

    def reseed(self, seed: int) -> None:
        """Changes all later randomness, but not an endless world's landscape. It is an input."""
        time.reseed(self._session, seed)

    def rewind(self, ticks: int) -> None:
        """Seeks `ticks` back from the present."""
        time.rewind(self._session, ticks)

    def seek(self, tick: int | Moment) -> None:
        """Goes back or forward to a recorded tick, with the edits made at that tick included.

        The recorded future stays until a new input, or a `step` that passes over a recorded one.
        """
        time.seek(self._session, tick)

    @property
    def history(self) -> range:
        """The ticks that `seek` can reach."""
        return time.reach(self._session)

    @property
    def moment(self) -> Moment:
        """The present, for `seek` to return to. Unlike a tick, it leaves out later edits."""
        return time.moment(self._session)

    @classmethod
    def _of(cls, session: Session) -> Self:
        world = object.__new__(cls)
        world._session = session
        return world
