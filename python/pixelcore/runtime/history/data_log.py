"""What a program's own data held as each tick was stepped, in bounded memory."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable

from pixelcore.runtime.history.packing import packed, unpacked

DATA_LOG_BYTES = 64 * 2**20
# What Python needs to hold an entry, apart from its text.
_ENTRY_OVERHEAD = 100


class DataLog:
    """An entry holds from its tick until the next entry's, so data that stays costs nothing."""

    def __init__(self, tick: int, text: str) -> None:
        self._ticks, self._entries = [tick], [packed(text)]
        self._bytes = self._size(self._entries)
        # That of the last entry, while it is known.
        self._last_text: str | None = text

    @property
    def first_tick(self) -> int:
        return self._ticks[0]

    def at(self, tick: int) -> str:
        text: str = unpacked(self._entry_at(tick))
        return text

    def note(self, tick: int, text: str, reach: Callable[[], range]) -> None:
        """`reach` gives the recorded ticks. Those after this one keep what they held."""
        if text == self._last_text and tick >= self._ticks[-1]:
            return
        recorded, new = reach(), [(tick, packed(text))]
        start, end, self._last_text = bisect_left(self._ticks, tick), len(self._ticks), text
        if tick + 1 in recorded:
            new.append((tick + 1, self._entry_at(tick + 1)))
            end, self._last_text = bisect_right(self._ticks, tick + 1), None
        before = self._entries[start - 1] if start else None
        changes = []
        for first, entry in new:
            if entry != before:
                changes.append((first, before := entry))
        self._replace(start, end, changes)
        self._replace(0, max(bisect_right(self._ticks, recorded[0]) - 1, 0), [])
        while self._bytes > DATA_LOG_BYTES and self._ticks[1] <= tick:
            self._replace(0, 1, [])

    def _entry_at(self, tick: int) -> bytes:
        return self._entries[max(bisect_right(self._ticks, tick) - 1, 0)]

    def _replace(self, start: int, end: int, changes: list[tuple[int, bytes]]) -> None:
        entries = [entry for _, entry in changes]
        self._bytes += self._size(entries) - self._size(self._entries[start:end])
        self._ticks[start:end], self._entries[start:end] = [tick for tick, _ in changes], entries

    @staticmethod
    def _size(entries: list[bytes]) -> int:
        return sum(len(entry) + _ENTRY_OVERHEAD for entry in entries)
