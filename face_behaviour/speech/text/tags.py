"""The tags, and the values of their attributes as SSML and VHML write them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from face_behaviour.core.errors import InputError, quote
from face_behaviour.speech.text.sentence import FASTEST, SLOWEST

LONGEST_BREAK = 60.0  # seconds

EMOTIONS = (
    "afraid", "angry", "confused", "dazed", "disgusted", "happy", "neutral", "sad", "surprised",
    "anger", "contempt", "disgust", "fear", "happiness", "sadness", "surprise",
)  # fmt: skip
GESTURES = {"nod": "nod", "agree": "nod", "shake": "shake", "disagree": "shake", "blink": "blink"}
LOOKS = ("look", "look-left", "look-right", "look-up", "look-down", "look-away")
BLOCKS = ("p", "s", "paragraph", "sentence")
ACTIVE = (
    "expression", *EMOTIONS, "emphasis", "break", "pause", "prosody", *GESTURES, *LOOKS,
    "sub", "say-as", "person", *BLOCKS,
)  # fmt: skip
UNSPOKEN = ("desc", "metadata")
HTML_BLOCKS = ("div", "li", "ul", "ol", "tr", "hr", "blockquote", *(f"h{n}" for n in range(1, 7)))
HTML = (*HTML_BLOCKS, "span", "sup", "kbd", "img", "td", "th", "small", "del", "details", "summary")
_PASSED = (
    "speak", "vhml", "voice", "lang", "phoneme", "audio", "mark", "bookmark", "lexicon", "lookup",
    "meta", "token", "w", "par", "seq", "media", "embed", "b", "i", "u", "em", "strong", "br",
)  # fmt: skip
KNOWN = frozenset((*ACTIVE, *UNSPOKEN, *HTML, *_PASSED))

_LEVELS = {"none": 0.0, "reduced": 0.0, "low": 0.3, "medium": 0.6, "moderate": 0.7}
_LEVELS |= {"high": 1.0, "strong": 1.0}
_BREAKS = {"none": 0.0, "x-weak": 0.1, "weak": 0.2, "medium": 0.4, "strong": 0.7, "x-strong": 1.2}
_BREAKS |= {"short": 0.2, "long": 0.7}
_RATES = {"x-slow": 0.5, "slow": 0.75, "medium": 1.0, "default": 1.0, "fast": 1.3, "x-fast": 1.75}
_QUANTITY = re.compile(r"([-+]?)(\d{1,12}(?:\.\d*)?|\.\d+)\s*(%|ms|s|)")


@dataclass(frozen=True)
class Tag:
    """An opening tag, a closing one, or both in one, with its names in lower case."""

    name: str
    attributes: Mapping[str, str]
    opens: bool
    closes: bool

    def intensity(self) -> float:
        """Its intensity, from 0 to 1. A number above 1 is a percentage, as in VHML."""
        written = self.attributes.get("intensity", self.attributes.get("level", "1")).lower()
        if written in _LEVELS:
            return _LEVELS[written]
        match = _QUANTITY.fullmatch(written)
        if not match or match[1] == "-" or match[3] not in ("", "%") or float(match[2]) > 100:
            raise _wrong("an intensity", written, "from 0 to 1, or to 100", _LEVELS)
        number = float(match[2])
        return number / 100 if match[3] or number > 1 else number

    def seconds(self) -> float:
        """How long a break is, in seconds."""
        keys = ("time", "msec", "length", "duration", "strength")
        key = next((key for key in keys if key in self.attributes), "")
        written = self.attributes.get(key, "medium").lower()
        if written in _BREAKS:
            return _BREAKS[written]
        match = _QUANTITY.fullmatch(written + "ms" * (key == "msec"))
        if match and match[1] != "-" and (match[3] in ("s", "ms") or not float(match[2])):
            time = float(match[2]) / (1000 if match[3] == "ms" else 1)
            if time <= LONGEST_BREAK:
                return time
        raise _wrong("a break", written, f"like 500ms or 1.5s, up to {LONGEST_BREAK:g}s", _BREAKS)

    def rate(self) -> float:
        """A speaking rate, as a multiple of that outside the tag. `+20%` means 1.2."""
        written = self.attributes.get("rate", "default").lower()
        if written in _RATES:
            return _RATES[written]
        match = _QUANTITY.fullmatch(written)
        if match and match[3] in ("", "%"):
            number = float(match[1] + match[2])
            if match[3]:
                number = number / 100 + bool(match[1])
            if SLOWEST <= number <= FASTEST:
                return number
        raise _wrong("a rate", written, f"from {SLOWEST:g} to {FASTEST:g}, or like 80%", _RATES)


def _wrong(what: str, written: str, numbers: str, names: Mapping[str, float]) -> InputError:
    return InputError(f"{what} is {numbers}, or one of {', '.join(names)}; not {quote(written)}")
