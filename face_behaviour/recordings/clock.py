"""The time of each row of a table."""

from __future__ import annotations

import logging
import re

import numpy as np

from face_behaviour.core.arrays import Floats, Indices
from face_behaviour.core.errors import FileError
from face_behaviour.files.table import Table
from face_behaviour.recordings.options import ReadOptions

log = logging.getLogger(__name__)

USUAL_FPS = 30.0  # of webcams and of CK+
LEAST_FPS = 1e-3

# Column keys, and the seconds in one of their units.
_TIME_COLUMNS = {
    **dict.fromkeys(
        ("timestamp", "time", "time_s", "time_(s)", "timestamp_(s)", "seconds", "t"), 1.0
    ),
    **dict.fromkeys(("timestamp_ms", "time_ms", "time_(ms)", "timestamp_(ms)"), 1e-3),
    "timestamp_us": 1e-6,
    "timestamp_ns": 1e-9,
}
_FRAME_COLUMNS = ("frame", "frame_number", "frame_index", "frame_id")
_PLAUSIBLE_STEP = (1 / 500, 2.0)  # seconds between frames
_CLOCK = re.compile(r"(?:(\d{1,9}):)?(\d{1,9}):(\d{1,9}(?:[.,]\d+)?)")


def clock_seconds(text: str) -> float | None:
    """`1:02.5` or `0:01:02.5` in seconds, or None for any other text."""
    match = _CLOCK.fullmatch(text.strip())
    if match is None:
        return None
    return 3600 * int(match[1] or 0) + 60 * int(match[2]) + float(match[3].replace(",", "."))


def frame_numbers(table: Table) -> Floats | None:
    """The frame of each row, if the table counts them."""
    return table.values(*_FRAME_COLUMNS)


def times(table: Table, options: ReadOptions, rows: Indices | None = None) -> Floats:
    """The times (rows,) of the given rows, or of all rows, in seconds from the first of them."""
    rows = np.arange(len(table.lines)) if rows is None else rows
    seconds = None if options.fps else _time_column(table, rows)
    if seconds is None:
        frames = frame_numbers(table)
        seconds = (np.arange(len(rows)) if frames is None else frames[rows]) / (
            options.fps or USUAL_FPS
        )
    return strictly_rising(seconds, table.source, [table.lines[row] for row in rows])


def strictly_rising(seconds: Floats, source: str, lines: list[int]) -> Floats:
    """Times that start at 0 and rise strictly. Rows that share a time are spread out."""
    if np.isnan(seconds).any():
        raise FileError(source, "the row has no time", lines[int(np.isnan(seconds).argmax())])
    steps = np.diff(seconds)
    if (steps < 0).any():
        problem = "time goes backwards; sort the rows, or give each take its own file"
        raise FileError(source, problem, lines[int((steps < 0).argmax()) + 1])
    if not steps.all():
        distinct, first = np.unique(seconds, return_index=True)
        step = np.ptp(distinct) / first[-1] if first[-1] else 1 / USUAL_FPS
        beyond = distinct[-1] + step * (len(seconds) - first[-1])
        seconds = np.interp(np.arange(len(seconds)), [*first, len(seconds)], [*distinct, beyond])
    elapsed: Floats = seconds - seconds[0]
    return elapsed


def _time_column(table: Table, rows: Indices) -> Floats | None:
    named = ((table.column(name), unit) for name, unit in _TIME_COLUMNS.items())
    column, unit = next((pair for pair in named if pair[0] is not None), (None, 1.0))
    if column is None:
        _warn_of_usual_fps(table, "it has no time column")
        return None
    seconds: Floats
    if ":" in (texts := table.texts(column))[0]:
        seconds = np.array([clock_seconds(text) for text in texts], dtype=float)[rows]
    else:
        seconds = table.numbers([column])[rows, 0] * unit
    steps = np.diff(seconds)
    if not (steps > 0).any():
        if len(steps) and not steps.any():
            _warn_of_usual_fps(table, "its time never changes")
            return None
        return seconds
    step, (shortest, longest) = float(np.median(steps[steps > 0])), _PLAUSIBLE_STEP
    if step < shortest:
        _warn_of_usual_fps(table, f"its rows are {step:g} s apart, which no camera's are")
        return None
    if step > longest:
        if not shortest <= step / 1000 <= 0.2:
            problem = (
                f"its rows are {step:g} apart in {table.names[column]!r}, which cannot be seconds"
            )
            raise FileError(table.source, f"{problem}; give --fps")
        log.warning("%s: its times are taken as milliseconds; if not, give --fps", table.source)
        return seconds / 1000
    return seconds


def _warn_of_usual_fps(table: Table, cause: str) -> None:
    log.warning(
        "%s: %s, so %g frames a second are assumed; if not, give --fps",
        table.source,
        cause,
        USUAL_FPS,
    )
