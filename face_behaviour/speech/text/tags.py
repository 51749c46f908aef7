"""Tells tags from text, and reads the values of their attributes as SSML and VHML write them.

No XML parser is used: a bare `<` or `&` is text, and nothing expands.
"""

from __future__ import annotations

import html
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from face_behaviour.core.errors import InputError, quote
from face_behaviour.speech.text.sentence import FASTEST, SLOWEST

LONGEST_BREAK = 60.0  # seconds

_NAME = r"[A-Za-z][\w:.-]{0,63}"
_ATTRIBUTE = re.compile(rf"""\s+({_NAME})\s*=\s*(?:"([^"<]*)"|'([^'<]*)')""")
_TAG = re.compile(
    rf"<(?P<closes>/?)(?P<name>{_NAME})(?P<attributes>(?:{_ATTRIBUTE.pattern})*)\s*(?P<empty>/?)>"
)
_OPENING = re.compile(rf"<(?:!--|!\[CDATA\[|![A-Za-z]+|\?xml|(/?)({_NAME})(\s+{_NAME}\s*=)?)")
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_ASIDES = {"<!--": "-->", "<?xml": "?>", "<![CDATA[": "]]>"}
_SHORTEST_TELLING_NAME = 3  # letters; "x<p" and "a<b>c" are more likely sums than markup

_LEVELS = {"none": 0.0, "reduced": 0.0, "low": 0.3, "medium": 0.6, "moderate": 0.7}
_LEVELS |= {"high": 1.0, "strong": 1.0}
_BREAKS = {"none": 0.0, "x-weak": 0.1, "weak": 0.2, "medium": 0.4, "strong": 0.7, "x-strong": 1.2}
_BREAKS |= {"short": 0.2, "long": 0.7}
_RATES = {"x-slow": 0.5, "slow": 0.75, "medium": 1.0, "default": 1.0, "fast": 1.3, "x-fast": 1.75}
_QUANTITY = re.compile(r"([-+]?)(\d+(?:\.\d*)?|\.\d+)\s*(%|ms|s|)")


@dataclass(frozen=True)
class Tag:
    """An opening tag, a closing one, or both in one, with its names in lower case."""

    name: str
    attributes: Mapping[str, str]
    opens: bool
    closes: bool
    position: int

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


def markup_error(text: str, position: int, problem: str) -> InputError:
    """The error for markup that is wrong at some character."""
    near = quote(text[position : position + 30])
    return InputError(f"markup at character {position + 1}, {near}: {problem}")


def scan(text: str, known: Collection[str]) -> Iterator[str | Tag]:
    """The text between tags, and the tags, in order."""
    closed = {name.lower() for name in re.findall(rf"</({_NAME})", text)}
    done = 0
    for opening in _OPENING.finditer(text):
        at = opening.start()
        if at < done:
            continue
        if opening[0] in _ASIDES:
            end = text.find(_ASIDES[opening[0]], opening.end())
            if end < 0:
                raise markup_error(text, at, f"it lacks its {_ASIDES[opening[0]]}")
            yield _unescaped(text[done:at])
            if "CDATA" in opening[0]:
                yield text[opening.end() : end]
            done = end + len(_ASIDES[opening[0]])
            continue
        if not opening[2]:
            raise markup_error(text, at, "DTDs and entity definitions are not allowed; remove them")
        name, tag = opening[2].lower(), _TAG.match(text, at)
        telling = name in known and len(name) >= _SHORTEST_TELLING_NAME
        meant = telling or name in closed or opening[3]
        if tag and (meant or tag["empty"] or (name in known and not text[at - 1 : at].isalnum())):
            yield _unescaped(text[done:at])
            attributes = {
                key.lower(): _unescaped(double or single).strip()
                for key, double, single in _ATTRIBUTE.findall(tag["attributes"])
            }
            yield Tag(name, attributes, not tag["closes"], bool(tag["closes"] or tag["empty"]), at)
            done = tag.end()
        elif meant:
            raise markup_error(
                text, at, 'a tag looks like <name key="value">; write &lt; for a plain <'
            )
    yield _unescaped(text[done:])


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _wrong(what: str, written: str, numbers: str, names: Mapping[str, float]) -> InputError:
    return InputError(f"{what} is {numbers}, or one of {', '.join(names)}; not {quote(written)}")
