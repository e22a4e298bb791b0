"""When a keyframe is due. Taking one changes nothing, so this may follow the clock.

A rewind replays the work since a keyframe. So closer keyframes make it quicker, and ticks slower.
"""

from collections import deque

# Keyframes are at least this much work apart, and this many times the cost of one.
KEYFRAME_SECONDS = 0.01
WORK_PER_KEYFRAME = 8
# To keep a replay as short as this, they may come as close as this many times their cost.
SMOOTH_SECONDS = 0.016
LEAST_WORK_PER_KEYFRAME = 4
# A tick that takes this many times the usual, with its inputs, leaves its keyframe to the next.
_SLOW_TICK = 1.4


class Pace:
    def __init__(self) -> None:
        # The seconds that all ticks and inputs have taken, and those up to the last keyframe.
        self.work = self._work_at_keyframe = 0.0
        self._work_at_tick = self._usual_tick = 0.0
        self._was_slow = False
        self._costs = deque([0.0], maxlen=3)
        # The seconds of work between two keyframes.
        self.gap = KEYFRAME_SECONDS

    @property
    def cost(self) -> float:
        """The least of the last few keyframes', since the first has every chunk to pack."""
        return min(self._costs)

    @property
    def is_due(self) -> bool:
        return self.work - self._work_at_keyframe > self.gap

    @property
    def is_overdue(self) -> bool:
        return self.work - self._work_at_keyframe > 2 * self.gap

    def end_tick(self) -> bool:
        """Gives whether the tick has time for a keyframe. Of two in a row, one always has."""
        seconds, self._work_at_tick = self.work - self._work_at_tick, self.work
        self._was_slow = seconds > _SLOW_TICK * self._usual_tick and not self._was_slow
        self._usual_tick += (seconds - self._usual_tick) / 8
        return not self._was_slow

    def after_keyframe(self, cost: float) -> None:
        self._costs.append(cost)
        self._work_at_keyframe = self.work
        shortened = max(SMOOTH_SECONDS, LEAST_WORK_PER_KEYFRAME * self.cost)
        self.gap = max(min(WORK_PER_KEYFRAME * self.cost, shortened), KEYFRAME_SECONDS)

    def go_back(self, work_at_keyframe: float, work: float) -> None:
        """For when the future is dropped."""
        self._work_at_keyframe, self.work, self._work_at_tick = work_at_keyframe, work, work
