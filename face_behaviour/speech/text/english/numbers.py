"""Cardinals, ordinals, years, fractions and Roman numerals in words."""

from __future__ import annotations

import re
from itertools import pairwise

from face_behaviour.speech.text.english.rules import (
    END,
    NUMBER,
    PLURAL,
    START,
    TO,
    WHOLE,
    Match,
    Rule,
    follows,
    precedes,
    table,
)

MOST_DIGITS = 12  # a longer number without commas is read digit by digit

_SMALL = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_POWERS = (
    (10**12, "trillion"), (10**9, "billion"), (10**6, "million"), (1000, "thousand"),
    (100, "hundred"),
)  # fmt: skip
_ORDINALS = table(
    "one=first, two=second, three=third, five=fifth, eight=eighth, nine=ninth, twelve=twelfth"
)
_PARTS = {2: ("half", "halves"), 4: ("quarter", "quarters")}
_SAID_AS_PAIRS = ("24/7", "50/50", "20/20", "9/11", "60/40", "70/30", "80/20")
_USUAL_PARTS = (*range(2, 11), 12, 16, 32, 64)
_FULL_MARKS = (5, 10, 20, 25, 50, 100)
_BEFORE_A_YEAR = "in|since|by|from|until|of|the|year|circa|before|after"

_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}
_NUMBERED = (
    "act|appendix|article|book|bowl|chapter|class|episode|grade|level|mark|part|phase|scene"
    "|section|stage|table|tier|title|type|volume|war"
)
_AFTER_THE_PRONOUN = r"(?!(?:of|and|is|ruled|reigned|was\s(?:king|queen))\b)[a-z]+|'\w+"
_RULERS = (
    "alexander|alfonso|benedict|carlos|catherine|charles|clement|constantine|edward|elizabeth"
    "|felipe|ferdinand|francis|frederick|george|gregory|henry|ivan|james|john|leo|louis|mary"
    "|napoleon|nicholas|paul|peter|philip|pius|ramesses|ramses|richard|wilhelm|william"
    r"|(?:king|queen|pope|emperor|tsar|sultan|pharaoh)\s\w+"
)


def cardinal(number: int) -> str:
    """A whole number in words, which underscores keep together."""
    if number < len(_SMALL):
        return _SMALL[number]
    for power, name in _POWERS:
        if number >= power:
            head, rest = f"{cardinal(number // power)}_{name}", number % power
            break
    else:
        head, rest = _TENS[number // 10 - 2], number % 10
    return f"{head}_{cardinal(rest)}" if rest else head


def ordinal(number: int) -> str:
    """The word for a place in a row, such as `twenty_first`."""
    *head, last = cardinal(number).split("_")
    return "_".join([*head, _ORDINALS.get(last) or re.sub("y$", "ie", last) + "th"])


def digits(written: str) -> str:
    """Each digit of a text by its name."""
    return "_".join(_SMALL[int(digit)] for digit in re.findall(r"\d", written))


def pair(first: int, second: int, if_round: str) -> str:
    """Two numbers as years and times of day are read, such as `nineteen_oh_five`."""
    rest = f"{'oh_' * (second < 10)}{cardinal(second)}" if second else if_round
    return f"{cardinal(first)}_{rest}".rstrip("_")


def year(written: str) -> str:
    """A year of two or four digits."""
    century, rest = divmod(int(written), 100)
    if not century:
        return "oh_" * (rest < 10) + cardinal(rest)
    is_round = century % 10 == 0 and rest < 10
    return cardinal(int(written)) if is_round else pair(century, rest, "hundred")


def _whole(match: Match) -> str:
    written = match[0]
    is_code = written.startswith("0") or ("," not in written and len(written) > MOST_DIGITS)
    return digits(written) if is_code else cardinal(int(written.replace(",", "")))


def _year_or_count(match: Match) -> str:
    number = int(match[0])
    if follows(match, r"in|since|year|A\.D") or precedes(match, r"A\.D|B\.C|C\.E"):
        is_year = not precedes(match, "[a-z]{3,}s") or number >= 1100
    elif follows(match, "[=+×÷]|minus|times|divided.by") or precedes(match, "[=+×÷%]|times"):
        is_year = False
    else:
        counts = number < 1900 and precedes(match, rf"(?:{TO}\s?[\d,]+\s)?(?:{PLURAL})")
        is_year = number >= 1100 and (not counts or follows(match, _BEFORE_A_YEAR))
    return year(match[0]) if is_year else match[0]


def _decade(match: Match) -> str:
    said = year(match[1]) if len(match[1]) == 4 else cardinal(int(match[1]))
    return re.sub("y$", "ie", re.sub("^one_", "", said)) + "s"


def _parts(count: int, size: int) -> str:
    one, many = _PARTS.get(size, (ordinal(size), ordinal(size) + "s"))
    return f"{cardinal(count)}_{(one if count == 1 else many).removeprefix('one_')}"


def _mixed_number(match: Match) -> str:
    count, size = int(match[2]), int(match[3])
    if count >= size or size not in _USUAL_PARTS:
        return match[0]
    said = re.sub("^one_", "an_" if size == 8 else "a_", _parts(count, size))
    return f"{match[1]} and_{said}"


def _slash(match: Match) -> str:
    """Two numbers with a slash between are a fraction, a score, or a pair such as 24/7."""
    top, bottom = (float(side.replace(",", "")) for side in match.groups())
    if match[0] in _SAID_AS_PAIRS or re.fullmatch(r"(19|20)\d\d/\d\d(\d\d)?", match[0]):
        return f"{match[1]} {match[2]}"
    if follows(match, "page|step|part|question|slide|day"):
        return f"{match[1]} of {match[2]}"
    is_score = follows(match, r"scored?|got|(?:g[ia]ve|rate|rated|rating)(?:\s\w+)?") or precedes(
        match, "stars"
    )
    if 0 < top < bottom and "." not in match[0] and not is_score:
        is_share = top == 1 or precedes(match, "of")
        if is_share or (bottom in _USUAL_PARTS and bottom not in _FULL_MARKS[1:]):
            return _parts(int(top), int(bottom))
    return f"{match[1]} {'out of' if top <= bottom else 'over'} {match[2]}"


def _roman(match: Match) -> str:
    """Most numerals are also words or initials, so the word before them has to tell."""
    values = [_ROMAN[letter] for letter in match[0]]
    number = sum(-a if a < b else a for a, b in pairwise([*values, 0]))
    if match[0] == "I" and not follows(match, r"world\swar"):
        is_word = not follows(match, r"(?-i:[A-Z])\w+") or precedes(match, _AFTER_THE_PRONOUN)
    else:
        is_word = match[0] == "L" or (match[0] == "X" and follows(match, "type|mark"))
    if is_word:
        return match[0]
    if follows(match, _NUMBERED):
        return cardinal(number)
    if follows(match, _RULERS) and not match.string.startswith(".", match.end()):
        return f"the_{ordinal(number)}"
    is_plain = re.fullmatch("X*V?III?|X+I?[VX]I?(?<!XX)|XI", match[0])
    return cardinal(number) if is_plain else match[0]


FRACTIONS: tuple[Rule, ...] = (
    (rf"{START}(\d+)[\s-](\d\d?)/(\d\d?){END}", _mixed_number),
    (rf"{START}({NUMBER})/({NUMBER})(?:(?:rd|th)s?)?{END}", _slash),
)
RULES: tuple[Rule, ...] = (
    (r"\b(?=[IVXL])(?:XL|L?X{0,3})(?:IX|IV|V?I{0,3})\b(?<=\w)(?!-[a-z]|\.\w)", _roman),
    (r"\bWW(I+|[12])\b", lambda m: f"World War {len(m[1]) if 'I' in m[1] else m[1]}"),
    (rf"(?i)({WHOLE})(?:st|nd|rd|th)\b", lambda m: ordinal(int(m[1].replace(",", "")))),
    (r"(?<![\d.,])([1-9]\d{0,2}0)'?s\b", _decade),  # 1990s
    (r"\b(1080|1440|2160)(?=p\b)", lambda m: year(m[1])),
    (rf"(?<![\w.,])(?:1\d|20)\d\d(?:{END}|(?={TO}))", _year_or_count),
    # 192.168.0.1
    (r"\b\d{1,3}(?:\.\d{1,3}){3}\b", lambda m: " dot ".join(map(digits, m[0].split(".")))),
    (r"\d+(?:\.\d+){2,}", lambda m: m[0].replace(".", " point ")),  # a version or a section
    (r"(?<![^\W\d])\.(\d+)", lambda m: f"point {digits(m[1])}"),  # the decimals
    (WHOLE, _whole),
)
