"""The mouth cues that Rhubarb Lip Sync writes, as TSV, JSON or XML."""

from __future__ import annotations

import json
import re
from itertools import pairwise

from defusedxml import ElementTree

from face_behaviour.core.errors import InputError, UnknownNameError, quote
from face_behaviour.files.extent import parse_json
from face_behaviour.speech.utterance import ROUNDING, Utterance

SHAPES = tuple("ABCDEFGHX")
LAST_SHAPE = 0.1  # seconds, for a TSV file that does not end at rest as Rhubarb's own do

_ROW = re.compile(
    r"""["']?(-?\d*[.,]?\d+(?:[eE][-+]?\d+)?)["']?[\s,;|]+["']?(\w+)["']?"""
    r"""(?:[\s,;|]*| *[\t,;|][\s,;|"']*[^\W\d].*)"""  # A column of notes may follow.
)
# A line that was meant as a cue, and not as a title, starts with a time or ends with a shape.
_CUE = re.compile(r"""^["']?[\d#]|(?:^|[\s,;|])["']?[A-HX]["',;|\s]{0,9}$|^[A-HX][\s,;|]+\d""")
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]|N/A)")  # but not a spreadsheet's error, such as #REF!

Row = tuple[float, float, str]


def parse_rhubarb(text: str) -> Utterance:
    """Read Rhubarb's mouth shapes, rests included, as an utterance."""
    if text.lstrip().startswith("MohoSwitch"):
        raise InputError(
            "is Rhubarb's DAT, which counts frames at a rate that it does not give;"
            " export TSV, JSON or XML"
        )
    parse = {"{": _from_json, "<": _from_xml}.get(text.lstrip()[:1], _from_tsv)
    rows = parse(text)
    if not rows:
        raise InputError("is neither a Praat TextGrid nor Rhubarb's cues in TSV, JSON or XML")
    starts, ends, shapes = zip(*rows, strict=True)
    for shape in shapes:
        if shape not in SHAPES:
            raise UnknownNameError("mouth shape", shape, SHAPES)
    return Utterance(shapes, starts, ends, "rhubarb")


def _from_json(text: str) -> list[Row]:
    try:
        cues = parse_json(text)["mouthCues"]
        return [(float(cue["start"]), float(cue["end"]), str(cue["value"])) for cue in cues]
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno} is not valid JSON: {error.msg}") from None
    except (ValueError, KeyError, TypeError, OverflowError):
        raise InputError(
            "must be JSON with mouthCues, each with start and end in seconds, and a value"
        ) from None


def _from_xml(text: str) -> list[Row]:
    try:
        return [
            (float(cue.attrib["start"]), float(cue.attrib["end"]), (cue.text or "").strip())
            for cue in ElementTree.fromstring(text.lstrip(), forbid_dtd=True).iter("mouthCue")
        ]
    except (ValueError, KeyError, ElementTree.ParseError):
        raise InputError(
            "must be XML with no DTD, and mouthCue elements with start, end and a shape"
        ) from None


def _from_tsv(text: str) -> list[Row]:
    changes: list[tuple[float, str]] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if row := _ROW.fullmatch(line[:100]):
            time = float(row[1].replace(",", "."))
            if changes and time < changes[-1][0] - ROUNDING:
                raise InputError(f"line {number} goes back in time, to {time:g} s")
            changes.append((time, row[2].upper()))
        elif line.strip(',;|"\t ') and not _COMMENT.match(line) and (changes or _CUE.search(line)):
            raise InputError(f"line {number} must be seconds and a shape, not {quote(line)}")
    if changes and changes[-1][1] not in "XA":
        changes.append((changes[-1][0] + LAST_SHAPE, "X"))
    return [(start, end, shape) for (start, shape), (end, _) in pairwise(changes)]
