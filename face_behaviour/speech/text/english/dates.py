"""Dates and times of day."""

from __future__ import annotations

import re

from face_behaviour.speech.text.english.numbers import cardinal, ordinal, pair, year
from face_behaviour.speech.text.english.rules import END, START, TO, Match, Rule, follows, precedes

MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTH = f"(?:{'|'.join(MONTHS)}|{'|'.join(name[:3] for name in MONTHS)}|Sept)"
WEEKDAY = f"(?:{'|'.join(DAYS)}|{'|'.join(name[:3] for name in DAYS)}|Tues|Weds|Thurs?)"

_NAMES = {name[:3]: name for name in (*MONTHS, *DAYS)}
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_NTH = "(?:st|nd|rd|th)?"
_HALF = r"(?i:([ap])\.?m)\b"  # of the day
_RATIO = r"ratio|scale|odds|dilut\w+"  # near these, 1:10 is no time of day
_COUNTED = "(?!was|has|is)[a-z]+s|people|million|percent"  # as in "in March 20 people came"


def _date(month: int, day: int, written_year: str = "") -> str:
    """The day and the month change places if they must. It is empty if there is no such date."""
    month, day = (day, month) if month > len(MONTHS) else (month, day)
    if not (1 <= month <= len(MONTHS) and 1 <= day <= 31):
        return ""
    return f"{MONTHS[month - 1]} {ordinal(day)} {written_year and year(written_year)}"


def _numeric_date(match: Match) -> str:
    first, mark, second, last = match.groups()
    if mark != "/" and len(last) < 4 and len(first + second) < 4:  # more likely a version
        return match[0]
    month, day = (second, first) if mark == "." else (first, second)
    return _date(int(month), int(day), last) or match[0]


def _short_date(match: Match) -> str:
    is_date = follows(match, rf"on|due|until|till|since|dated|{WEEKDAY}[.,]*")
    is_date &= not precedes(match, "of|[a-z]+s|cup|inch") and match[0] != "24/7"
    return (is_date and _date(int(match[1]), int(match[2]))) or match[0]


def _days(first: str, last: str | None) -> str:
    return ordinal(int(first)) + (f"_to_{ordinal(int(last))}" if last else "")


def _month_first(match: Match) -> str:
    if precedes(match, _COUNTED) and follows(match, "in"):
        return match[0]
    return f"{_NAMES[match[1][:3]]} {_days(match[2], match[3])}"


def _day_first(match: Match) -> str:
    article = "" if follows(match, "the") else "the_"
    return f"{article}{_days(match[1], match[2])} of {_NAMES[match[3][:3]]}"


def _calendar_name(match: Match) -> str:
    """Jan, Sun and Sat are also names and words, so a date or another day must stand by them."""
    beside = rf"{MONTH}|{WEEKDAY}"
    joined = rf"[,/{TO}&]|to|and"
    in_date = (
        precedes(match, rf"(?:{joined})?\s?(?:{beside})|,?\s?\d\w*")
        or follows(match, rf"(?:{beside})\.?\s?(?:{joined})|(?:st|nd|rd|th)\sof|every|next|last")
        or (follows(match, "on") and bool(re.fullmatch(WEEKDAY, match[1])))
    )
    is_name = match[1] in ("Jan", "Sun") and precedes(match, rf"(?!{MONTH})[A-Z]\w+|'s")
    is_plain = re.fullmatch("Feb|Aug|Sept?|Oct|Nov|Dec|Tues?|Thu(rs?)?|Fri", match[1])
    return _NAMES[match[1][:3]] if is_plain or (in_date and not is_name) else match[0]


def _clock(match: Match) -> str:
    hour, minute = int(match[1]), int(match[2])
    is_time = follows(match, "at|by|from|until|till|before|after") or precedes(match, _HALF)
    if precedes(match, _RATIO) or (not is_time and re.search(rf"(?i)\b(?:{_RATIO})", match.string)):
        return match[0]
    on_the_hour = "hundred" if hour > 12 or not hour else "o'clock"
    return pair(hour, minute, "" if precedes(match, f"{_HALF}|o'clock") else on_the_hour)


def _with_seconds(match: Match) -> str:
    hours, minutes, seconds = map(int, match.groups())
    if follows(match, "at") or precedes(match, f"{_HALF}|UTC|GMT"):
        return f"{hours}:{match[2]}" + (f" and {seconds} sec" if seconds else "")
    parts = zip((hours, minutes, seconds), ("hr", "min", "sec"), strict=True)
    return " ".join(f"{count} {unit}" for count, unit in parts if count) or cardinal(0)


DAY_FIRST: Rule = (rf"{START}(\d\d?)([/-])(\d\d?)(?=\2\d\d(?:\d\d)?{END})", r"\3\2\1")
NUMERIC_DATES: tuple[Rule, ...] = (
    (r"(?<=\d{4}-\d\d-\d\d)T([\d:]+)(?:\.\d+)?Z?", r" at \1"),  # 2026-03-14T10:30Z
    # 2026-03-14
    (
        rf"{START}([12]\d{{3}})([-/.])(\d\d?)\2(\d\d?){END}",
        lambda m: _date(int(m[3]), int(m[4]), m[1]) or m[0],
    ),
    (rf"{START}(\d\d?)([-/.])(\d\d?)\2([12]\d{{3}}|\d\d){END}", _numeric_date),  # 3/14/2026
    (rf"{START}(\d\d?)/(\d\d?){END}", _short_date),  # on 3/14
    # 03/2026
    (rf"{START}(0[1-9]|1[0-2])/(20\d\d){END}", lambda m: f"{MONTHS[int(m[1]) - 1]} {m[2]}"),
    (rf"{START}({_DAY})-({MONTH})-(?=\d)", r"\1 \2"),  # 14-Mar-2026
)
RULES: tuple[Rule, ...] = (
    (rf"\b({MONTH}|{WEEKDAY})\.?[-–](?=(?:{MONTH}|{WEEKDAY})\b)", rf"\1{TO}"),  # Mon-Fri
    (rf"(?:(?<=\d)|(?<=\d\s))[-–](?=\s?{MONTH}\b)", TO),  # March 5 - April 2
    (rf"\b({MONTH})\.?\s({_DAY}){_NTH}(?:{TO}({_DAY}){_NTH})?{END}(?!%)", _month_first),
    (rf"{START}({_DAY}){_NTH}(?:{TO}({_DAY}){_NTH})?\s({MONTH})\b(?!\sI\b)", _day_first),
    (rf"\b({MONTH}|{WEEKDAY})\b\.?", _calendar_name),
    (rf"{START}(\d\d?):([0-5]\d):([0-5]\d){END}", _with_seconds),
    (rf"{START}(1[0-2]|0?[1-9])\.([0-5]\d)(?=\s?{_HALF})", r"\1:\2"),  # 9.30 pm
    (rf"{START}(\d\d?(?::\d\d)?)\s?{_HALF}", lambda m: f"{m[1]} {m[2].upper()}.M"),
    (rf"{START}([01]?\d|2[0-4]):([0-5]\d)(?![\d:])", _clock),
)
