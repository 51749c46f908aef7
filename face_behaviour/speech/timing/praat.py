"""The tiers of intervals in a Praat TextGrid, in its long or its short text form."""

from __future__ import annotations

import re
from typing import NamedTuple

from face_behaviour.core.errors import InputError, MissingExtraError

# Praat reads the texts in quotes and the numbers that stand alone, and passes over all the rest.
_VALUE = re.compile(
    r"""
    ("[^"]*(?:""[^"]*)*"(?!\S) | ".*")  # a text, in which a script may not have doubled its quotes
    | !.*                               # a comment
    | (?<![^\s=])([-+]?[.,]?\d\S*)
    """,
    re.VERBOSE,
)
_CLASSES = ('"IntervalTier"', '"TextTier"')
_HEADER = 5  # values before a tier's entries: its class, name, start, end and size


class Interval(NamedTuple):
    """A label, and its times in seconds."""

    start: float
    end: float
    label: str


def read_tiers(text: str) -> list[tuple[str, list[Interval]]]:
    """The name and the intervals of each tier that is not one of points."""
    try:
        from praatio.utilities import errors, textgrid_io  # noqa: PLC0415
    except ImportError:
        raise MissingExtraError("speech", "praatio") from None
    try:
        # In the long form praatio drops minus signs and reads no exponent, so it gets the short.
        found = _VALUE.findall(text, text.index("TextGrid", text.index("ooTextFile")) + 9)
        values = [_plain(label, number) for label, number in found if label or number]
        short = "\n".join(["ooTextFile short", "", "", *values, ""])
        tiers = textgrid_io.parseTextgridStr(short, includeEmptyIntervals=True)["tiers"]
        sizes = [values[at + _HEADER - 1] for at, value in enumerate(values) if value in _CLASSES]
        cut = [
            tier["name"]
            for tier, size in zip(tiers, sizes, strict=True)
            if len(tier["entries"]) < float(size)
        ]
        if not cut:
            return [
                (tier["name"], [Interval(float(a), float(b), c) for a, b, c in tier["entries"]])
                for tier in tiers
                if tier["class"] == "IntervalTier"
            ]
    except (errors.PraatioException, ValueError, LookupError):
        raise InputError("is not a whole TextGrid; save it from Praat as a text file") from None
    raise InputError(f"has fewer intervals in {cut[0][:60]!r} than it says; it may be cut short")


def _plain(label: str, number: str) -> str:
    if number:
        return f"{float(number.replace(',', '.')):.17e}"
    return '"{}"'.format(re.sub('""?', '""', label[1:-1]))
