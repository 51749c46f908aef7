"""Numbers as trackers, spreadsheets and people write them in a table's cells."""

from __future__ import annotations

import math
import re

import numpy as np

from face_behaviour.core.arrays import Floats

MISSING = {"", "na", "n/a", "#n/a", "nan", "-nan", "-nan(ind)", "null", "none", "-", "?"}
_AS_NAN = {spell(word): "nan" for word in MISSING for spell in (str.lower, str.upper, str.title)}

_NUMBER = re.compile(r"'?[-+\N{MINUS SIGN}]?[.,]?\d(?!.*\.\.)[\d.,:;' ]*(e[-+]?\d+)?%?", re.I)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a thousand and more, or one and a bit
_MARKED = re.compile(r"[-+]?(?:\d*|\d{1,3}(?:[.,' ]\d{3})+)([.,])\d+(?:[eE][-+]?\d+)?")
_GROUPS = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([,' ]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([.' ]\d{3})+(,\d*)?"),
}


def is_number(cell: str) -> bool:
    """Whether a cell is written as a number or a time is."""
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_doubtful(cell: str) -> bool:
    """Whether a number's only mark may be a decimal one or a thousands separator."""
    return bool(_GROUPED.fullmatch(cell))


def mark_of(cell: str) -> str | None:
    """A number's decimal mark, if it shows one beyond doubt."""
    marked = None if is_doubtful(cell) else _MARKED.fullmatch(cell)
    return marked[1] if marked and cell.count(marked[1]) == 1 else None


def plain_numbers(cells: list[str], mark: str) -> Floats:
    """A row's numbers, far faster than by `parse_number`. A `ValueError` if any needs that."""
    if mark == ",":
        cells = "\0".join(cells).replace(".", "?").replace(",", ".").split("\0")
    try:
        return np.fromiter(map(float, cells), float)
    except ValueError:
        return np.fromiter(map(float, map(_AS_NAN.get, cells, cells)), float)


def parse_number(text: str, mark: str) -> float:
    """A number with the decimal mark `mark` and any grouping, or NaN for an empty or `NA` cell."""
    text = text.strip().lstrip("'").replace("\N{MINUS SIGN}", "-").replace("\u202f", " ")
    if text.casefold() in MISSING:
        return math.nan
    if _GROUPS[mark].fullmatch(text):
        text = re.sub(rf"[^-+\d{mark}]", "", text)
    text = text.replace(mark, ".")
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)
