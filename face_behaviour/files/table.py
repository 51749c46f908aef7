"""Delimited text as trackers write it and spreadsheets save it again."""

from __future__ import annotations

import csv
import logging
import math
import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError, quote
from face_behaviour.files.extent import lines_of
from face_behaviour.files.text import PathLike

log = logging.getLogger(__name__)

Decimal = Literal["point", "comma"]

DELIMITERS = (",", ";", "\t", "|", " ")
MOST_COLUMNS = 10_000
_MOST_TITLE_LINES = 50
_MISSING = {"", "na", "n/a", "#n/a", "nan", "-nan", "-nan(ind)", "null", "none", "-", "?"}
_LARGEST = 1e30  # beyond any measurement; some trackers write the largest float for a lost value

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a thousand and more, or one and a bit
_MARKED = re.compile(r"[-+]?(?:\d*|\d{1,3}(?:[.,' ]\d{3})+)([.,])\d+(?:[eE][-+]?\d+)?")
_GROUPS = {
    ".": re.compile(r"[-+]?\d{1,3}([,' ]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?\d{1,3}([.' ]\d{3})+(,\d*)?"),
}


class Row(NamedTuple):
    """The cells of one line."""

    line: int
    cells: list[str]


def column_key(name: str) -> str:
    """The form in which column names are compared: `Peak Frame` is `peak_frame`."""
    return re.sub(r"[\s_-]+", "_", name.strip().lstrip("#").strip().casefold())


def find_column(name: str, keys: Sequence[str]) -> int | None:
    """The index of a column, however its words are joined: `head_yaw` finds `HeadYaw` too."""
    squeezed = name.replace("_", "")
    return next((i for i, other in enumerate(keys) if other.replace("_", "") == squeezed), None)


def split(lines: Sequence[str], delimiter: str, source: str, first: int = 0) -> Iterator[Row]:
    """The rows that hold anything, from line index `first`."""
    reader = csv.reader(islice(lines, first, None), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield Row(first + reader.line_num, cells)
    except csv.Error as error:
        problem = f"is not valid CSV ({error}); look for an unclosed quote"
        raise FileError(source, problem, first + reader.line_num) from None


class Table:
    """The rows under a header. Titles, blank rows and comments are passed over.

    Attributes:
        source: The file, for messages.
        names: The header's cells, as written.
        keys: The same, as `column_key` gives them.
    """

    def __init__(
        self, source: str, lines: list[str], header: Row, delimiter: str, decimal: Decimal | None
    ) -> None:
        self.source = source
        self.names = [cell.strip() for cell in header.cells]
        while self.names and not self.names[-1]:
            self.names.pop()
        self.keys = [column_key(name) for name in self.names]
        self._lines, self._header, self._delimiter = lines, header, delimiter
        self._decimal = decimal

    @classmethod
    def find(
        cls,
        path: PathLike,
        text: str,
        is_header: Callable[[list[str]], object],
        decimal: Decimal | None = None,
    ) -> Table | None:
        """The table under the first line whose column keys pass `is_header`, if there is one.

        The separator is the one that makes a header of that line. `csv.Sniffer` gives up on uneven
        rows, takes a comma within a name for the separator, and is quadratic in a line's quotes.
        """
        source = os.fspath(path)
        lines = [line + "\n" for line in lines_of(text, source)]
        for index, line in enumerate(lines[:_MOST_TITLE_LINES]):
            for delimiter in (*sorted(DELIMITERS[:-1], key=line.count, reverse=True)[:2], " "):
                for row in split([line], delimiter, source):
                    if len(row.cells) > MOST_COLUMNS:
                        raise FileError(source, f"has more than {MOST_COLUMNS} columns", index + 1)
                    if is_header([column_key(cell) for cell in row.cells]):
                        return cls(source, lines, Row(index + 1, row.cells), delimiter, decimal)
        return None

    def column(self, *keys: str) -> int | None:
        """The index of the first of these columns that exists."""
        return next(
            (index for name in keys if (index := find_column(name, self.keys)) is not None), None
        )

    def values(self, *keys: str) -> Floats | None:
        """The numbers (rows,) in the first of these columns that exists."""
        column = self.column(*keys)
        return None if column is None else self.numbers([column])[:, 0]

    def rows(self) -> Iterator[Row]:
        """The rows, however many cells each has."""
        for row in split(self._lines, self._delimiter, self.source, self._header.line):
            if row.cells != self._header.cells and not row.cells[0].startswith("# "):
                yield row

    def texts(self, column: int) -> list[str]:
        """One column of the whole rows."""
        return [row.cells[column].strip() for row in self._whole_rows()]

    def numbers(self, columns: Sequence[int]) -> Floats:
        """Some columns (rows, columns) of the whole rows. An empty or `NA` cell is NaN."""
        values = np.empty((len(self.lines), len(columns)))
        plain = self.decimal_mark == "."
        for index, row in enumerate(self._whole_rows()):
            cells = [row.cells[column] for column in columns]
            try:
                values[index] = [
                    float(c if plain else c.replace(".", "?").replace(",", ".")) for c in cells
                ]
            except ValueError:
                values[index] = [self.number(row, column) for column in columns]
        values[np.abs(values) > _LARGEST] = math.nan
        return values

    def number(self, row: Row, column: int) -> float:
        """One cell as a number."""
        text = row.cells[column].strip() if column < len(row.cells) else ""
        try:
            return parse_number(text, self.decimal_mark)
        except ValueError:
            problem = f"column {self.names[column]!r} has {quote(text)}, which is not a number"
            raise FileError(self.source, problem, row.line) from None

    @cached_property
    def lines(self) -> list[int]:
        """The line number of each whole row. Only the last rows may be cut short."""
        width, whole, short = len(self.names), [], None
        for row in self._measured_rows():
            if any(cell.strip() for cell in row.cells[width:]):
                hint = "; if they are decimal commas, save it with semicolons between the columns"
                raise self._ragged(row, hint if self._delimiter == "," else "")
            if len(row.cells) < width:
                short = short or row
            elif short:
                raise self._ragged(short, "; mend or remove the row")
            else:
                whole.append(row.line)
        if not whole:
            raise self._ragged(short, "") if short else FileError(self.source, "has no rows")
        if short:
            log.warning("%s:%d: the row is cut short, and is left out", self.source, short.line)
        return whole

    @cached_property
    def decimal_mark(self) -> str:
        """The mark that the option gives, or else that of the first unambiguous number."""
        if self._decimal:
            return "." if self._decimal == "point" else ","
        doubtful = None
        for row in self.rows():
            for cell in map(str.strip, row.cells):
                if _GROUPED.fullmatch(cell):
                    doubtful = doubtful or (cell, row.line)
                elif (marked := _MARKED.fullmatch(cell)) and cell.count(marked[1]) == 1:
                    return marked[1]
        if doubtful and ("," in doubtful[0] or self._delimiter == ";"):
            problem = f"{doubtful[0]} may have a decimal mark or a thousands separator"
            raise FileError(self.source, f"{problem}; give --decimal point or comma", doubtful[1])
        return "."

    def _whole_rows(self) -> Iterator[Row]:
        return islice(self._measured_rows(), len(self.lines))

    def _measured_rows(self) -> Iterator[Row]:
        """The rows, less a first one that holds units."""
        rows = self.rows()
        yield from (first for first in islice(rows, 1) if not _holds_units(first))
        yield from rows

    def _ragged(self, row: Row, hint: str) -> FileError:
        problem = f"the row has {len(row.cells)} cells and the header {len(self.names)}{hint}"
        return FileError(self.source, problem, row.line)


def _holds_units(row: Row) -> bool:
    """Whether a row has only dashes, or has words and no cell that starts as a number does."""
    if words := set(map(column_key, row.cells)) - {*_MISSING, "_"}:
        return not any(re.match(r"[\W_]*\d", word) for word in words)
    return set(map(str.strip, row.cells)) - {""} == {"-"}


def parse_number(text: str, mark: str) -> float:
    """A number with the decimal mark `mark` and any grouping, or NaN for an empty or `NA` cell."""
    text = text.strip().lstrip("'").replace("\N{MINUS SIGN}", "-").replace("\u202f", " ")
    if text.casefold() in _MISSING:
        return math.nan
    if _GROUPS[mark].fullmatch(text):
        text = re.sub(rf"[^-+\d{mark}]", "", text)
    return float(text.replace(mark, "."))
