"""The time of each row of a table."""

from __future__ import annotations

import logging
import re

import numpy as np

from face_behaviour.core.arrays import Floats, Indices
from face_behaviour.core.errors import FileError, quote
from face_behaviour.files.table import Table
from face_behaviour.recordings import timecode
from face_behaviour.recordings.options import ReadOptions

log = logging.getLogger(__name__)

USUAL_FPS = 30.0  # of webcams and of CK+
LEAST_FPS = 1e-3

# The seconds in each unit that a column's name may end with, as in `time_ms` or `Time (s)`.
_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1e-3),
    **dict.fromkeys(("us", "\N{GREEK SMALL LETTER MU}s", "usec", "microseconds"), 1e-6),
    **dict.fromkeys(("ns", "nsec", "nanoseconds"), 1e-9),
}
_FRAME_UNITS = ("frame", "frames")
# In order of preference. A key is matched with its letters alone.
_TIME_COLUMNS = (
    *("timestamp", "time", "seconds", "t"),
    *(stem + unit for stem in ("timestamp", "time", "timecode", "elapsed") for unit in _UNITS),
    *("timecode", *("t" + unit for unit in _UNITS)),
    *("milliseconds", "elapsedtime", "elapsed", "secs", "sec", "tc"),
)
_FRAME_COLUMNS = (
    *("frame", "frame_number", "frame_index", "frame_id", "frame_idx", "frame_num", "frame_no"),
    *("frame_nr", "frame_#", "frame#", "frames"),
    *("time_(frames)", "time_frames", "timecode_(frames)", "timecode_frames"),
)
_PLAUSIBLE_STEP = (1 / 500, 2.0)  # seconds between frames
_PLAUSIBLE_MILLISECONDS = (2, 200)  # between frames
_FRAME_STEP = 6  # whole numbers that are further apart in a time code are milliseconds
_ONE_FRAME = 0.9  # the least step of a time code that counts frames and has subframes
_MOST_KEYFRAMES = 10  # rows that someone may type, whole seconds apart
_DATED = re.compile(r"(?:\d{4}-\d\d-\d\d[T ]|\d+ days? )?(.*?)(?:Z|[-+]\d\d:?\d\d)?$", re.S)
_CLOCK = re.compile(r"(?:(\d{1,9}):)?(\d{1,9}):(\d{1,9}(?:[.,]\d+)?)")


def clock_seconds(text: str) -> float | None:
    """`1:02.5` or `0:01:02.5` in seconds, or None for any other text."""
    match = _CLOCK.fullmatch(text.strip())
    if match is None:
        return None
    return 3600 * int(match[1] or 0) + 60 * int(match[2]) + float(match[3].replace(",", "."))


def frame_numbers(table: Table) -> Floats | None:
    """The frame of each row, if the table counts them."""
    frames = table.values(*_FRAME_COLUMNS)
    return None if frames is None or np.isnan(frames).all() else frames


def time_column(table: Table) -> int | None:
    """The column that has the times, if there is one."""
    keys = [_letters(key) for key in table.keys]
    found = (table.keys[keys.index(name)] for name in _TIME_COLUMNS if name in keys)
    return table.column(*found)


def times(
    table: Table, options: ReadOptions, rows: Indices | None = None, column: int | None = None
) -> Floats:
    """The times (rows,) of the given rows, or of all rows, in seconds from the first of them."""
    rows = np.arange(len(table.lines)) if rows is None else rows
    column = time_column(table) if column is None else column
    lines = [table.lines[row] for row in rows]
    frames, seconds, doubt = None, None, "it has no time column"
    if column is not None:
        texts = _clock_texts(table, column, rows)
        if texts and timecode.recognises(texts):
            seconds = timecode.seconds(texts, options.fps, table.source, lines)
        elif not texts and _counts_frames(table, column, rows):
            if time_column(table) != column:  # another column has the seconds
                return times(table, options, rows)
            frames, doubt = table.numbers([column])[:, 0], "its time code counts frames"
        elif not options.fps:
            values = _read_clock(texts, table, lines) if texts else table.numbers([column])[rows, 0]
            seconds, doubt = _in_seconds(values, table, column, from_clock=bool(texts))
    if seconds is None:
        frames = frame_numbers(table) if frames is None else frames
        counted = np.arange(len(rows)) if frames is None else frames[rows]
        if not options.fps and len(rows) > 1:
            warn_of_rate(table.source, doubt, USUAL_FPS)
        seconds = counted / (options.fps or USUAL_FPS)
    return strictly_rising(seconds, table.source, lines)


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


def warn_of_rate(source: str, cause: str, fps: float) -> None:
    """Say that a frame rate is only assumed, and why."""
    log.warning("%s: %s, so %g frames a second are assumed; if not, give --fps", source, cause, fps)


def _letters(key: str) -> str:
    return re.sub(r"[\W_]", "", key)


def _clock_texts(table: Table, column: int, rows: Indices) -> list[str]:
    """A column's cells if they are written as a clock shows them, and else none."""
    first = (row for row in table.rows() if row.line == table.lines[rows[0]])
    if not re.search("[:;]", next(first).cell(column)):
        return []
    texts = table.texts(column)
    return [texts[row].lstrip("'") for row in rows]


def _read_clock(texts: list[str], table: Table, lines: list[int]) -> Floats:
    """The seconds (rows,) of times such as `1:02.5`, or `2025-01-01T10:01:02.5Z`."""
    seconds = [clock_seconds(_DATED.sub(r"\1", text, count=1)) for text in texts]
    if None in seconds:
        at = seconds.index(None)
        problem = f"the time {quote(texts[at])} is not HH:MM:SS.fff; mend it, or give --fps"
        raise FileError(table.source, problem, lines[at])
    return timecode.past_midnight(np.array(seconds, dtype=float))


def _counts_frames(table: Table, column: int, rows: Indices) -> bool:
    """Whether a time's unit is frames, or a time code without a unit rises by a few in a row."""
    unit = _unit(table, column)
    if unit or _letters(table.keys[column]) != "timecode":
        return unit in _FRAME_UNITS
    steps = np.diff(table.numbers([column])[rows, 0])
    if not len(steps) or not _ONE_FRAME <= np.median(steps) <= _FRAME_STEP:
        return False
    return len(steps) >= _MOST_KEYFRAMES or bool((steps % 1 == 0).all())


def _unit(table: Table, column: int) -> str:
    """The known unit that a time column's name ends with, or that a row of units gives it."""
    ending = re.sub("^(timestamp|timecode|time|elapsed|t)", "", _letters(table.keys[column]))
    said = (ending, table.unit(column))
    return next((unit for unit in said if unit in _UNITS or unit in _FRAME_UNITS), "")


def _in_seconds(
    values: Floats, table: Table, column: int, from_clock: bool
) -> tuple[Floats | None, str]:
    """A time column in seconds, or None and the reason why it cannot be believed."""
    name, unit = table.names[column], _unit(table, column)
    seconds = values if from_clock else values * _UNITS.get(unit, 1.0)
    steps = np.diff(seconds)
    if not (steps > 0).any():
        return None if len(steps) and not steps.any() else seconds, "its time never changes"
    step, (shortest, longest) = float(np.median(steps[steps > 0])), _PLAUSIBLE_STEP
    if step < shortest:
        return None, f"its rows are {step:g} s apart, which no camera's are"
    if step > longest:
        least, most = _PLAUSIBLE_MILLISECONDS
        if from_clock or not least <= step <= most:
            problem = f"its rows are {step:g} apart in {name!r}, which cannot be seconds"
            raise FileError(table.source, f"{problem}; give --fps")
        log.warning("%s: its times are taken as milliseconds; if not, give --fps", table.source)
        return seconds / 1000, ""
    if not unit and len(steps) >= _MOST_KEYFRAMES and np.median(steps) >= 1:
        log.warning(
            "%s: its rows are taken to be %g s apart; if %r counts frames, give --fps",
            table.source, step, name,
        )  # fmt: skip
    return seconds, ""
