"""Writing changed YAML with the comments, blank lines and spacing of its original text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

import yaml

_KEPT_WHOLE = re.compile(r"\s*$|%|(---|\.\.\.)\s*$")  # no data, a directive or a document marker
_COMMENT = re.compile(r"\s*#.*|$")
_KEY = re.compile(r"([\w-]+:) +")


def emit_with_comments(events: list[Any], original: str) -> str:
    """The text of one node's events, whose marks say where in `original` each came from.

    Raises:
        yaml.YAMLError: If a comment cannot be put back without changing a value.
    """
    indent = min(map(len, re.findall(r"(?m)^ +(?=[^\s#-])", original)), default=2)
    document = [yaml.StreamStartEvent(), yaml.DocumentStartEvent(), *events]
    document += [yaml.DocumentEndEvent(), yaml.StreamEndEvent()]
    bare = yaml.emit(document, indent=indent, width=2**31, allow_unicode=True)
    emitted = list(yaml.parse(bare, Loader=yaml.SafeLoader))
    origins, old = _origins(document, emitted), _split_comments(original)

    lines, done = list[str](), 0
    for number, line in enumerate(bare.splitlines()):
        if number in origins:
            code, comment = old[origins[number]]
            lines += [*_own_lines(old[done : origins[number]]), _spaced(line, code) + comment]
            done = origins[number] + 1
        else:
            lines.append(line)
    text = "\n".join([*lines, *_own_lines(old[done:]), ""])
    if _values(yaml.parse(text, Loader=yaml.SafeLoader)) != _values(emitted):
        raise yaml.YAMLError("a comment has become part of a value")
    return text


def _origins(events: list[Any], emitted: list[Any]) -> dict[int, int]:
    """For each new line that has one, the number of its old line. Both only rise."""
    origins, last = dict[int, int](), -1
    for old, new in zip(events, emitted, strict=True):
        if type(old) in (yaml.ScalarEvent, yaml.AliasEvent) and old.start_mark.line > last:
            last = origins.setdefault(new.start_mark.line, old.start_mark.line)
    return origins


def _split_comments(text: str) -> list[tuple[str, str]]:
    """Each line as its code and its comment. A `#` within a value is code."""
    lines = text.splitlines()
    code_ends: dict[int, int] = {}
    for token in yaml.scan(text, Loader=yaml.SafeLoader):
        start, end = token.start_mark, token.end_mark
        has_header = getattr(token, "style", None) in ("|", ">")  # whose line may have a comment
        for number in range(start.line + has_header, end.line):
            lines[number] = "text"  # never looks like a comment or a blank line
        if end.index > start.index:
            code_ends[end.line] = end.column
    cuts = (next(_COMMENT.finditer(line, code_ends.get(n, 0))) for n, line in enumerate(lines))
    return [(cut.string[: cut.start()], cut[0]) for cut in cuts]


def _own_lines(lines: list[tuple[str, str]]) -> Iterator[str]:
    """What stays of old lines that have no new one: blank lines, and each comment by itself."""
    for code, comment in lines:
        if _KEPT_WHOLE.match(code):
            yield code + comment
        elif comment:
            yield code.removesuffix(code.lstrip()) + comment.lstrip()


def _spaced(line: str, old: str) -> str:
    """A line with its author's spacing: all of it if nothing changed, else that after the key."""
    words, old = line.lstrip(), old.lstrip()
    margin, key = line.removesuffix(words), _KEY.match(old)
    if words.split() == old.split() and not words.startswith("-"):
        return margin + old
    if key and words.startswith(f"{key[1]} "):
        return margin + key[0] + words.removeprefix(f"{key[1]} ")
    return line


def _values(events: Iterable[yaml.Event]) -> list[tuple[type, str]]:
    return [(type(event), getattr(event, "value", "")) for event in events]
