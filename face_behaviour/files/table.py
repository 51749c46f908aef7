"""Delimited text as trackers write it and spreadsheets save it again."""

from __future__ import annotations

import csv
import logging
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, takewhile
from typing import Literal, NamedTuple

import numpy as np

from face_behaviour.core.arrays import Floats
from face_behaviour.core.errors import FileError, quote
from face_behaviour.files.extent import check_lines, lines_of
from face_behaviour.files.footer import Footer
from face_behaviour.files.numerals import (
    is_doubtful,
    is_number,
    mark_of,
    parse_number,
    plain_numbers,
)
from face_behaviour.files.text import PathLike, TextFile
from face_behaviour.files.units import are_units, are_words, is_caption, split_units

log = logging.getLogger(__name__)

Decimal = Literal["point", "comma"]

DELIMITERS = (",", ";", "\t", "|", " ")
MOST_COLUMNS = 10_000
MOST_CELLS = 250_000_000  # 2 GB as numbers: eight hours of this package's frames, at 30 a second
_MOST_TITLE_LINES = 50
_MOST_UNIT_ROWS = 2
_LARGEST = 1e30  # beyond any measurement; some trackers write the largest float for a lost value

_CUT = re.compile(r" ?[-+]?[\d.,]+[eE][-+]?")  # a number that ends within its exponent
_COUNTER = re.compile(r"|t|seconds|index|success|confidence|face(_?id)?|.*(time|frame|count).*")


class Row(NamedTuple):
    """The cells of one line."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """A cell's text, which is empty if the row stops before it."""
        return self.cells[column].strip() if column < len(self.cells) else ""


class _Header(NamedTuple):
    line: int
    cells: list[str]
    names: list[str]
    units: list[str]
    delimiter: str


class _Text(NamedTuple):
    lines: Iterable[str]  # can be looped over again
    ends: int  # how many line ends it has; a line after the last may have been cut short


class _Parsed(NamedTuple):
    lines: list[int]
    values: Floats  # (rows, columns)
    words: dict[int, tuple[int, str]]  # by column, the line and text of its first that is no number


def column_key(name: str) -> str:
    """The form in which column names are compared: `Peak Frame` is `peak_frame`."""
    return re.sub(r"[\s_-]+", "_", name.strip().lstrip("#").strip().casefold())


def find_column(name: str, keys: Sequence[str]) -> int | None:
    """The index of a column, however its words are joined: `head_yaw` finds `HeadYaw` too."""
    squeezed = name.replace("_", "")
    return next((i for i, other in enumerate(keys) if other.replace("_", "") == squeezed), None)


def split(lines: Iterable[str], delimiter: str, source: str, first: int = 0) -> Iterator[Row]:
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
    """The rows under a header. Titles, units, blank rows and comments are passed over.

    Attributes:
        source: The file, for messages.
        names: The header's cells, as written, or without their units if `find` was asked to.
        keys: The same, as `column_key` gives them.
    """

    def __init__(self, source: str, text: _Text, header: _Header, decimal: Decimal | None) -> None:
        self.source = source
        self.names = [name.strip() for name in header.names]
        while self.names and not self.names[-1]:
            self.names.pop()
        self.keys = [column_key(name) for name in self.names]
        self._text, self._header, self._delimiter = text, header, header.delimiter
        self._decimal, self._compared = decimal, set[int]()

    @classmethod
    def find(
        cls,
        path: PathLike,
        text: str | TextFile,
        is_header: Callable[[list[str]], object],
        decimal: Decimal | None = None,
        drop_units: bool = False,
    ) -> Table | None:
        """The table under a line whose column keys pass `is_header`, if there is one.

        With `drop_units`, a column such as `HeadYaw (rad)` is named `HeadYaw`.

        The separator is the one that makes a header of that line. `csv.Sniffer` gives up on uneven
        rows, takes a comma within a name for the separator, and is quadratic in a line's quotes.
        """
        source, ends = os.fspath(path), text.count("\n")
        check_lines(ends, source)
        lines = [line + "\n" for line in lines_of(text, source)] if isinstance(text, str) else text
        headers: list[_Header] = []
        for number, line in enumerate(islice(lines, _MOST_TITLE_LINES), 1):
            delimiters = (*sorted(DELIMITERS[:-1], key=line.count, reverse=True)[:2], " ")
            if headers and any(map(is_number, line.split(delimiters[0], 2)[:2])):
                break
            for delimiter in delimiters:
                cells = next((row.cells for row in split([line], delimiter, source)), [])
                if len(cells) > MOST_COLUMNS:
                    raise FileError(source, f"has more than {MOST_COLUMNS} columns", number)
                names, units = split_units(cells)
                names = names if drop_units else cells
                if cells and is_header([column_key(name) for name in names]):
                    headers.append(_Header(number, cells, names, units, delimiter))
                    break
        if not headers:
            return None
        # A title may name a column too, but it is a sentence, or else shorter than the header.
        header = max(headers, key=lambda one: (one.delimiter != " ", len(one.cells)))
        return cls(source, _Text(lines, ends), header, decimal)

    def column(self, *keys: str) -> int | None:
        """The index of the first of these columns that exists."""
        for name in keys:
            if (index := find_column(name, self.keys)) is not None:
                self._refuse_repeated([index])
                return index
        return None

    def values(self, *keys: str) -> Floats | None:
        """The numbers (rows,) in the first of these columns that exists."""
        column = self.column(*keys)
        return None if column is None else self.numbers([column], repeated=True)[:, 0]

    def unit(self, column: int) -> str:
        """A column's unit in lower case, from its name or from a row of units. It may be empty."""
        said = (self._header.units[column], *(row.cell(column) for row in self._unit_rows))
        return next(filter(None, said), "").strip("()[] ").casefold()

    def rows(self) -> Iterator[Row]:
        """The rows, however many cells each has."""
        units = self._unit_rows
        repeated = [row.cells for row in units if are_words(row.cells)]  # in takes that were joined
        return (row for row in self._body() if row not in units and row.cells not in repeated)

    def texts(self, column: int) -> list[str]:
        """One column of the whole rows."""
        whole = set(self.lines)
        return [row.cell(column) for row in self.rows() if row.line in whole]

    def numbers(self, columns: Sequence[int], repeated: bool = False) -> Floats:
        """Some columns (rows, columns) of the whole rows. An empty or `NA` cell is NaN.

        Another column of the same name must be a copy, unless names are known to be `repeated`.
        """
        if not repeated:
            self._refuse_repeated(columns)
        lines, values, words = self._parsed
        for column, (line, text) in words.items():
            if column in columns and line <= lines[-1]:
                problem = f"column {self.names[column]!r} has {quote(text)}, which is not a number"
                raise FileError(self.source, problem, line)
        return values.take(np.array(columns, dtype=int), axis=1)

    @property
    def lines(self) -> list[int]:
        """The line number of each whole row."""
        return self._parsed.lines

    @cached_property
    def decimal_mark(self) -> str:
        """The mark that the option gives, or else that of the first unambiguous number."""
        if self._decimal:
            return "." if self._decimal == "point" else ","
        doubtful = None
        for row in self.rows():
            for cell in (cell.strip(" %") for cell in row.cells if "." in cell or "," in cell):
                if not doubtful and is_doubtful(cell):
                    doubtful = cell, row.line
                elif mark := mark_of(cell):
                    return mark
        if doubtful and ("," in doubtful[0] or self._delimiter == ";"):
            problem = f"{doubtful[0]} may have a decimal mark or a thousands separator"
            raise FileError(self.source, f"{problem}; give --decimal point or comma", doubtful[1])
        return "."

    def _body(self) -> Iterator[Row]:
        """The rows under the header, without comments or the header of a take that was joined."""
        return (
            row
            for row in split(self._text.lines, self._delimiter, self.source, self._header.line)
            if row.cells != self._header.cells and not row.cells[0].startswith(("# ", "```"))
        )

    @cached_property
    def _unit_rows(self) -> list[Row]:
        first = islice(self._body(), _MOST_UNIT_ROWS)
        above = takewhile(lambda row: are_words(row.cells) or are_units(row.cells), first)
        return [row for row in above if are_units(row.cells)]

    @cached_property
    def _parsed(self) -> _Parsed:
        """Read every number once. The text is never in memory, since it is larger than they are."""
        most, width = self._text.ends + 1 - self._header.line, len(self.names)
        if most * width > MOST_CELLS:
            raise FileError(self.source, f"has more than {MOST_CELLS} cells; split or shorten it")
        lines, values, words = _Parsed([], np.empty((most, width)), {})
        mark, footer = self.decimal_mark, Footer(self.keys)
        for line, cells in islice(self._whole_rows(), most):
            footer.see(cells)
            row = values[len(lines)]
            lines.append(line)
            for column in words:
                cells[column] = "nan"
            try:
                row[:] = plain_numbers(cells, mark)
            except ValueError:
                for column, cell in enumerate(cells):
                    try:
                        row[column] = parse_number(cell, mark)
                    except ValueError:
                        words[column] = line, cell.strip()
            row[np.abs(row) > _LARGEST] = math.nan
        if not lines:
            raise FileError(self.source, "has no rows")
        if below := footer.size(values[: len(lines)]):
            log.warning("%s:%d: the totals or remarks are left out", self.source, lines[-below])
            del lines[-below:]
        return _Parsed(lines, values[: len(lines)], words)

    def _whole_rows(self) -> Iterator[Row]:
        """The rows of measurements, with a cell for each column. Only the last may be cut short."""
        width, short, begun = len(self.names), None, False
        counters = len(list(takewhile(_COUNTER.fullmatch, self.keys)))
        for number, row in enumerate(self._without_captions()):
            cells, ended = row.cells, row.line <= self._text.ends
            if len(cells) > width:
                self._refuse_unnamed(row, number)
            # While it sees no face, a tracker may write only the time and a count of 0.
            faceless = ended and not any(map(str.strip, cells[counters:])) and is_number(cells[0])
            if (len(cells) < width and not faceless) or (not ended and _CUT.fullmatch(cells[-1])):
                if "\n" in cells[-1].strip():
                    raise self._ragged(row, "; look for an unclosed quote above")
                if short and is_number(cells[0]):
                    raise self._ragged(short, "; mend or remove the row")
                short = short or row
            elif short:
                if not are_words(cells):  # remarks may follow the last row
                    raise self._ragged(short, "; mend or remove the row")
            else:
                begun = True
                yield Row(row.line, cells[:width] + [""] * (width - len(cells)))
        if short and not begun:
            raise self._ragged(short, "")
        if short:
            log.warning("%s:%d: the row is cut short, and is left out", self.source, short.line)

    def _without_captions(self) -> Iterator[Row]:
        """The rows, less the first ones if they have words where the data has numbers."""
        rows = self.rows()
        first = list(islice(rows, _MOST_UNIT_ROWS + 1))
        data = max((row.cells for row in first), key=lambda c: sum(map(is_number, c)), default=[])
        while first and (are_words(first[0].cells) or is_caption(first[0].cells, data)):
            line = first.pop(0).line
            log.warning("%s:%d: the row has words for numbers, and is left out", self.source, line)
        return chain(first, rows)

    def _refuse_unnamed(self, row: Row, number: int) -> None:
        """Refuse a row whose numbers may have been pushed out of their columns.

        Under an empty cell of the header, it may have a remark, or its own `number` as an index.
        """
        width, end = len(self.names), len(self._header.cells)
        index = (str(number), str(number + 1))
        numbers = (is_number(cell) for cell in row.cells[width:end] if cell.strip() not in index)
        if any(numbers) or any(map(str.strip, row.cells[end:])):
            commas = ", or if they are decimal commas, put semicolons between the columns"
            raise self._ragged(row, "; name each column" + commas * (self._delimiter == ","))

    def _refuse_repeated(self, columns: Sequence[int]) -> None:
        """Refuse a column that has a namesake with other values: either may be the one meant."""
        wanted = {self.keys[column]: column for column in set(columns) - self._compared}
        self._compared.update(columns)
        pairs = [(wanted[key], at) for at, key in enumerate(self.keys) if wanted.get(key, at) != at]
        for row in self.rows() if pairs else ():
            for one, other in pairs:
                if row.cell(one) != row.cell(other):
                    problem = f"has the column {self.names[one]!r} twice, with different values"
                    raise FileError(self.source, f"{problem}; remove or rename one", row.line)

    def _ragged(self, row: Row, hint: str) -> FileError:
        problem = f"the row has {len(row.cells)} cells and the header {len(self.names)}{hint}"
        return FileError(self.source, problem, row.line)
