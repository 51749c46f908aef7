"""Tells tags from text. No XML parser is used: a bare `<` or `&` is text, and nothing expands."""

from __future__ import annotations

import html
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from face_behaviour.core.errors import InputError, quote

_NAME = r"[A-Za-z][\w:.-]{0,63}"
_ATTRIBUTE = re.compile(rf"""\s+({_NAME})\s*=\s*(?:"([^"<]*)"|'([^'<]*)')""")
_TAG = re.compile(
    rf"<(?P<closes>/?)(?P<name>{_NAME})(?P<attributes>(?:{_ATTRIBUTE.pattern})*)\s*(?P<empty>/?)>"
)
_OPENING = re.compile(rf"<(?:!--|!\[CDATA\[|![A-Za-z]+|\?xml|(/?)({_NAME})(\s+{_NAME}\s*=)?)")
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_ASIDES = {"<!--": "-->", "<?xml": "?>", "<![CDATA[": "]]>"}
_SHORTEST_TELLING_NAME = 3  # letters; "x<p" and "a<b>c" are more likely sums than markup


@dataclass(frozen=True)
class Tag:
    """An opening tag, a closing one, or both in one, with its names in lower case."""

    name: str
    attributes: Mapping[str, str]
    opens: bool
    closes: bool
    position: int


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
