"""Telling the totals and remarks under a table from its last rows of data."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.files.numerals import is_number
from face_behaviour.files.units import are_words

_MOST_ROWS = 10  # more that start with `Max` are those of a person of that name
_ROUNDED = 0.01  # the share by which a written total may miss the sum of its column

_TIME = re.compile(r"time_?(stamp|code)?|frame")
_TOTAL = re.compile(
    r"(grand )?(totals?|summ?e?|mean|average|avg|median|min|max|sd|std|count):?", re.I
)


class Footer:
    """Is shown each row of a table in turn, and then says how many at the end are not data."""

    def __init__(self, keys: Sequence[str]) -> None:
        self._times = [column for column, key in enumerate(keys) if _TIME.fullmatch(key)]
        self._timed, self._run = False, 0

    def see(self, cells: list[str]) -> None:
        """Note whether a row is labelled as totals, has no number, or lacks the others' time."""
        has_time = any(is_number(cells[column]) for column in self._times)
        self._timed |= has_time
        lacks_time = self._timed and not any(cells[column].strip() for column in self._times)
        labelled = _TOTAL.fullmatch(next(filter(None, map(str.strip, cells)), ""))
        self._run = self._run + 1 if labelled or lacks_time or are_words(cells) else 0

    def size(self, values: Floats) -> int:
        """The number of rows in the footer, given the numbers (rows, columns) of all the rows."""
        size = self._run + _ends_with_sums(values[: len(values) - self._run])
        return size if size < min(len(values), _MOST_ROWS) else 0


def _ends_with_sums(values: Floats) -> bool:
    """Whether each number in the last of some rows (rows, columns) is the sum of its column."""
    if len(values) < 2:
        return False
    last, above = values[-1], values[:-1]
    if (np.abs(last - above.sum(axis=0)) > _ROUNDED * np.abs(last)).any():
        return False
    # A few keyframes may add up by chance, but a true sum is far above each of its parts.
    return bool((np.abs(last) > 2 * np.maximum(above.max(axis=0), -above.min(axis=0))).any())
