"""Numbers that are read digit by digit: phone numbers, and codes that are named as such."""

from __future__ import annotations

import re

from face_behaviour.speech.text.english.numbers import digits
from face_behaviour.speech.text.english.rules import (
    END,
    PLURAL,
    START,
    Match,
    Rule,
    follows,
    precedes,
)

FEWEST_PHONE_DIGITS = 7

_PHONED = (
    r"(?:call|dial|phone|tel|telephone|fax|text|ring|(?:my|our|phone)\snumber)[.;]?"
    r"(?:\s(?:us|me|is|at|on))*;?"
)
_CODED = r"(?:pin|code|zip|passcode|password|extension|ext|isbn|id)\.?(?:\s(?:number|is|was))*;?"
# The closing bracket of an area code has become a comma, if a space followed it.
_BETWEEN_GROUPS = r"[-.\s)]|-?\(|(?<=\b\d{3}),\s(?=\d{3,4}[-\s]\d{4}\b)"
_EMERGENCY = ("911", "999", "112", "111", "988", "311")
_PHONE_SHAPES = (
    r"\+\d.*",  # with a country's code
    r"0\d+\D.*|0\d+",  # with a trunk prefix
    r"(?:1\D+)?\d{3}\D+\d{3}\D\d{4}",  # North America
    r"(?!\d\d0-[1-9]\d[05]0)\d{3}-\d{4}",  # a local number, unless it is a round range
    r"(?:\d+-){2,}\d{3,}|\d{5}-\d{4}|(?:\d{4}\s){3}\d{4}",  # serial, postal and card numbers
)


def _code(match: Match) -> str:
    written = match[0]
    count = sum(map(str.isdigit, written))
    counts = precedes(match, f"{PLURAL}|percent")
    is_amount = counts and re.fullmatch(r"(?:[1-9]\d*[-\s])+[1-9]\d*0", written)  # 125-1500 chairs
    has_shape = not is_amount and re.fullmatch("|".join(_PHONE_SHAPES), written, re.DOTALL)
    is_phone = count >= FEWEST_PHONE_DIGITS and (has_shape or follows(match, _PHONED))
    is_emergency = written in _EMERGENCY and follows(match, rf"{_PHONED}|call\w+")
    is_code = count > 2 and follows(match, _CODED) and not counts
    if is_phone or is_emergency or is_code:
        return "plus_" * written.startswith("+") + " ".join(map(digits, written.split()))
    return written


RULES: tuple[Rule, ...] = ((rf"{START}\+?\d+(?:(?:{_BETWEEN_GROUPS})\d+)*{END}", _code),)
