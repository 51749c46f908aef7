"""Changing YAML text in place, so that its comments and its layout stay.

ruamel.yaml's round trip cannot do this: it loses comments within `{…}` and `[…]`, and those that
follow a deleted key.
"""

from __future__ import annotations

import re
from typing import Any

from face_behaviour.core.names import find
from face_behaviour.files.yaml_tree import Keys
from face_behaviour.web.editor.spans import MERGE, Span, parse_spans, written

_COMMA = re.compile(r"((?:\s|#[^\n]*\n)*),[ ]*")
_COMMENT_LINE = re.compile(r"^ *(#.*\n)", re.MULTILINE)
_TO_VALUE = re.compile(r"(\s*#[^\n]*)*\s*:")


class EditableYaml:
    """A valid YAML text, of which each change replaces only the characters that it must.

    A change to an anchored value reaches its aliases, as its author meant. A change by way of
    an alias is made to a copy, which takes the alias's place.
    """

    def __init__(self, text: str) -> None:
        self.text, self._root = text, parse_spans(text)

    def put(self, keys: Keys, value: Any, own_line: bool = False) -> None:
        """Set a value. With `own_line`, the first entry of a section starts a block."""
        parent = self._own(keys[:-1])
        if parent is None or parent.kind == "scalar":
            return self.put(keys[:-1], {keys[-1]: value})
        if (entry := parent.entry(keys[-1])) is None:
            return self._insert(parent, written(keys[-1]), written(value), own_line)
        key, old = entry
        if old.children and self._expand_aliases(old.children[0].start, old.end):
            return self.put(keys, value)
        new = f"&{old.anchor} {written(value)}" if old.anchor else written(value)
        if comments := self._comment_lines(old.start if old.flow else key.end, old.end, key.start):
            new += f"\n{comments}{self._margin(key.start)}".rstrip("" if parent.flow else None)
        if old.start == old.end or (old.children and not old.flow):
            colon = _TO_VALUE.match(self.text, key.end)
            start = colon.end() if colon else key.end
            return self._splice(start, max(start, old.end), f" {new}" if colon else f": {new}")
        return self._splice(old.start, old.end, new)

    def append(self, keys: Keys, value: Any) -> None:
        """Add an item to a list."""
        if parent := self._own(keys):
            self._insert(parent, None, written(value), own_line=False)

    def rename(self, keys: Keys, name: str) -> None:
        """Change a key, if it is there."""
        if (parent := self._parent_of(keys)) and (entry := parent.entry(keys[-1])):
            anchor = f"&{entry[0].anchor} " if entry[0].anchor else ""
            self._splice(entry[0].start, entry[0].end, anchor + written(name))

    def remove(self, keys: Keys) -> None:
        """Take an entry out, if it is there. Comments on lines of their own stay."""
        while (parent := self._parent_of(keys)) and (entry := parent.entry(keys[-1])):
            start, end = entry[0].start, max(entry[0].end, entry[1].end)
            if self._expand_aliases(start, end):
                continue
            if parent.flow:
                self._cut_flow(parent, start, end)
            else:
                self._cut_block(parent, start, end)
            if isinstance(keys[-1], int):
                return

    def _splice(self, start: int, end: int, new: str) -> None:
        self.text = self.text[:start] + new + self.text[end:]
        self._root = parse_spans(self.text)

    def _own(self, keys: Keys) -> Span | None:
        """The node under those keys, written out in its place if it was only borrowed."""
        node = self._root
        for key in keys:
            if node.kind == "scalar":
                return None
            entry = node.entry(key)
            if entry is None and (name := find(str(key), node.inherited())):
                self._insert(node, written(name), node.inherited()[name][1].copy(), False)
                return self._own(keys)
            if entry is None:
                return None
            node = entry[1]
            if node.target:
                self._splice(node.start, node.end, node.copy())
                return self._own(keys)
        return node

    def _parent_of(self, keys: Keys) -> Span | None:
        """The parent of an entry that exists, with a merge written out if it brings that key."""
        node = self._root
        for key in keys:  # looks first, so that no alias is written out in vain
            inherited = node.inherited()
            entry = node.entry(key) or inherited.get(find(str(key), inherited) or "")
            if entry is None:
                return None
            node = entry[1].target or entry[1]
        parent = self._own(keys[:-1])
        if parent and parent.kind == "mapping" and (merge := parent.entry(MERGE)):
            alone = Span("mapping", 0, 0, children=list(merge))
            if find(str(keys[-1]), alone.inherited()):
                for k, v in parent.inherited().values():
                    self._insert(self._own(keys[:-1]) or parent, k.copy(), v.copy(), False)
                self.remove((*keys[:-1], MERGE))
                return self._own(keys[:-1])
        return parent

    def _expand_aliases(self, start: int, end: int) -> bool:
        """Write out the aliases of the anchors in a stretch that is to go, and say if any were."""
        aliases = [
            span
            for span in self._root.walk()
            if span.target and start <= span.target.start < end <= span.start
        ]
        for alias in reversed(aliases):
            self._splice(alias.start, alias.end, alias.copy())
        return bool(aliases)

    def _insert(self, parent: Span, key: str | None, value: str, own_line: bool) -> None:
        item = value if key is None else f"{key}: {value}"
        if not parent.children:
            opening = self.text.rindex("[" if key is None else "{", parent.start, parent.end)
            if own_line and not self._root.flow and self.text[opening : parent.end] == "{}":
                before = self.text[:opening].rstrip(" ")
                margin = self._margin(self._root.children[0].start) + "  "
                rest = self.text[parent.end : self._line_end(parent.end)]
                lines = f"{margin}{item}{rest}" if before[-1] == "\n" else f"{rest}\n{margin}{item}"
                return self._splice(len(before), self._line_end(parent.end), lines)
            return self._splice(opening + 1, opening + 1, item)
        last, last_value = parent.entries[-1]
        if parent.flow:
            end = max(last.end, last_value.end)
            alone = not self.text[self._line_start(last.start) : last.start].strip()
            gap = "\n" + self._margin(last.start) if alone else " "
            after = self._line_end(end)
            if alone and (comment := re.fullmatch(r"(?: *,)?( +#.*)", self.text[end:after])):
                return self._splice(end, after, f",{comment[1]}{gap}{item}")
            return self._splice(end, end, f",{gap}{item}")
        if key is None:
            item = self.text[self._line_start(last.start) : last.start] + value
        else:
            aligned = last_value.flow and self.text[last.end : last_value.start].startswith(":  ")
            head = f"{key}: ".ljust(last_value.start - last.start if aligned else 0)
            item = self._margin(last.start) + head + value
        end = self._line_end(last_value.end)
        return self._splice(end, end, f"\n{item}")

    def _cut_flow(self, parent: Span, start: int, end: int) -> None:
        earlier = [value.end for _, value in parent.entries if value.end <= start]
        comma = _COMMA.match(self.text, end)
        if comments := self._comment_lines(start, comma.end() if comma else end, start):
            kept = f"\n{comments}{self._margin(start)}"
            return self._splice(start, comma.end() if comma else end, kept)
        if comma:
            alone = not self.text[self._line_start(start) : start].strip()
            if alone and self.text[comma.end() : comma.end() + 1] == "\n":
                return self._splice(self._line_start(start), comma.end() + 1, "")
            return self._splice(start, comma.end(), "")
        if earlier and "#" not in self.text[earlier[-1] : start]:
            start = earlier[-1]
        return self._splice(start, end, "")

    def _cut_block(self, parent: Span, start: int, end: int) -> None:
        first, last = self._line_start(start), self._line_end(end)
        comments = self._comment_lines(start, end, start)
        if len(parent.entries) > 1:
            return self._splice(first, last + 1, comments)
        # An empty block would be null, which is no mapping or list.
        empty = "{}" if parent.kind == "mapping" else "[]"
        key = next(
            (k for span in self._root.walk() for k, v in span.entries if v is parent), parent
        )
        if key is parent or self.text[first:start].strip(" -?"):
            return self._splice(parent.start, parent.end, empty)
        head = self._line_end(key.end)
        line, mark, comment = self.text[key.end : head].partition(" #")
        between = (self.text[head:first] + comments)[:-1]
        return self._splice(key.end, last, f"{line.rstrip()} {empty}{mark}{comment}{between}")

    def _comment_lines(self, start: int, end: int, under: int) -> str:
        """The comments with lines of their own in a stretch, at the margin of another place."""
        scalars = [span for span in self._root.walk() if span.kind == "scalar"]
        return "".join(
            self._margin(under) + comment[1]
            for comment in _COMMENT_LINE.finditer(self.text, start, end)
            if not any(span.start < comment.start(1) < span.end for span in scalars)
        )

    def _line_start(self, index: int) -> int:
        return self.text.rfind("\n", 0, index) + 1

    def _line_end(self, index: int) -> int:
        return (self.text + "\n").index("\n", index)

    def _margin(self, index: int) -> str:
        return " " * len(self.text[self._line_start(index) : index].removesuffix("? "))
