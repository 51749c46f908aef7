"""Signs, and the marks that mean something only between numbers: ranges, powers and ratios."""

from __future__ import annotations

import re
import unicodedata

from face_behaviour.speech.text.english.money import CURRENCIES
from face_behaviour.speech.text.english.rules import (
    END,
    NUMBER,
    START,
    TO,
    Match,
    Rule,
    any_of,
    follows,
    precedes,
    table,
)
from face_behaviour.speech.text.english.units import inflect

CURRENCY_SIGNS = "".join(sign for sign in CURRENCIES if len(sign) == 1)
SIGNS = {
    "&": "and", "<": "less than", ">": "greater than", "+": "plus", "−": "minus", "=": "equals",
    "==": "equals", "@": "at", "%": "percent", "‰": "per mille", "°": "degrees", "×": "times",
    "÷": "divided by", "<=": "at most", "≤": "at most", ">=": "at least", "≥": "at least",
    "≠": "is not equal to", "!=": "is not equal to", "≈": "approximately", "±": "plus or minus",
    "+/-": "plus or minus", "√": "the square root of", "∞": "infinity", "§": "section",
} | {sign: inflect(CURRENCIES[sign].split("/")[0], False) for sign in CURRENCY_SIGNS}  # fmt: skip
SUPERSCRIPTS, FRACTIONS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"

_POWERS = table("2=squared, 3=cubed")
_AMOUNT = rf"[{CURRENCY_SIGNS}]?\.?\d"
_SUFFIX = rf"\s?[ap]\.?m\.?|\s?[AP]M|[%°a-zA-Z{CURRENCY_SIGNS}]{{0,3}}"  # of a range's first number
_SUM = r"=|\d\s?[+×÷*]\s?\d|\bequals\b|(?i:what(?:'s|\sis)|calculate)\s[\d\s.*/-]+(?:;|$)"


def _plain(written: str) -> str:
    return unicodedata.normalize("NFKC", written).replace("⁄", "/").replace("−", "-")


def _superscript(match: Match) -> str:
    """After a whole word, it points to a footnote."""
    is_note = follows(match, r"[a-z]{4,}|\w+[.,]")
    return "" if is_note else f"^{_plain(match[0])}"


def _power(match: Match) -> str:
    exponent = match[1].replace("-", "minus ")
    return _POWERS.get(exponent, f"to the power of {exponent}")


def _dash(match: Match) -> str:
    low, suffix, gap, high = match.groups()
    falls = re.fullmatch(r"\d+ \d+", f"{low} {high}") and int(low) > int(high) and not suffix
    is_score = re.search(r"(?i)\b(?:w[io]n|lost|beat|score|[ap]\.?m\b)", match.string)
    if re.search(_SUM, match.string) or (gap and falls and not is_score):
        return f"{low}{suffix} minus"
    is_heading = gap and follows(match, "step|option|day|phase|part")
    return match[0] if is_heading or low == high == "50" else f"{low}{suffix}{gap}{TO}{gap}"


def _times_or_by(match: Match) -> str:
    is_sum = re.search(r"=|\bequals\b|(?i:what)", match.string) or precedes(match, r"[\d.]+\sis")
    return "times" if is_sum or precedes(match, r"10\^-?\d+|a|per") else "by"


def _slash(match: Match) -> str:
    is_sum = re.search(_SUM, match.string) and (
        match[0] != "/" or precedes(match, r"\d+\s?=\s?\d+(?![/\d])")
    )
    return "divided_by" if is_sum else match[0]


# These come before units and dates are read, and the rest after them.
FIRST: tuple[Rule, ...] = (
    (f"[{SUPERSCRIPTS}]+", _superscript),
    (f"[{FRACTIONS}]|⁄", lambda m: _plain(m[0])),
    (r"(?<=\d)\s?/\s?(?=\d)", _slash),
    (rf"{START}\d{{1,3}}(?:\s\d{{3}})*\s000{END}", lambda m: ",".join(m[0].split())),
    (rf"{START}({NUMBER})[eE]\+?(-?\d\d?){END}", r"\1 × 10^\2"),
    (r"(?m)^<3(?![.,]?\d|\s?%|\s(?:[a-z]+(?<!thi)(?<!\bu)s|min|[ckm]?[mg])\b)\b", "heart"),
    (rf"{START}(\d+)-(\d/\d\d?){END}", r"\1 \2"),
    (r"(?<=\d)\*\*(?=\d)", "^"),
    (rf"(?<![\w)%°^/.+-])-(?={_AMOUNT})|(?<=[{CURRENCY_SIGNS}])-(?=\d)", "−"),
    (rf"([{CURRENCY_SIGNS}])−", r"−\1"),
    (
        rf"{START}(?<!\d-)((?:\d[\d,.:/]*)?\d)({_SUFFIX})(\s?)[-–~]\3(?=−?[{CURRENCY_SIGNS}]?(\d+)(?!\d*-\d))",
        _dash,
    ),
    (r"(?m)(?<=[\d)])[*·](?=[\d(]|[a-z]\b)|(?<=\b[a-z])\*(?=\d)|^[*·]$", "×"),
    (r"(?<=\d)(?<!\b0)[xX](?=\d)|(?<=[\d″m]\s)x(?=\s\d)|(?<=\d)×(?=\d{3})", _times_or_by),
    (rf"{START}({NUMBER})x\b", lambda m: m[0] if "=" in m.string else f"{m[1]} times"),
)
LAST: tuple[Rule, ...] = (
    (r"\^\s?\(?(-?(?:[\d.]*\d|[a-z]\b))", _power),
    (rf"(?<=\d):(?=\d)|(?<=\d\s):|(?<=\d\s)(?:→|->)|(?<=\d)(?:→|->)(?={_AMOUNT})", "to"),
    (r"(?m)(?<=\b\w\s)-$|^-(?=\s[a-z]\b)", lambda m: "minus" if "=" in m.string else ""),
    (r"#(?=\s?\d)", "number"),
    (r"(?:(?<=\d\s)|(?<=\b\w\s))≈", "is approximately"),
    (r"(?<=\w\w)\.(?=[^\W\d]\w)", "dot"),
    (r"(?m)^/$", lambda m: "per" if precedes(m, "[a-z]{2,}") else "over"),
    (r"(?<=\b[A-G])#", "sharp"),
    (r"(?<=\d)★", lambda m: "star" if precedes(m, "[a-z]+") else "stars"),
    (r"~(?=\s?−?\.?\d)", "about"),
)
WORDS: tuple[Rule, ...] = (
    (TO, "to"),
    (any_of(SIGNS), lambda m: f"_{SIGNS[m[0]]}_"),
)
