"""What is said for a written word: digits, signs and addresses in English words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

SIGNS = {
    "&": "and", "<": "less than", ">": "greater than", "+": "plus", "=": "equals", "@": "at",
    "%": "percent", "°": "degrees", "×": "times", "÷": "divided by", "$": "dollars",
    "€": "euros", "£": "pounds", "¥": "yen", "<=": "at most", ">=": "at least",
}  # fmt: skip
ABBREVIATIONS = {
    "mr": "mister", "mrs": "missus", "ms": "miz", "dr": "doctor", "prof": "professor",
    "st": "saint", "jr": "junior", "vs": "versus", "etc": "et cetera", "e.g": "for example",
    "i.e": "that is", "approx": "approximately",
}  # fmt: skip
ADDRESS = re.compile(r"(?:https?://(?:www\.)?|www\.)([\w-]+(?:\.[\w-]+)*)", re.IGNORECASE)

MOST_DIGITS = 12  # a longer number is read digit by digit

_SMALL = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_POWERS = ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
_ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth",
    "nine": "ninth", "twelve": "twelfth",
}  # fmt: skip
_CENTS = {"$": "cents", "€": "cents", "£": "pence"}
_WHOLE = r"\d{1,3}(?:,\d{3})+(?!\d)|\d+"


def is_english(language: str) -> bool:
    """Whether a code such as `en`, `en_US` or `en-gb` means English."""
    return re.split("[-_]", language.lower())[0] == "en"


def spell_out(word: str, language: str = "en") -> list[str]:
    """The words that are said for one. Other languages keep their digits, which espeak-ng reads."""
    if address := ADDRESS.match(word):
        word = address[1]
    if not is_english(language):
        kept = (c if unicodedata.category(c)[0] in "LMN" or c in ".,:'-" or c in SIGNS else " "
                for c in word)  # fmt: skip
        return [part for piece in "".join(kept).split() if (part := piece.strip(".,:'"))]
    if word.isascii() and word.isalpha() and word.lower() not in ABBREVIATIONS:
        return [word]
    if word == "<3":
        return ["heart"]
    if said := ABBREVIATIONS.get(word.lower()) or SIGNS.get(word):
        return said.split()
    for pattern, replacement in _RULES:
        word = pattern.sub(replacement, word)
    kept = (c if unicodedata.category(c)[0] in "LM" or c == "'" else f" {SIGNS.get(c, '')} "
            for c in word)  # fmt: skip
    return [part for piece in "".join(kept).split() if (part := piece.strip("'"))]


def _cardinal(number: int) -> str:
    if number < len(_SMALL):
        return _SMALL[number]
    for power, name in _POWERS:
        if number >= power:
            head, rest = f"{_cardinal(number // power)} {name}", number % power
            break
    else:
        head, rest = _TENS[number // 10 - 2], number % 10
    return f"{head} {_cardinal(rest)}" if rest else head


def _digits(digits: str) -> str:
    return " ".join(_SMALL[int(digit)] for digit in digits)


def _whole(written: str) -> str:
    digits = written.replace(",", "")
    is_code = len(digits) > MOST_DIGITS or digits.startswith("0")
    return _digits(digits) if is_code else _cardinal(int(digits))


def _pair(first: str, second: str, if_round: str) -> str:
    """As years and times of day are read."""
    rest = f"{'oh ' * (int(second) < 10)}{_cardinal(int(second))}" if int(second) else if_round
    return f" {_cardinal(int(first))} {rest} "


def _money(match: re.Match[str]) -> str:
    sign, whole, fraction = match.groups()
    if fraction and (len(fraction) != 2 or sign not in _CENTS):
        return f" {whole}.{fraction} {SIGNS[sign]} "
    unit = SIGNS[sign].removesuffix("s" if whole == "1" else "")
    cents = f"{int(fraction)} {_CENTS[sign]}" if fraction and int(fraction) else ""
    return f" {whole} {unit} {cents} "


def _ordinal(match: re.Match[str]) -> str:
    head, _, last = _whole(match[1]).rpartition(" ")
    return f" {head} {_ORDINALS.get(last) or re.sub('y$', 'ie', last) + 'th'} "


_RULES: tuple[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]], ...] = (
    (re.compile(r"^-(?=[$€£¥]?\d)"), "minus "),
    (re.compile(r"#(?=\d)"), "number "),
    (re.compile(r"°C\b"), " degrees Celsius"),
    (re.compile(r"°F\b"), " degrees Fahrenheit"),
    (re.compile(r"^(1[1-9]|20(?!0))(\d\d)(?=s?$)"), lambda m: _pair(m[1], m[2], "hundred")),
    (re.compile(rf"([$€£¥])({_WHOLE})(?:\.(\d+))?"), _money),
    (re.compile(r"\b([012]?\d):([0-5]\d)(?!\d)"), lambda m: _pair(m[1], m[2], "o'clock")),
    (re.compile(rf"({_WHOLE})(?:st|nd|rd|th)\b", re.IGNORECASE), _ordinal),
    (re.compile(r"\.(\d+)"), lambda m: f" point {_digits(m[1])} "),
    (re.compile(_WHOLE), lambda m: f" {_whole(m[0])} "),
    (re.compile(r"ty +s$"), "ties"),
    (re.compile(r"(?<=\w\w)\.(?=\w\w)"), " dot "),
)
