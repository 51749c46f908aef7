"""What is said for written words: in English, figures, signs and short forms become words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from face_behaviour.speech.text.english import (
    abbreviations,
    codes,
    dates,
    money,
    numbers,
    signs,
    units,
)
from face_behaviour.speech.text.english.rules import Rule, rewrite
from face_behaviour.speech.text.sentence import Word

ADDRESS = re.compile(r"(?:https?://(?:www\.)?|www\.)([\w-]+(?:\.[\w-]+)*)", re.IGNORECASE)

# The rules that need the most of what was written come first.
_ENGLISH = (
    *dates.NUMERIC_DATES, *abbreviations.RULES, *codes.RULES, *signs.FIRST, *dates.RULES,
    *money.RULES, *units.RULES, *numbers.FRACTIONS, *signs.LAST, *numbers.RULES, *signs.WORDS,
)  # fmt: skip
# espeak-ng reads these signs in English, or not at all, in these languages.
_CHINESE: tuple[Rule, ...] = (
    (r"(?<=\d)[-–~](?=\d)", "到"),
    (r"(\d[\d.]*)%", r"百分之\1"),
    ("°C?", "度"),
    (r"¥(\d[\d.,]*)", r"\1元"),
    (r"\$(\d[\d.,]*)", r"\1美元"),
    (r"(?<=\d)\.(\d+)", lambda m: f"点 {' '.join(m[1])}"),
    (r"\d{4}(?=年)", lambda m: " ".join(m[0])),
)
_OTHER_LANGUAGES: dict[str, tuple[Rule, ...]] = {
    "cmn": _CHINESE,
    "yue": _CHINESE,
    "ja": (("%", "パーセント"), ("°C?", "ど"), (r"(?<=\d)\.(?=\d)", "てん")),
    "ko": (("%", "퍼센트"), ("°C?", "도"), (r"(?<=\d)\.(?=\d)", "점")),
}


def is_english(language: str) -> bool:
    """Whether a code such as `en`, `en_US` or `en-gb` means English."""
    return re.split("[-_]", language.lower())[0] == "en"


def read_aloud(words: Sequence[Word], language: str = "en-us") -> list[list[str]]:
    """The words that are said for each word of a sentence, given its neighbours.

    The language is espeak-ng's name for it, to which a plain `en` is British.
    """
    if not is_english(language):
        return [spell_out(word.text, language) for word in words]
    said = iter(_in_english([_in_context(word) for word in words if word.text], language))
    return [next(said) if word.text else [] for word in words]


def spell_out(word: str, language: str = "en-us") -> list[str]:
    """The words that are said for one alone. Other languages keep their digits for espeak-ng."""
    word = _host(word)
    if is_english(language):
        return _in_english([word], language)[0]
    (word,) = rewrite([word], _OTHER_LANGUAGES.get(language.split("-", maxsplit=1)[0], ()))
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in ".,:'-" or c in signs.SIGNS else " "
            for c in {"*": "×", "/": "÷"}.get(word, word))  # fmt: skip
    parts = (piece.strip(".,:'") for piece in "".join(kept).split())
    return [part for part in parts if part.strip("-")]


def _host(word: str) -> str:
    return address[1] if (address := ADDRESS.match(word)) else word


def _in_context(word: Word) -> str:
    """A word as the rules see it. A spelled letter is cut off from the next, as by a pause."""
    if word.ending or word.spelled:
        return _host(word.text) + ("," if word.ending == "," else ";")
    return _host(word.text) + "." * word.dotted


def _in_english(words: Sequence[str], language: str) -> list[list[str]]:
    rules = _ENGLISH if language.startswith("en-us") else (dates.DAY_FIRST, *_ENGLISH)
    said = []
    for line in rewrite(words, rules):
        kept = (c if unicodedata.category(c)[0] in "LM" or c == "'" else " " for c in line)
        said.append([part for piece in "".join(kept).split() if (part := piece.strip("'"))])
    return said
