"""A topic's named values over time, kept on disk so that hours of them need little memory."""

from __future__ import annotations

import weakref
from array import array
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from face_behaviour.core.arrays import Floats, Indices
from face_behaviour.core.errors import InputError
from face_behaviour.files.scratch import ScratchFile
from face_behaviour.studies.runs.clock import Clock

_MOST_NAMES = 4096
_BLOCK = 2048  # rows read at once


class Series:
    """A table with a row for each message. Fill it with `add`, call `sort`, and then read it.

    In a row, NaN stands for a name that the message lacked, and infinity for any value that was
    not finite.

    Attributes:
        names: The name of each column.
        times: (rows,) seconds, rising.
        stamps: (rows,) nanoseconds, as the messages had them.
    """

    def __init__(self, dtype: type[np.floating[Any]] = np.float32) -> None:
        self.names: list[str] = []
        self.times: Floats = np.zeros(0)
        self.stamps: Indices = np.zeros(0, np.int64)
        self._dtype = np.dtype(dtype)
        self._file = ScratchFile()
        weakref.finalize(self, self._file.close)
        self._arrivals, self._stamps = array("q"), array("q")
        self._order: Indices = np.zeros(0, int)
        self._stretches: list[tuple[int, int, int]] = []  # first row, its byte, and the width
        self._last_names: Sequence[str] = ()
        self._columns: Indices = np.zeros(0, int)

    def __len__(self) -> int:
        return len(self.times)

    @property
    def received(self) -> tuple[Indices, Indices]:
        """The bag's time and the stamp of each message, in nanoseconds."""
        return np.array(self._arrivals, np.int64), np.array(self._stamps, np.int64)

    @property
    def period(self) -> float:
        """The usual seconds from one row to the next."""
        return float(np.median(np.diff(self.times))) if len(self) > 1 else 1.0

    def add(self, arrival: int, stamp: int, names: Sequence[str], values: Sequence[float]) -> None:
        """Store one message. Its arrival and its stamp are in nanoseconds."""
        if len(names) != len(values) or not names:
            raise InputError(f"it has {len(names)} names and {len(values)} values")
        if names != self._last_names:
            self._take_names(names)
        row = np.full(len(self.names), np.nan, self._dtype)
        row[self._columns] = np.fmin(values, np.inf)  # turns NaN into infinity
        self._file.append(row.tobytes())
        self._arrivals.append(arrival)
        self._stamps.append(stamp)

    def sort(self, clock: Clock) -> None:
        """Order the rows by their time on the clock. Of several at one instant, keep the last."""
        arrivals, stamps = self.received
        times = clock.times(arrivals, stamps).round(9)
        order = np.argsort(times, kind="stable")
        self._order = order[np.diff(times[order], append=np.inf) > 1e-6]
        self.times, self.stamps = times[self._order], stamps[self._order]
        del self._arrivals[:], self._stamps[:]

    def rows(self, first: int, stop: int) -> Floats:
        """The rows from `first` up to `stop`, as an array (rows, names)."""
        wanted = self._order[first:stop]
        result = np.full((len(wanted), len(self.names)), np.nan)
        ends = [*(row for row, _, _ in self._stretches[1:]), np.inf]
        for (row, byte, width), end in zip(self._stretches, ends, strict=False):
            inside = (wanted >= row) & (wanted < end)
            if len(own := wanted[inside] - row):
                low, size = int(own.min()), width * self._dtype.itemsize
                data = self._file.read(byte + low * size, (int(own.max()) + 1 - low) * size)
                stored = np.frombuffer(data, self._dtype).reshape(-1, width)
                result[inside, :width] = stored[own - low]
        return result

    def blocks(self, overlap: int = 0) -> Iterator[tuple[int, Floats, slice]]:
        """Yield blocks as (index of the first row, rows, the slice of them without overlap)."""
        for start in range(0, len(self), _BLOCK):
            first = max(start - overlap, 0)
            rows = self.rows(first, start + _BLOCK + overlap)
            yield first, rows, slice(start - first, start - first + _BLOCK)

    def column(self, name: str) -> Floats:
        """The values (rows,) of one name."""
        index = self.names.index(name)
        return np.concatenate([rows[:, index].copy() for _, rows, _ in self.blocks()])

    def nearest(self, times: Floats) -> Indices:
        """The row closest to each time."""
        after = np.minimum(np.searchsorted(self.times, times), len(self) - 1)
        before = np.maximum(after - 1, 0)
        return np.where(times - self.times[before] < self.times[after] - times, before, after)

    def at(self, time: float) -> dict[str, float]:
        """The finite values of the row closest to a time."""
        if not len(self):
            return {}
        index = int(self.nearest(np.array([time]))[0])
        row = self.rows(index, index + 1)[0]
        return {n: float(v) for n, v in zip(self.names, row, strict=True) if np.isfinite(v)}

    def _take_names(self, names: Sequence[str]) -> None:
        columns = {name: index for index, name in enumerate(dict.fromkeys([*self.names, *names]))}
        if len(columns) > _MOST_NAMES:
            raise InputError(f"it has more than {_MOST_NAMES} names")
        if len(columns) > len(self.names):
            self.names = list(columns)
            self._stretches.append((len(self._arrivals), self._file.size, len(columns)))
        self._last_names, self._columns = names, np.array([columns[name] for name in names])


def finite(rows: Floats) -> Floats:
    """Rows with NaN for every value that cannot be used, so that it compares with nothing."""
    return np.where(np.isfinite(rows), rows, np.nan)
