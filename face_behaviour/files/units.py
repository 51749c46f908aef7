"""A table's units: in brackets after its columns' names, or in a row under its header."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from face_behaviour.files.numerals import MISSING, is_number

_BOUND = r"[-+\N{MINUS SIGN}±]?\d+([.,]\d+)?"
_RANGE = re.compile(
    rf"{_BOUND} ?([-\N{{EN DASH}}\N{{EM DASH}}~…/|]|\.\.\.?|to|or) ?{_BOUND}( ?\D+)?"
)
_BRACKETED = re.compile(r"[(\[{<].*|.*[)\]}>]")  # or a half, as of `[0,1]` between commas
_NAME_AND_UNIT = re.compile(r"([^(\[]+)[(\[]([^(\[]+)[)\]]")
_FILE_NAME = re.compile(r"[^(\[]*\w\.[a-z]\w{1,4}")
_FRACTION = re.compile(r"\d[.,]\d")
_WORD = re.compile(r"[^\W\d_²³¹]+")
_UNIT_WORD = re.compile(
    r"([cmnuµμ]?[ms]|m?sec|(milli)?second|min|h|hz|fps|frame|hh|ff|f|mmm|timecode|time"
    r"|px|pixel|(milli|centi)?met(re|er)|rad|radian|deg|degree|percent|pct|x|e|a|u|au"
    r"|unit|unitless|norm|normali[sz]ed|ratio|weight|score|count|index|number|no|n|from|based|in"
    r"|bool|boolean|int|integer|float|double|text|str|string|path|name|id|label|optional)s?"
)


def split_units(header: Sequence[str]) -> tuple[list[str], list[str]]:
    """A header's names and their units: `Time (ms)` gives `Time` and `ms`.

    A name stays whole if only its unit tells it from another.
    """
    parts = [_split_unit(cell.strip()) for cell in header]
    counts = Counter(name for name, _ in parts)
    names = [n if counts[n] == 1 else cell for (n, _), cell in zip(parts, header, strict=True)]
    return names, [unit for _, unit in parts]


def are_units(cells: Sequence[str]) -> bool:
    """Whether a row has no number and no file's name, and most of what it has are known units.

    A `1` counts neither way, since it is also the unit of a ratio.
    """
    filled = [cell.strip().casefold() for cell in cells if cell.strip() not in ("", "1")]
    if any(is_number(cell) or _FILE_NAME.fullmatch(cell) for cell in filled):
        return False
    if said := [cell for cell in filled if cell not in MISSING]:
        return 2 * sum(map(_is_unit, said)) > len(said)
    return {cell.strip() for cell in cells} - {""} == {"-"}


def are_words(cells: Sequence[str]) -> bool:
    """Whether a row has text but no number, and so is either unknown units or a damaged row."""
    return not any(map(is_number, cells)) and any(
        c.strip().casefold() not in MISSING for c in cells
    )


def is_caption(cells: Sequence[str], data: Sequence[str]) -> bool:
    """Whether a row has words in most of the columns in which a row of `data` has numbers."""
    filled = [
        cell
        for cell, other in zip(cells, data, strict=False)
        if is_number(other) and cell.strip().casefold() not in MISSING
    ]
    return 2 * sum(map(is_number, filled)) < len(filled)


def _split_unit(cell: str) -> tuple[str, str]:
    match = _NAME_AND_UNIT.fullmatch(cell)
    unit = match[2].strip().casefold() if match else ""
    return (match[1].strip(), unit) if match and unit and _is_unit(unit) else (cell, "")


def _is_unit(cell: str) -> bool:
    if _RANGE.fullmatch(cell) or _BRACKETED.fullmatch(cell):
        return True
    words = _WORD.findall(cell)
    return not _FRACTION.search(cell) and (
        all(map(_UNIT_WORD.fullmatch, words))
        if words
        else cell[0] in "%°#±×‰\N{EN DASH}\N{EM DASH}"
    )
