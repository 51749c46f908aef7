"""The label list of one long take: `start,end,label`, Audacity's labels, or ELAN's export."""

from __future__ import annotations

import math
import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import dropwhile, pairwise, takewhile
from pathlib import Path

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError, listed
from face_behaviour.core.names import fold
from face_behaviour.files.numerals import MISSING, parse_number
from face_behaviour.files.table import DELIMITERS, Row, Table, split
from face_behaviour.files.text import PathLike, read_text
from face_behaviour.recordings.clip import Clip, Recording
from face_behaviour.recordings.clock import clock_seconds
from face_behaviour.recordings.spelling import SPREADSHEET_ERROR

_LARGEST_LIST = 2 * 2**20  # bytes
_SLIP = 0.5  # share of the shorter of two spans below which their overlap is a slip of the hand
_ROUNDING = 0.002  # seconds by which two forms of one time may differ
_ROW = "the row must be a start, a later end (in seconds, or as 1:02.5) and a label"

# A column's key is matched with its letters alone, so ELAN's `Begin Time - ss.msec` is a start.
_TIME_COLUMN = re.compile(
    r"(?:time|t)?(?:(?P<start>start|begin|onset|from)|(?P<end>end|stop|offset|to)"
    r"|(?P<duration>duration|length))(?:time)?(?:in)?"
    r"(?P<unit>|s|secs?|seconds|ssmsec|(?:hh)?mmss(?:ms)?|ms|msec|milliseconds|frames?)"
)
_LABEL_COLUMNS = ("label", "emotion", "expression", "annotation", "trial_type", "name", "text")
_MILLISECONDS = ("ms", "msec", "milliseconds")


@dataclass(frozen=True, order=True)
class _Span:
    start: float
    end: float
    label: str
    line: int


def cut(recording: Recording, path: PathLike) -> Clip:
    """A long take with the spans of a label list, whose times count from its first frame."""
    times = recording.times - recording.times[0]
    spans = sorted(_spans(path, times))
    if not spans:
        raise FileError(path, "has no labels; each row is start, end and label, in seconds")
    for span in spans:
        labelled = span.label and not SPREADSHEET_ERROR.fullmatch(span.label)
        if not (labelled and 0 <= span.start <= span.end < math.inf):
            raise FileError(path, _ROW, span.line)
    if spans[-1].start > times[-1]:
        problem = f"the label starts after the recording ends, at {times[-1]:.1f} s"
        raise FileError(path, f"{problem}; times are seconds from its first frame", spans[-1].line)
    for number, (earlier, later) in enumerate(pairwise(list(spans))):
        if (overlap := earlier.end - later.start) > 0:
            if overlap >= _SLIP * min(earlier.end - earlier.start, later.end - later.start):
                problem = f"the label overlaps the one on line {earlier.line}"
                raise FileError(path, problem, later.line)
            spans[number] = replace(spans[number], end=earlier.end - overlap / 2)
            spans[number + 1] = replace(later, start=spans[number].end)
    edges = np.searchsorted((times[1:] + times[:-1]) / 2, [(s.start, s.end) for s in spans])
    frames = tuple((first, last) for first, last in edges.tolist())
    return Clip(Path(recording.source).stem, tuple(s.label for s in spans), recording, spans=frames)


def _spans(path: PathLike, times: Floats) -> list[_Span]:
    text = re.sub(r"(?m)^```.*", "", read_text(path, _LARGEST_LIST))  # as pasted from a chat
    if table := Table.find(path, text, _is_header):
        return list(_under_header(table, times))
    lines, source = text.splitlines(keepends=True), os.fspath(path)
    for skipped in (0, 1, 2):  # ELAN's rows start with a tier, and perhaps a participant
        for delimiter in sorted(
            DELIMITERS[: -1 if skipped else None], key=lambda mark: mark in ", "
        ):
            rows = [row for row in split(lines, delimiter, source) if not _is_comment(row)]
            if any(len(_leading_times(row.cells[skipped:])) > 1 for row in rows):
                rows = list(dropwhile(partial(_is_title, delimiter=delimiter), rows))
                if skipped:
                    return _of_elan(rows, skipped, path)
                return [_plain(row, path, delimiter) for row in rows]
    return []


def _time_columns(keys: list[str]) -> dict[str, tuple[int, str]]:
    """The index and unit of the start, the end and the duration. The shortest name is taken."""
    found: dict[str, tuple[int, str]] = {}
    for index, key in sorted(enumerate(keys), key=lambda column: len(column[1])):
        if match := _TIME_COLUMN.fullmatch(re.sub(r"[\W_]", "", key)):
            role = next(role for role in ("start", "end", "duration") if match[role])
            found.setdefault(role, (index, match["unit"]))
    return found


def _is_header(keys: list[str]) -> bool:
    roles = _time_columns(keys)
    if "start" not in roles or len(roles) < 2:
        return False
    of_elan = keys[roles["start"][0]].startswith("begin_time")
    return of_elan or len(keys) == 3 or not set(keys).isdisjoint(_LABEL_COLUMNS)


def _under_header(table: Table, times: Floats) -> Iterator[_Span]:
    columns, named = _time_columns(table.keys), table.column(*_LABEL_COLUMNS)
    if named is None:
        others = [
            index
            for index, key in enumerate(table.keys)
            if not _time_columns([key]) and key not in ("file", "file_path")
        ]
        if len(others) != 1:
            raise FileError(table.source, "has no column named label; give that name to one")
        named = others[0]
    for line, given in table.rows():
        cells = dict(enumerate(given))
        values = {role: _seconds(cells.get(at, "")) for role, (at, _) in columns.items()}
        for role, (_, unit) in columns.items():
            if unit in _MILLISECONDS:
                values[role] /= 1000
            elif unit.startswith("frame"):
                frames = np.arange(len(times))
                values[role] = float(np.interp(values[role], frames, times, -1, times[-1] + 1))
        if any(map(str.strip, given[len(table.keys) :])) and _leading_times([cells[named]]):
            raise _split_by_commas(table.source, line)
        end = values.get("end", values["start"] + values.get("duration", 0.0))
        yield _Span(values["start"], end, fold(cells.get(named, "")), line)


def _is_comment(row: Row) -> bool:
    """Whether a row is a comment, or the frequencies that Audacity writes after a backslash."""
    return row.cells[0][:1] in ("\\", "#") and not _lost_its_start(row)


def _lost_its_start(row: Row) -> bool:
    """Whether a row of three cells or more has an error, or a word such as `NA`, for its start."""
    start = row.cells[0].strip()
    lost = SPREADSHEET_ERROR.fullmatch(start) or (start.isalpha() and fold(start) in MISSING)
    return bool(lost) and len(row.cells) >= 3


def _is_title(row: Row, delimiter: str) -> bool:
    """Whether a row has no times. A row of labels with a fault must not be taken for a title."""
    cells = [cell for cell in row.cells if cell.strip()]
    if len(cells) < 2 or len(row.cells) < 3 or delimiter == " ":
        return len(_leading_times(cells)) < 2
    return not (_lost_its_start(row) or any(_leading_times([cell]) for cell in cells[:3]))


def _plain(row: Row, path: PathLike, delimiter: str) -> _Span:
    start, end, label, *more = (*row.cells, "", "")
    if _leading_times([label]) and any(map(str.strip, more)):
        raise _split_by_commas(path, row.line)
    if delimiter == " ":
        label = " ".join([label, *takewhile(lambda word: not _leading_times([word]), more)])
    return _Span(_seconds(start), _seconds(end), fold(label), row.line)


def _of_elan(rows: list[Row], skipped: int, path: PathLike) -> list[_Span]:
    """Read rows that go on, after `skipped` cells, with a start, an end, a duration and a label.

    ELAN writes each time in every form that was ticked: as a clock, in seconds, in milliseconds.
    The duration is optional. Where no label follows the times, the first cell is the label.
    """
    spans, tiers = [], set()
    for line, cells in rows:
        texts = _leading_times(cells[skipped:])
        if label := fold("".join(cells[skipped + len(texts) :][:1])):
            values = [_seconds(text) / (1000 if text.isdecimal() else 1) for text in texts]
            values[1:] = [value for value in values if abs(value - values[0]) > _ROUNDING]
            tiers.add(fold(cells[0]))
        else:
            values = list(map(_seconds, texts)) if len(cells) == 3 else []
        start, end, *_ = (*values, math.nan, math.nan)
        spans.append(_Span(start, end, label or fold(cells[0]), line))
    if len(tiers) > 1:
        raise FileError(path, f"has the tiers {listed(sorted(tiers))}; export one of them")
    return spans


def _split_by_commas(path: PathLike, line: int) -> FileError:
    problem = "the row has a number where its label belongs; if decimal commas split it, put"
    return FileError(path, f"{problem} semicolons between the columns", line)


def _leading_times(cells: list[str]) -> list[str]:
    return list(takewhile(lambda cell: not math.isnan(_seconds(cell)), cells))


def _seconds(text: str) -> float:
    text = re.sub(r"(?<=\d) ?s(ec)?$", "", unicodedata.normalize("NFKC", text).strip(" \t'"))
    try:
        clock = clock_seconds(text)
        mark = "," if text.rfind(",") > text.rfind(".") else "."
        return parse_number(text, mark) if clock is None else clock
    except ValueError:
        return math.nan
