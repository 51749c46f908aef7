"""Where each node of a YAML text begins and ends, as indices of characters."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from face_behaviour.core.names import find

MERGE = "<<"

_PLAIN = re.compile(r"[^\W\d]([\w .+-]*\w)?")


@dataclass(eq=False)
class Span:
    """A node, with its anchor and tag.

    Attributes:
        kind: scalar, mapping, sequence or alias.
        children: A sequence's items, or a mapping's keys and values in turn.
        target: What an alias stands for.
    """

    kind: str
    start: int
    end: int
    value: str = ""
    anchor: str | None = None
    flow: bool = False
    children: list[Span] = field(default_factory=list)
    target: Span | None = None

    @property
    def entries(self) -> list[tuple[Span, Span]]:
        """Each key and its value. In a sequence, the item is both."""
        if self.kind == "mapping":
            return list(zip(self.children[::2], self.children[1::2], strict=True))
        return [(item, item) for item in self.children]

    def entry(self, key: str | int) -> tuple[Span, Span] | None:
        """The entry that is written in this very node, under a name that matches."""
        if isinstance(key, int):
            return self.entries[key]
        named = {(k.target or k).value.strip(): (k, v) for k, v in self.entries}
        return named.get(find(key, named) or "")

    def inherited(self) -> dict[str, tuple[Span, Span]]:
        """The entries that `<<` brings in, and that the mapping does not override."""
        found: dict[str, tuple[Span, Span]] = {}
        if self.kind == "mapping" and (merge := self.entry(MERGE)):
            sources = merge[1].target or merge[1]
            for source in sources.children if sources.kind == "sequence" else [sources]:
                mapping = source.target or source
                own = {k.value: (k, v) for k, v in mapping.entries if k.value != MERGE}
                found = mapping.inherited() | own | found
        return {name: entry for name, entry in found.items() if not self.entry(name)}

    def walk(self) -> Iterator[Span]:
        """This node and all that are written inside it."""
        yield self
        for child in self.children:
            yield from child.walk()

    def copy(self) -> str:
        """The same value on one line, without anchors."""
        if self.target:
            return self.target.copy()
        if self.kind == "mapping":
            return "{" + ", ".join(f"{k.copy()}: {v.copy()}" for k, v in self.entries) + "}"
        if self.kind == "sequence":
            return "[" + ", ".join(item.copy() for item in self.children) + "]"
        bare = re.fullmatch(r"[\w.+-]*|<<", self.value)
        return (self.value or "null") if bare else written(self.value)


def parse_spans(text: str) -> Span:
    """The root of a text that is known to be valid YAML."""
    stack, anchors = [Span("sequence", 0, 0)], dict[str | None, Span]()
    for event in yaml.parse(text, Loader=yaml.SafeLoader):
        start, end = (mark.index if mark else 0 for mark in (event.start_mark, event.end_mark))
        if isinstance(event, yaml.CollectionEndEvent):
            closed = stack.pop()
            closed.end = end if end > start else closed.children[-1].end
        elif isinstance(event, yaml.AliasEvent):
            stack[-1].children.append(Span("alias", start, end, target=anchors[event.anchor]))
        elif isinstance(event, yaml.ScalarEvent):
            end = start + len(text[start:end].rstrip())  # a block of text takes its blank lines
            anchors[event.anchor] = span = Span("scalar", start, end, event.value, event.anchor)
            stack[-1].children.append(span)
        elif isinstance(event, yaml.CollectionStartEvent):
            kind = "mapping" if isinstance(event, yaml.MappingStartEvent) else "sequence"
            span = Span(kind, start, end, anchor=event.anchor, flow=bool(event.flow_style))
            anchors[event.anchor] = span
            stack[-1].children.append(span)
            stack.append(span)
    return stack[0].children[0]


def written(value: Any) -> str:
    """A value as YAML on one line. A name is quoted unless every reader takes it for text."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{written(k)}: {written(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(written, value)) + "]"
    if isinstance(value, str) and _PLAIN.fullmatch(value) and yaml.safe_load(value) == value:
        return value
    return json.dumps(value, ensure_ascii=False)
