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
_TERMS = r"(?:[\d\s.()+×÷*/^−-]|(?<![a-zA-Z])[b-z](?![a-zA-Z]))*"  # figures, signs and variables


def _plain(written: str) -> str:
    return unicodedata.normalize("NFKC", written).replace("⁄", "/").replace("−", "-")


def _superscript(match: Match) -> str:
    """After a whole word, it points to a footnote."""
    is_note = follows(match, r"[a-z]{4,}|\w+[.,]")
    return "" if is_note else f"^{_plain(match[0])}"


def _power(match: Match) -> str:
    exponent = match[1].replace("-", "minus ")
    return _POWERS.get(exponent, f"to the power of {exponent}")


def _in_sum(match: Match) -> bool:
    """Whether only terms stand between a mark and an operator, as in 7-2=5 and "what is 7-2?"."""
    if precedes(match, rf"{_TERMS}(?:=\w*|equals|[+×÷*]\s?\d+)"):
        return True
    asked = follows(match, rf"(?:what(?:'s|\sis)|calculate){_TERMS}")
    return follows(match, rf"\w+\s?[+×÷*]{_TERMS}") or (asked and precedes(match, f"{_TERMS}(;|$)"))


def _dash(match: Match) -> str:
    """Between two numbers it is a minus, a range or score, or only a pause."""
    low, suffix, gap, high = match.groups()
    falls = re.fullmatch(r"\d+ \d+", f"{low} {high}") and int(low) > int(high) and not suffix
    is_score = re.search(r"(?i)\b(?:w[io]n|lost|beat|score|[ap]\.?m\b)", match.string)
    if _in_sum(match) or (gap and (follows(match, "=") or (falls and not is_score))):
        return f"{low}{suffix} minus"
    is_heading = gap and follows(match, "step|option|day|phase|part")
    return match[0] if is_heading or low == high == "50" else f"{low}{suffix}{gap}{TO}{gap}"


def _times_or_by(match: Match) -> str:
    """It is "by" in a size, and "times" in a sum, before a power of ten, and in a dose or pack."""
    multiplies = precedes(match, r"10\^-?\d+|[\d.]+\s?(?:is|[mk]?g|m?[lL])")
    return "times" if multiplies or _in_sum(match) else "by"


def _factor(match: Match) -> str:
    """In an equation, the x of 2x is a variable."""
    return match[0] if "=" in match.string else f"{match[1]} times"


def _slash(match: Match) -> str:
    """With no spaces it is left for a fraction, unless the result is whole, as in 8/4=2."""
    divides = match[0] != "/" or precedes(match, r"\d+\s?=\s?\d+(?![/\d])")
    return "divided_by" if divides and (_in_sum(match) or "=" in match.string) else match[0]


# These come before units and dates are read, and the rest after them.
FIRST: tuple[Rule, ...] = (
    (f"[{SUPERSCRIPTS}]+", _superscript),
    (f"[{FRACTIONS}]|⁄", lambda m: _plain(m[0])),
    (r"(?<=\d)\s?/\s?(?=\d)", _slash),
    (rf"{START}\d{{1,3}}(?:\s\d{{3}})*\s000{END}", lambda m: ",".join(m[0].split())),  # 10 000
    (rf"{START}({NUMBER})[eE]\+?(-?\d\d?){END}", r"\1 × 10^\2"),  # 3e8
    # <3 is a heart, unless an amount of something follows.
    (r"(?m)^<3(?![.,]?\d|\s?%|\s(?:[a-z]+(?<!thi)(?<!\bu)s|min|[ckm]?[mg])\b)\b", "heart"),
    (rf"{START}(\d+)-(\d/\d\d?){END}", r"\1 \2"),  # 2-1/2
    (r"(?<=\d)\*\*(?=\d)", "^"),  # 2**3
    (rf"(?<![\w)%°^/.+-])-(?={_AMOUNT})|(?<=[{CURRENCY_SIGNS}])-(?=\d)", "−"),  # -5 and $-5
    (rf"([{CURRENCY_SIGNS}])−", r"−\1"),  # The minus is said before the sum.
    # 3-4, 9am-5pm and 5 - 3, but not 1-2-3
    (
        rf"{START}(?<!\d-)((?:\d[\d,.:/]*)?\d)({_SUFFIX})(\s?)[-–~]\3(?=−?[{CURRENCY_SIGNS}]?(\d+)(?!\d*-\d))",
        _dash,
    ),
    (r"(?m)(?<=[\d)])[*·](?=[\d(]|[a-z]\b)|(?<=\b[a-z])\*(?=\d)|^[*·]$", "×"),  # 2*3
    # 4x4 and 3 m x 4 m, but not 0x10
    (r"(?<=\d)(?<!\b0)[xX](?=\d)|(?<=[\d″m]\s)x(?=\s\d)|(?<=\d)×(?=\d{3})", _times_or_by),
    (rf"{START}({NUMBER})(?:x\b|X(?=\s(?:[a-z]+er|more|less|zoom)\b))", _factor),  # 2x
)
LAST: tuple[Rule, ...] = (
    (r"\^\s?\(?(-?(?:[\d.]*\d|[a-z]\b))", _power),
    # 16:9 and 5 → 6
    (rf"(?<=\d):(?=\d)|(?<=\d\s):|(?<=\d\s)(?:→|->)|(?<=\d)(?:→|->)(?={_AMOUNT})", "to"),
    # x - y = 3
    (r"(?m)(?<=\b\w\s)-$|^-(?=\s[a-z]\b)", lambda m: "minus" if "=" in m.string else ""),
    (r"#(?=\s?\d)", "number"),
    (r"(?:(?<=\d\s)|(?<=\b\w\s))≈", "is approximately"),
    (r"(?<=\w\w)\.(?=[^\W\d]\w)", "dot"),  # example.com
    (r"(?m)^/$", lambda m: "per" if precedes(m, "[a-z]{2,}") else "over"),  # $5 / month and x / y
    (r"(?<=\b[A-G])#", "sharp"),
    (r"(?<=\d)★", lambda m: "star" if precedes(m, "[a-z]+") else "stars"),
    (r"~(?=\s?−?\.?\d)", "about"),
)
WORDS: tuple[Rule, ...] = (
    (TO, "to"),
    (any_of(SIGNS), lambda m: f"_{SIGNS[m[0]]}_"),
)
