"""Brings back what a program changes with no input: its data, and its first call of `focus`.

The timeline replays only inputs, so it would leave both as its keyframe happened to have them.
"""

from dataclasses import replace

from pixelcore.errors import BadValueError
from pixelcore.runtime.history.data_log import DataLog
from pixelcore.runtime.history.record import Moment
from pixelcore.runtime.history.timeline import Timeline
from pixelcore.runtime.simulation import Simulation
from pixelcore.runtime.streaming.ungiven import FirstFocus


class Unrecorded:
    """Make a new one whenever the timeline restarts."""

    def __init__(self, sim: Simulation, timeline: Timeline) -> None:
        self._sim, self._timeline = sim, timeline
        self._data_log = DataLog(sim.tick, sim.data.text)
        self.first_focus = FirstFocus(sim.ungiven)

    @property
    def reach(self) -> range:
        """The timeline's, without the ticks whose data is no longer known."""
        recorded = self._timeline.reach
        return range(max(recorded.start, self._data_log.first_tick), recorded.stop)

    def moment(self) -> Moment:
        return replace(self._timeline.now, _focused=self.first_focus.is_made)

    def note_data(self, text: str) -> None:
        """Keeps what the data holds at the present tick."""
        self._data_log.note(self._sim.tick, text, self._recorded)

    def seek(self, target: int | Moment) -> None:
        """Seeks in the timeline, and then does the same for what that lacks."""
        sim, timeline, before = self._sim, self._timeline, self._timeline.now
        self._leave_data(target.tick if isinstance(target, Moment) else target)
        self.first_focus.before_seek(has_future=timeline.has_future)
        timeline.seek(target)
        made = target._focused if isinstance(target, Moment) else None
        self.first_focus.after_seek(sim.tick, made=made)
        if timeline.now != before:
            sim.data.unseal(self._data_log.at(sim.tick))
            sim.watcher.noticed.clear()

    def _leave_data(self, tick: int) -> None:
        """Before a seek to a tick, keeps what a return to the end of the record must bring back."""
        if tick not in self._recorded():
            return  # The timeline will refuse it, and say why.
        if tick not in self.reach:
            raise BadValueError(
                f"cannot reach tick {tick}: history holds this world's data from tick"
                f" {self.reach.start} on"
            )
        if self._sim.settings.history and not self._timeline.has_future:
            self.note_data(self._sim.data.seal())

    def _recorded(self) -> range:
        return self._timeline.reach
