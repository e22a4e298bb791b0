from pixelcore.api.handles.handle import Handle
from pixelcore.runtime.commands import cells
from pixelcore.runtime.simulation import Simulation


class Emitter(Handle):
    """A source of matter, from `World.emit`."""

    __slots__ = ()
    _part = "emitters"

    @property
    def material(self) -> str:
        with self._living() as sim:
            return sim.emitters.sources[self._id].material

    @property
    def rate(self) -> float:
        """Cells a second."""
        with self._living() as sim:
            return sim.emitters.sources[self._id].rate

    def remove(self) -> None:
        with self._living():
            self._session.submit(cells.remove_emitter, self._id)

    def _exists(self, sim: Simulation) -> bool:
        return self._id in sim.emitters.sources
