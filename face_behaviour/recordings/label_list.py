"""The label list of one long take: `start,end,label` in seconds, or Audacity's labels."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from face_behaviour.core.errors import FileError
from face_behaviour.core.names import fold
from face_behaviour.files.table import DELIMITERS, Row, Table, parse_number, split
from face_behaviour.files.text import PathLike, read_text
from face_behaviour.recordings.clip import Clip, Recording
from face_behaviour.recordings.clock import clock_seconds

_COLUMNS = ("start", "end", "label")
_LARGEST_LIST = 2 * 2**20  # bytes


@dataclass(frozen=True, order=True)
class _Span:
    start: float
    end: float
    label: str
    line: int


def cut(recording: Recording, path: PathLike) -> Clip:
    """A long take with the spans of a label list, whose times count from its first frame."""
    spans = sorted(_span(row, path) for row in _rows(path))
    if not spans:
        raise FileError(path, "has no labels; each row is start, end and label, in seconds")
    for earlier, later in pairwise(spans):
        if later.start < earlier.end:
            raise FileError(path, f"the label overlaps the one on line {earlier.line}", later.line)
    times = recording.times - recording.times[0]
    if spans[-1].start > times[-1]:
        problem = f"the label starts after the recording ends, at {times[-1]:.1f} s"
        raise FileError(path, f"{problem}; times are seconds from its first frame", spans[-1].line)
    frames = tuple(
        (int(np.abs(times - span.start).argmin()), int(np.abs(times - span.end).argmin()))
        for span in spans
    )
    return Clip(Path(recording.source).stem, tuple(s.label for s in spans), recording, spans=frames)


def _rows(path: PathLike) -> list[Row]:
    """Rows as start, end and label, with a header or without."""
    text = read_text(path, _LARGEST_LIST)
    if table := Table.find(path, text, lambda keys: set(_COLUMNS) <= set(keys)):
        columns = [table.keys.index(name) for name in _COLUMNS]
        return [
            Row(line, [cells[c] for c in columns if c < len(cells)]) for line, cells in table.rows()
        ]
    lines = text.splitlines(keepends=True)
    for delimiter in sorted(DELIMITERS, key=lambda mark: mark in ", "):
        # Audacity follows a label with a line of frequencies that starts with a backslash.
        rows = [
            r for r in split(lines, delimiter, os.fspath(path)) if r.cells[0][:1] not in ("\\", "#")
        ]
        for first, row in enumerate(rows):  # a title may stand above them
            if len(row.cells) > 1 and _seconds(row.cells[0]) >= 0 and _seconds(row.cells[1]) >= 0:
                return rows[first:]
    return []


def _span(row: Row, path: PathLike) -> _Span:
    start, end, label = (*row.cells, "", "")[:3]
    if not 0 <= _seconds(start) <= _seconds(end) < math.inf or not label.strip():
        raise FileError(
            path, "the row must be a start, a later end (in seconds) and a label", row.line
        )
    if not math.isnan(_seconds(label)) and len(row.cells) > 3:
        raise FileError(
            path, "decimal commas split the row; put semicolons between the columns", row.line
        )
    return _Span(_seconds(start), _seconds(end), fold(label), row.line)


def _seconds(text: str) -> float:
    try:
        clock = clock_seconds(text)
        return parse_number(text, "," if "," in text else ".") if clock is None else clock
    except ValueError:
        return math.nan
