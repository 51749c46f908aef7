"""The manifest: a CSV that lists recordings with their labels."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from face_behaviour.core.errors import FileError, quote
from face_behaviour.core.names import find, fold
from face_behaviour.files.numerals import MISSING
from face_behaviour.files.table import Row, Table
from face_behaviour.files.text import expanded
from face_behaviour.recordings.clip import Clip, Recording
from face_behaviour.recordings.spelling import SPREADSHEET_ERROR

_COLUMNS = ("file", "label", "subject", "peak_frame", "start_frame", "end_frame")
_SEVERAL = re.compile(r"[-=]?>|[;|→]")  # between the labels, or the peaks, of one clip
_FRAME = re.compile(r"'?(\d{1,9}|[1-9]\d{0,2}[.,'\s]\d{3})(?:[.,]0*)?")  # 20, 20.0 or 1,200
_THOUSANDS = re.compile(r"(?<![\d.,])([1-9]\d{0,2})[.,]000(?![\d.,])")


@dataclass(frozen=True)
class Entry:
    """One row. Frames count from 0 in the whole file.

    Attributes:
        doubtful: Frames that were written as `2,000` is, and so may mean a thousand times as many.
    """

    manifest: str
    line: int
    file: Path
    labels: tuple[str, ...]
    subject: str
    peaks: tuple[int, ...]
    start: int | None
    end: int | None
    doubtful: tuple[int, ...] = ()

    def clip(self, recording: Recording) -> Clip:
        """The part of the file's recording that the row means."""
        last = len(recording.times) - 1
        start, end = self.start or 0, last if self.end is None else self.end
        if any(1000 * frame <= last for frame in self.doubtful):
            frame = min(self.doubtful)
            problem = f"a frame may be {frame} or {frame}000; write it without a point or a comma"
            raise FileError(self.manifest, problem, self.line)
        if max(start, end, *self.peaks) > last:
            problem = f"frame {max(start, end, *self.peaks)} is past the end of {self.file.name}"
            raise FileError(self.manifest, f"{problem}, whose frames are 0 to {last}", self.line)
        order = [start, *self.peaks, end]
        if order != sorted(order) or len(set(self.peaks)) < len(self.peaks):
            problem = (
                f"start_frame ({start}), each peak_frame and end_frame ({end}) must be in order"
            )
            raise FileError(self.manifest, problem, self.line)
        peaks = tuple(peak - start for peak in self.peaks)
        part = recording.cut(slice(start, end + 1))
        return Clip(
            self.file.stem, self.labels, part, peaks, (), self.subject, self.start is not None
        )


def recognises(keys: list[str]) -> bool:
    """Whether a header is a manifest's."""
    return "file" in keys and "label" in keys


def entries(table: Table) -> list[Entry]:
    """The rows of a manifest, with their files found."""
    found = [_entry(table, row) for row in table.rows()]
    if not found:
        raise FileError(table.source, "lists no recordings")
    return found


def _entry(table: Table, row: Row) -> Entry:
    texts = dict(enumerate(map(str.strip, row.cells)))
    cells = {name: texts.get(at, "") for name in _COLUMNS if (at := table.column(name)) is not None}

    def refuse(problem: str) -> FileError:
        return FileError(table.source, problem, row.line)

    def frames(column: str) -> tuple[int, ...]:
        text = cells.get(column, "")
        if fold(text) in MISSING:
            return ()
        matches = [_FRAME.fullmatch(part.strip()) for part in _SEVERAL.split(text)]
        if not all(matches) or (len(matches) > 1 and column != "peak_frame"):
            raise refuse(f"{column} is {quote(text)}, and must be a frame number, from 0")
        return tuple(int(re.sub(r"\D", "", match[1])) for match in matches if match)

    labels = tuple(filter(None, map(fold, _SEVERAL.split(cells.get("label", "")))))
    if not cells.get("file") or not labels:
        raise refuse("the row needs both a file and a label")
    if SPREADSHEET_ERROR.fullmatch(labels[0]):
        raise refuse(f"the label is {quote(cells['label'])}, which is a spreadsheet's error")
    try:
        file = _locate(Path(table.source).parent, cells["file"])
    except OSError as error:
        raise refuse(f"{quote(cells['file'])} cannot be read: {error.strerror}") from None
    if file is None:
        raise refuse(f"there is no file {cells['file']!r}; paths are relative to the manifest")
    peaks = frames("peak_frame")
    if peaks and len(peaks) != len(labels):
        if len(labels) > 1:
            raise refuse(
                f"it has {len(labels)} labels and {len(peaks)} peak frame(s); give one for each"
            )
        labels *= len(peaks)
    start, end = (next(iter(frames(column)), None) for column in ("start_frame", "end_frame"))
    numbers = " ".join(text for column, text in cells.items() if column.endswith("_frame"))
    subject, doubtful = fold(cells.get("subject", "")), tuple(map(int, _THOUSANDS.findall(numbers)))
    return Entry(table.source, row.line, file, labels, subject, peaks, start, end, doubtful)


def _locate(folder: Path, written: str) -> Path | None:
    """The file that a path means, also if it was written on Windows, in any letter case."""
    if (folder / expanded(written)).exists():
        return folder / expanded(written)
    path = PureWindowsPath(written)
    # Of a path from another machine, the longest ending that exists beside the manifest is taken.
    endings = [path.parts[n:] for n in range(1, len(path.parts))] if path.drive else [path.parts]
    for parts in endings:
        place = folder
        for part in parts:
            place /= (
                "/"
                if part == "\\"
                else find(part, [child.name for child in place.glob("*")]) or part
            )
        if place.exists():
            return place
    return None
