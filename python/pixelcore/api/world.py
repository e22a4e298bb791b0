"""The public front. It checks arguments and hands them on."""

import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pixelcore.api.events import Event, event_of
from pixelcore.api.handles.body import Body, in_window
from pixelcore.api.handles.emitter import Emitter
from pixelcore.api.handles.hand import Hand, new_hand
from pixelcore.api.handles.store import Store, new_pile, new_storehouse
from pixelcore.api.rays import Hit, raycast
from pixelcore.api.views import Cells, Stats, stats_of
from pixelcore.core import checks
from pixelcore.core.checks import PathLike, Point
from pixelcore.core.grid import blocks
from pixelcore.core.grid.planes import AIR
from pixelcore.core.materials import Material, Materials
from pixelcore.core.materials.legend import SOLID_ALPHA, Legend, match_colours
from pixelcore.core.materials.material import MIN_TEMPERATURE
from pixelcore.core.regions import Rect, Region, rasterize
from pixelcore.core.resources import MAX_UNITS, Contents, checked_stacks
from pixelcore.core.state import checksum
from pixelcore.errors import BadTypeError, BadValueError
from pixelcore.media import writing
from pixelcore.media.film import Recording, film, notebook_png, ticks_between_frames
from pixelcore.media.images import ImageSource, read_rgba
from pixelcore.rendering.painter import enlarged
from pixelcore.runtime import origins
from pixelcore.runtime.commands import bodies, cells, hands
from pixelcore.runtime.history.record import Moment
from pixelcore.runtime.history.snapshot import Snapshot
from pixelcore.runtime.session import Session
from pixelcore.runtime.streaming.generators import Generator
from pixelcore.systems.bodies.sources import read_pixels
from pixelcore.systems.hand.traits import Traits

__all__ = ["World"]

MAX_RATE = 1e9
MAX_BLAST_RADIUS = 1e6


class World:
    """A world of `width` by `height` cells, with walls at its edges.

    Lengths are cells, x runs right and y runs down. `physics` is "box2d3", "box2d2", or None for
    bodies that stay where they are put. `backend="reference"` runs the Python twins of the kernels.
    `history` is how many ticks can be rewound. `threads` and `backend` never change a result.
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
    ) -> None:
        self._session = origins.bounded(
            width=width,
            height=height,
            seed=seed,
            materials=materials,
            physics=physics,
            threads=threads,
            backend=backend,
            history=history,
        )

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
    ) -> Self:
        """An endless world, of which only a window around the `focus` is loaded and runs.

        `generator(rect, materials, seed)` gives the material ids of a rect; the default makes hills
        and caves. The sides of `window` are rounded up to multiples of 64, and to at least 128.
        With a `path`, which must be new, the world is saved there now, every `autosave` ticks
        (3,600 by default, 0 for never) and when it is closed.
        """
        return cls._of(
            origins.endless(
                generator,
                path,
                window,
                autosave,
                seed=seed,
                materials=materials,
                threads=threads,
                physics=physics,
                backend=backend,
                history=history,
            )
        )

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
    ) -> Self:
        """A world of either kind, as it was last saved.

        It has the file's own materials, or else `materials`, which are matched to them by name.
        One that was made with a generator of your own needs it again.
        """
        options = {"threads": threads, "backend": backend, "history": history}
        return cls._of(origins.from_file(path, generator, autosave, materials, physics, **options))

    @classmethod
    def _of(cls, session: Session) -> Self:
        world = object.__new__(cls)
        world._session = session
        return world

    def __repr__(self) -> str:
        with self._session as sim:
            return f"<World {sim.grid.width}×{sim.grid.height} at tick {sim.tick}>"

    # Time

    @property
    def tick(self) -> int:
        """How many ticks of 1/60 s have passed."""
        with self._session as sim:
            return sim.tick

    def step(self, ticks: int = 1) -> list[Event]:
        """Runs the world on, and gives what happened. Ctrl-C stops it between two ticks."""
        happenings = self._session.step(checks.integer("ticks", ticks, 0))
        return [event_of(self._session, tick, happening) for tick, happening in happenings]

    def checksum(self) -> str:
        """A digest of all state. Reading it changes nothing."""
        with self._session as sim:
            return checksum(sim.capture())

    @property
    def history(self) -> range:
        """The ticks that `seek` can reach."""
        with self._session:
            return self._session.timeline.reach

    @property
    def moment(self) -> Moment:
        """The present, for `seek` to return to. Unlike a tick, it leaves out later edits."""
        with self._session:
            return self._session.timeline.now

    def rewind(self, ticks: int) -> None:
        """Seeks `ticks` back from the present."""
        ticks = checks.integer("ticks", ticks, 0)
        with self._session as sim:
            if ticks:
                self._session.seek(sim.tick - ticks)

    def seek(self, tick: int | Moment) -> None:
        """Goes back or forward to a recorded tick, with the edits made at that tick included.

        The recorded future stays until a new input, or a `step` that passes over a recorded one.
        """
        self._session.seek(tick if isinstance(tick, Moment) else checks.integer("tick", tick))

    def snapshot(self) -> Snapshot:
        """All state, for `restore`. Taking one counts as an input."""
        return self._session.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        """Returns to a snapshot. History starts afresh from there."""
        if not isinstance(snapshot, Snapshot):
            raise BadTypeError(f"expected what snapshot() gives, not {checks.shown(snapshot)}")
        self._session.restore(snapshot)

    def copy(self) -> "World":
        """A separate world that goes on exactly as this one does. It has no path."""
        with self._session:
            return self._of(origins.twin(origins.bundled(self._session)))

    def __copy__(self) -> "World":
        return self.copy()

    def __deepcopy__(self, _memo: dict[int, Any]) -> "World":
        return self.copy()

    def __getstate__(self) -> origins.Bundle:
        with self._session:
            bundle = origins.bundled(self._session)
            return bundle._replace(chunks=list(bundle.chunks))

    def __setstate__(self, bundle: origins.Bundle) -> None:
        self._session = origins.twin(bundle)

    # Files and streaming

    @property
    def path(self) -> Path | None:
        """The file that the world was last saved to or opened from."""
        return self._session.backing.saver.path

    def save(self, path: PathLike | None = None) -> None:
        """Saves all of the world or, on an error, none. A new path becomes the world's own."""
        self._session.save(None if path is None else checks.path("path", path))

    def close(self) -> None:
        """Saves a streamed world that has a path, and lets go of its files. Looking still works."""
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def focus(self, x: float, y: float) -> None:
        """Keeps a streamed world's window about a point. It does nothing to a bounded world."""
        self._session.focus(checks.coordinate("x", x), checks.coordinate("y", y))

    # Edits

    def fill(self, region: Region, material: str | Material) -> None:
        """Replaces everything in the region. Solids become terrain."""
        with self._session as sim:
            place = rasterize(region, sim.grid.window)
            self._session.submit(cells.fill, *place, self.materials[material].id)

    def erase(self, region: Region) -> None:
        """Empties the region, of particles too."""
        self.fill(region, "air")

    def ignite(self, region: Region) -> None:
        """Sets fire to what can burn in the region."""
        with self._session as sim:
            self._session.submit(cells.ignite, *rasterize(region, sim.grid.window))

    def heat(self, region: Region, celsius: float) -> None:
        """Sets the temperature. Cells hold 3,800 °C at most."""
        celsius = min(checks.number("celsius", celsius, MIN_TEMPERATURE), 1e6)
        with self._session as sim:
            self._session.submit(cells.heat, *rasterize(region, sim.grid.window), celsius)

    def explode(self, x: float, y: float, radius: float) -> None:
        """Breaks and throws what is within `radius`, unless something hard shields it."""
        x, y = checks.coordinate("x", x), checks.coordinate("y", y)
        radius = checks.number("radius", radius, 0, MAX_BLAST_RADIUS)
        with self._session as sim:
            self._session.submit(cells.explode, x - sim.grid.left, y - sim.grid.top, radius)

    def emit(self, region: Region, material: str | Material, *, rate: float) -> Emitter:
        """Adds a source of `rate` cells a second, which fills free cells of the region."""
        source, rate = self.materials[material], checks.number("rate", rate, 0, MAX_RATE)
        if source.id == AIR:
            raise BadValueError("air cannot be emitted; use erase")
        with self._session as sim:
            place = rasterize(region, sim.grid.window)
            emitter_id = self._session.submit(cells.add_emitter, *place, source.name, rate)
            return Emitter(self._session, emitter_id)

    def write(self, ids: ArrayLike, at: Point = (0, 0)) -> None:
        """The inverse of `read`. It leaves alone any cell whose id already matches."""
        block = blocks.checked_ids("ids", ids, self.materials)
        left, top = map(blocks.first_cell, checks.point("at", at))
        with self._session as sim:
            grid = sim.grid
            x, y, part = blocks.overlap(grid, left - grid.left, top - grid.top, block.shape)
            self._session.submit(cells.write, x, y, block[part])

    def stamp(
        self, image: ImageSource, at: Point = (0, 0), *, legend: Legend | None = None
    ) -> None:
        """Paints a level image, with its corner at `at`. Transparent pixels change nothing.

        `legend` maps colours to materials. Without one, the nearest material colour is taken.
        """
        left, top = map(blocks.first_cell, checks.point("at", at))
        rgba = read_rgba(image)
        ids = match_colours(rgba, self.materials, legend)
        with self._session as sim:
            grid = sim.grid
            x, y, part = blocks.overlap(grid, left - grid.left, top - grid.top, ids.shape)
            self._session.submit(
                cells.paint, x, y, rgba[part][..., 3] >= SOLID_ALPHA, ids[part].copy()
            )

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
    ) -> Body:
        """Makes a rigid body of an image or a boolean mask, with its centre at `at`.

        Pixels with alpha of 128 or more are solid, and keep their colours. `legend` maps colours
        to materials, and the rest are of `material`. A source in pieces splits on the next tick.
        """
        angle, spin = checks.number("angle", angle), checks.number("spin", spin)
        motion = math.cos(angle), math.sin(angle), *checks.point("velocity", velocity, math.inf)
        flags = checks.flag("pickable", pickable), checks.flag("persist", persist)
        load = None if payload is None else checked_stacks("payload", payload, self.materials)
        pixels = read_pixels(source, self.materials, material, legend)
        with self._session as sim:
            placed = *in_window(sim, "at", at), *motion, spin
            body_id = self._session.submit(bodies.spawn, pixels, placed, *flags, load)
            return Body(self._session, body_id)

    @property
    def bodies(self) -> list[Body]:
        """The loaded bodies, in id order."""
        with self._session as sim:
            return [Body(self._session, body_id) for body_id in sim.bodies.table.ids]

    def bodies_in(self, region: Region) -> list[Body]:
        """The bodies that have a pixel in the region, in id order."""
        with self._session as sim:
            found = sim.bodies.find_in(*rasterize(region, sim.grid.window))
            return [Body(self._session, body_id) for body_id in found]

    def raycast(self, start: Point, end: Point, *, liquids: bool = True) -> Hit | None:
        """The first matter between two points. It passes gas, and liquid if not `liquids`."""
        return raycast(self._session, start, end, checks.flag("liquids", liquids))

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
        throwing = throw_speed, charge_ticks, strength, queue_size
        siphoning = capacity, body_budget, store_budget, cell_budget
        traits = Traits(reach, None, *throwing, *siphoning, interaction_radius)
        return new_hand(self._session, at, holder, traits)

    def add_storehouse(
        self, rect: Rect, *, capacity: int | None = None, accepts: Iterable[str] | None = None
    ) -> Store:
        """Adds a store that takes in the payloads that hit it."""
        return new_storehouse(self._session, rect, capacity, accepts)

    def add_pile(self, at: Point, contents: Contents) -> Store:
        """Adds a store that a hand can pick up whole, with its foot at `at`."""
        return new_pile(self._session, at, contents)

    @property
    def hands(self) -> list[Hand]:
        with self._session as sim:
            return [Hand(self._session, hand_id) for hand_id in sim.hands.all]

    @property
    def stores(self) -> list[Store]:
        """Piles and storehouses, in id order, those outside a streamed window too."""
        with self._session as sim:
            return [Store(self._session, store_id) for store_id in sim.stores.depots]

    @property
    def max_active_items(self) -> int:
        """The most payload bodies that physics moves. Only those at rest make way."""
        with self._session as sim:
            return sim.hands.detail.cap

    @max_active_items.setter
    def max_active_items(self, count: int) -> None:
        self._session.submit(hands.set_cap, checks.integer("max_active_items", count, 0, MAX_UNITS))

    # Pictures

    def render(self, rect: Rect | None = None, *, scale: int = 1) -> NDArray[np.uint8]:
        """RGBA of shape (height, width, 4). What lies outside the window is transparent."""
        scale = checks.integer("scale", scale, 1, checks.MAX_SIDE)
        with self._session as sim:
            x, y, width, height = blocks.whole_cells("rect", rect, sim.grid)
            checks.area("the picture", width * scale, height * scale)
            return enlarged(sim.painter.picture(x, y, width, height), scale)

    def record(
        self,
        path: checks.PathLike,
        *,
        seconds: float,
        fps: float = 30,
        scale: int = 1,
        rect: Rect | None = None,
    ) -> Recording:
        """Runs the world on for `seconds`, and writes a looping GIF, APNG or WebP of it."""
        gaps = ticks_between_frames(seconds, fps)
        target = writing.check(path, fps=fps)
        frames = film(lambda: self.render(rect, scale=scale), self.step, gaps)
        writing.write_animation(target, frames, fps=fps)
        return Recording(target)

    def _repr_png_(self) -> bytes:
        return notebook_png(self.render())

    # Looking

    @property
    def materials(self) -> Materials:
        with self._session as sim:
            return sim.settings.materials

    @property
    def window(self) -> Rect:
        """The cells that are loaded: all of them, in a bounded world."""
        with self._session as sim:
            return sim.grid.window

    @property
    def cells(self) -> Cells:
        return Cells(self._session)

    @property
    def stats(self) -> Stats:
        return stats_of(self._session)

    @property
    def emitters(self) -> list[Emitter]:
        with self._session as sim:
            return [Emitter(self._session, emitter_id) for emitter_id in sim.emitters.sources]

    def read(self, rect: Rect | None = None) -> NDArray[np.uint8]:
        """A copy of the material ids, `[y, x]`. Air is 0, and so is all outside the window."""
        with self._session as sim:
            return blocks.read(sim.grid, rect)

    def count(self, material: str | Material) -> int:
        """How much there is of a material, or of a resource that is present. Air counts 0."""
        census = self.census()
        if isinstance(material, str) and material in census:
            return census[material]
        return census.get(self.materials[material].name, 0)

    def census(self) -> dict[str, int]:
        """The amount of every material and resource present, each unit counted once."""
        with self._session as sim:
            amounts, resources = sim.census().tolist(), sim.hands.census()
        matter = Counter({m.name: amounts[m.id] for m in self.materials if m.id != AIR})
        return dict(matter + resources)
